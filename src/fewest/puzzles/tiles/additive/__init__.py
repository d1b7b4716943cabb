"""Additive pattern databases (Korf and Felner, 2002), the default for boards. See docs/board-tables.md."""
