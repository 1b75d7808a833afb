"""What a game builds its share of a report on."""
