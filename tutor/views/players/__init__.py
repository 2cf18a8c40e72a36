"""The functions behind `tutor.widgets`."""
