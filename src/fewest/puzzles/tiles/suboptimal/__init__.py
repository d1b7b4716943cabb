"""Quick solutions for boards of any size."""
