"""Pattern databases that are found from a puzzle's moves, and the search that reads them."""
