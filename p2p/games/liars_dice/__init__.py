"""Liar's Dice and Dudo, as players meet them."""
