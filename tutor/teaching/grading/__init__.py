"""Grade a class from the answers recorded in its notebooks. No student code is run."""
