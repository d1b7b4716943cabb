"""The Towers of Hanoi, with any number of pegs."""
