"""Underground Movement, as players meet it."""
