"""Writes a position of any permutation puzzle as a *word*: a sequence of its moves."""
