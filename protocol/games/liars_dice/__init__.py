"""Liar's Dice as steps: roll, then a sealed and an opened move each turn, then a showdown."""
