"""Short solutions of any permutation puzzle, by inserting macros wherever they mend most and cancel most."""
