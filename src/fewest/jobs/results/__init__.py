"""Runs that resume: the file of results, and the checkpoint beside it. docs/scale.md describes the formats."""
