"""Scenes of marks, which matplotlib or the browser draws."""
