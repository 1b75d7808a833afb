"""A signed chain of steps that the members agree on. It knows no game."""
