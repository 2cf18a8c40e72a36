"""A film for each method shown, and the public function that plays it."""
