"""The ways to search. `choose` picks one for a puzzle and its options."""
