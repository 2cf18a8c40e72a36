"""A whole analysis, described once: the explorer, the report and the script all read it."""
