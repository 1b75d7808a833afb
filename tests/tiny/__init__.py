"""Last Die, a game that the source knows nothing of: take 1 to 3 dice, and the last one wins."""
