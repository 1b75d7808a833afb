"""Keys, journals and past games on disk."""
