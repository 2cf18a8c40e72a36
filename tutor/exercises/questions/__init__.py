"""Question builders, one module for each topic. Each turns a `Draw` into a `Question`."""
