"""What a game builds on. Nothing in here knows a game, or a shell that shows one."""
