"""Wraps a puzzle whose moves are permutations, to give them costs or conditions, or to let them go one way."""
