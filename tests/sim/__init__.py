"""A seeded simulator of whole games. `python -m tests.sim --help` runs it at length."""
