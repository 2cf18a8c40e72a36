"""What makes the loops fast. Nothing here changes what an algorithm decides."""
