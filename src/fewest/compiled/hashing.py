"""A quick hash for compiled code."""

from fewest.compiled.policy import inline
from fewest.model.arrays import Array


@inline
def hash_words(words: Array, start: int, stop: int) -> int:
    mixed = 0
    for word in range(start, stop):
        mixed = (mixed ^ words[word]) * 0x2545F4914F6CDD1D
        mixed ^= mixed >> 29 & 0x7FFFFFFFF
    return mixed
