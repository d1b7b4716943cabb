"""The ways to search. `choice.py` picks one for a puzzle and its options."""
