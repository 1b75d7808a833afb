"""What a game must provide, and what all games share: the seating, rolls, secrets and wills."""
