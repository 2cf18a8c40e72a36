"""The algorithms. Each file opens with its loop, as its lesson states it."""
