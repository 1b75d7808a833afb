"""Each game as steps of the log: a referee (public state) and a player (secrets)."""
