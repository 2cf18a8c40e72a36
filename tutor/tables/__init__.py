"""Tables: checking, reading, writing, normalising and printing them."""
