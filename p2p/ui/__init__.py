"""Front ends: what a player sees, and how their moves get back to the table."""
