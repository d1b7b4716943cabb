"""Searches that remember their states. They expand many rows at a time, and need only the rules' `children`."""
