"""The functions behind `tutor.plot`."""
