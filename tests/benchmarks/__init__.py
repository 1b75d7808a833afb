"""Measurements, as ratios within one run. `python -m tests.benchmarks` runs them all."""
