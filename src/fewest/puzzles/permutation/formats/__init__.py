"""The ways to define a puzzle: in Python, or in the files of other programs."""
