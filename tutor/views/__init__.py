"""Pictures and players, drawn from the results of the methods."""
