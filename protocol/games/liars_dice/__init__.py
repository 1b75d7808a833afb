"""Liar's Dice as steps: a roll, a move each turn, and a showdown."""
