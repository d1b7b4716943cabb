"""Quick solutions for the cube."""
