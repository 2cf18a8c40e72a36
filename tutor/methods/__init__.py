"""The algorithms. Each returns its result together with its steps."""
