"""Goals that many cubes meet, and moves that turn the centres. Both are searched with `patterns`."""
