"""The textbook heuristics for the cube, under the textbook IDA*."""
