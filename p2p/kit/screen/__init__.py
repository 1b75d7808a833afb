"""What a game builds its share of the full-screen table on."""
