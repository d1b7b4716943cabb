"""What the engine knows of a node, and what it asks of a puzzle's compiled kernel.

A node is a run of 64-bit words. It carries its own path, so that any node can be handed on as a prefix:

    word 0                  moves left (16 bits) | depth (16) | the kernel's own (32)
    1 to data.words - 1     the kernel's own
    from data.words         the path, `data.move_bits` bits a move, first move lowest

`data` is the *kernel data*: a named tuple of the kernel's own arrays, which also has the fields of `KernelData`.
"""

from typing import Any, Protocol

from fewest.compiled.intrinsics import COPY_WORDS, copy_chunk, prefetch
from fewest.compiled.policy import inline
from fewest.model.arrays import Array

FIELD = 0xFFFF
DEPTH_SHIFT = 16
OWN_SHIFT = 32
ANY_MOVE = -1
LARGEST_BLOCK = 128


class KernelData(Protocol):
    @property
    def words(self) -> int:
        """Words in a node before its path."""

    @property
    def move_bits(self) -> int:
        """Bits for one move of a path; a power of two, so that no move straddles two words."""

    @property
    def branching(self) -> int:
        """The most children that a node can have."""

    @property
    def bound_step(self) -> int:
        """By how much the bound rises after an iteration without a solution. See `model.traits.bound_step`."""

    @property
    def scratch_words(self) -> int:
        """Working space that `expand` needs for `LARGEST_BLOCK` nodes."""


def plant_root(data: Any, position: Array, node: Array) -> int:
    """Write the node of a solvable position, at depth 0 with no moves left. Return its estimate.

    The estimate must be admissible, and 0 only at the goal.
    """
    raise NotImplementedError("a compiled kernel supplies this")


def expand(
    data: Any, block: Array, count: int, width: int, only: int, stack: Array, top: int, scratch: Array
) -> tuple[int, int]:
    """Push the children of `count` nodes whose estimates fit their moves left, in the parents' order.

    Try move `only`, or every move if it is `ANY_MOVE`. Return the new top and the children generated.
    """
    raise NotImplementedError("a compiled kernel supplies this")


def appraise(data: Any, nodes: Array, at: int) -> tuple[int, int]:
    """For a beam: a score that is lower for a more promising node and 0 only at the goal; and a hash."""
    raise NotImplementedError("a compiled kernel supplies this")


def node_width(data: KernelData, bound: int) -> int:
    words = data.words + (bound * data.move_bits + 63) // 64
    return (words + COPY_WORDS - 1) // COPY_WORDS * COPY_WORDS


compiled_node_width = inline(node_width)


@inline
def moves_left(header: int) -> int:
    return header & FIELD


@inline
def prefetch_each(table: Array, places: Array, start: int, stop: int, shift: int) -> None:
    """A prefetch holds the processor up until it has found the page. Those that come close together share that wait,
    so a kernel lists its places first, and prefetches them here."""
    for at in range(start, stop):
        prefetch(table, places[at] >> shift)


@inline
def copy_node(source: Array, start: int, target: Array, at: int, width: int) -> None:
    offset = 0
    while offset < width:
        copy_chunk(source, start + offset, target, at + offset)
        offset += COPY_WORDS


@inline
def push_child(
    data: KernelData, block: Array, parent: int, stack: Array, child: int, width: int, move: int, own: int
) -> None:
    """Copy a parent to the stack and record one more move. The kernel then updates its own words."""
    copy_node(block, parent, stack, child, width)
    header = block[parent]
    stack[child] = (header & 0xFFFFFFFF) + (1 << DEPTH_SHIFT) - 1 | own << OWN_SHIFT
    bit = (header >> DEPTH_SHIFT & FIELD) * data.move_bits
    word = data.words + (bit >> 6)
    stack[child + word] = block[parent + word] | move << (bit & 63)


@inline
def spend(stack: Array, child: int, cost: int, is_goal: bool) -> None:
    """After `push_child`, where moves have costs. A goal may be met with cost to spare, and is then left none."""
    stack[child] -= moves_left(stack[child]) if is_goal else cost - 1
