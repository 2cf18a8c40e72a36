"""The workbench for a table of one's own."""
