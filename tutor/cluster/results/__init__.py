"""What the algorithms return, and how their steps are written."""
