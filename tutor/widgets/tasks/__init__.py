"""What "your move" asks before each kind of step, and what it answers."""
