"""Boards on which each tile has its own cost to slide."""
