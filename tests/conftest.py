import os

# Hundreds of processes start in these tests, and each would otherwise compile the whole program.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
