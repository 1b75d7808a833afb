"""The bots of Liar's Dice and Dudo."""
