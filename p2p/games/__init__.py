"""The one list of games, as players meet them."""
