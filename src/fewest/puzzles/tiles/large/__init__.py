"""Boards that are too large for tables."""
