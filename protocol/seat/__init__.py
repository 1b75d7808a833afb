"""One seat of a game, pure: packets, commands and time in; what to save, send and show out."""
