"""The textbook heuristics for boards, under the textbook IDA*."""
