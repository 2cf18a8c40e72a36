"""The claims run in a lesson's kernel, so pytest must not import them to look for doctests."""

collect_ignore = ["claims"]
