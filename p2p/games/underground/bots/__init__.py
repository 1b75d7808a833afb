"""The bots of Underground Movement."""
