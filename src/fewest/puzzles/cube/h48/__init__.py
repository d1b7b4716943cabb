"""The default pattern databases of the cube, over the H48 coordinate, and their search. See docs/cube-tables.md."""
