"""Computer players. A bot is told the events that a person in its seat would be, and no more."""

LEVELS = ("easy", "normal", "strong")
