"""What the tests and benchmarks drive the program with."""
