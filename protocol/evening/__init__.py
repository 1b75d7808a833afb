"""A table that outlives its games: who is at it, what is played next, and the scores."""
