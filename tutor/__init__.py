"""Cluster analysis in which every algorithm shows its steps."""
