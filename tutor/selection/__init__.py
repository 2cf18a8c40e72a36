"""Judging a partition, and choosing k, a procedure or variables."""
