"""What a game says of how each seat played it, for the books to add up."""

from typing import NamedTuple


class Habit(NamedTuple):
    """So many `times` out of so many `chances`."""

    seat: int
    label: str  # "bids were false", to follow "3 of 8"
    times: int
    chances: int = 1
