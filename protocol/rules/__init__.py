"""Each game as plain values and functions, with no cryptography."""
