"""A binary heap of numbered states, the lowest priority first. A state that waits already is moved up, not added."""

from typing import NamedTuple

import numpy as np

from fewest.compiled.intrinsics import raw
from fewest.compiled.policy import entry, inline
from fewest.model.arrays import Array

UNSEEN, CLOSED = 0, -1
"""Other values of `Heap.places` are places in the heap, whose top is at 1."""


class Heap(NamedTuple):
    states: Array
    keys: Array  # By place: the priority, and then a number that breaks ties.
    places: Array  # By state.

    @classmethod
    def for_states(cls, count: int) -> "Heap":
        """Only `places` must start clean, and the system zeroes just the pages that are touched."""
        return cls(np.empty(count + 2, np.int32), np.empty(2 * count + 4), np.zeros(count, np.int32))


class Queue:
    """The heap as Python uses it, many states at a time."""

    def __init__(self, room: int) -> None:
        self._heap, self._waiting = Heap.for_states(room), 0

    @property
    def least(self) -> float:
        return float(self._heap.keys[2]) if self._waiting else np.inf

    def push(self, states: Array, priorities: Array, ties: Array) -> None:
        self._waiting = _push_each(self._heap, self._waiting, states, priorities, ties)

    def pop(self, most: int) -> Array:
        taken = np.empty(min(most, self._waiting), np.int64)
        _pop_each(self._heap, self._waiting, taken)
        self._waiting -= len(taken)
        return taken


@inline
def push(heap: Heap, waiting: int, state: int, priority: float, tie: float) -> int:
    """Return how many wait now. If the state waits already, its priority may only fall."""
    place = raw(heap.places)[state] + 0
    if place <= UNSEEN:
        waiting = place = waiting + 1
    _rise(heap, place, state, priority, tie)
    return waiting


@inline
def pop(heap: Heap, waiting: int) -> int:
    """Take the top. The hole moves down to a leaf, and the last state rises from there."""
    states, keys, place = raw(heap.states), raw(heap.keys), 1
    top = states[1]
    while 2 * place < waiting:
        below = 2 * place
        below += (below + 1 < waiting) & _precedes(keys[2 * below + 2], keys[2 * below + 3], keys, below)
        _put(heap, place, states[below], keys[2 * below], keys[2 * below + 1])
        place = below
    _rise(heap, place, states[waiting], keys[2 * waiting], keys[2 * waiting + 1])
    raw(heap.places)[top] = CLOSED
    return top


@inline
def _precedes(priority: float, tie: float, keys: Array, place: int) -> bool:
    return (priority < keys[2 * place]) | (priority == keys[2 * place]) & (tie < keys[2 * place + 1])


@inline
def _put(heap: Heap, place: int, state: int, priority: float, tie: float) -> None:
    keys = raw(heap.keys)
    raw(heap.states)[place], raw(heap.places)[state] = state, place
    keys[2 * place], keys[2 * place + 1] = priority, tie


@inline
def _rise(heap: Heap, place: int, state: int, priority: float, tie: float) -> None:
    states, keys = raw(heap.states), raw(heap.keys)
    while place > 1 and _precedes(priority, tie, keys, place >> 1):
        above = place >> 1
        _put(heap, place, states[above], keys[2 * above], keys[2 * above + 1])
        place = above
    _put(heap, place, state, priority, tie)


@entry
def _push_each(heap: Heap, waiting: int, states: Array, priorities: Array, ties: Array) -> int:
    for number in range(len(states)):
        waiting = push(heap, waiting, states[number], priorities[number], ties[number])
    return waiting


@entry
def _pop_each(heap: Heap, waiting: int, taken: Array) -> None:
    for number in range(len(taken)):
        taken[number] = pop(heap, waiting - number)
