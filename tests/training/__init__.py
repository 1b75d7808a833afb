"""Makes the tables that the strong bot of Liar's Dice ships with."""
