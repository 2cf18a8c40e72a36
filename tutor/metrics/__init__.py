"""Normalisations and distances."""
