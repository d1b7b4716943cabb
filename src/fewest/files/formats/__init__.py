"""A file for each format of positions. Each has a test of whether it fits, and a reader."""
