"""A running seat or spectator: from the lobby, through its games, to the end of the evening."""
