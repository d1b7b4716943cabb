"""Runs the GPU's walk from some nodes to its end."""

import time
from typing import Any, NamedTuple

import numpy as np

from fewest.engine.backends.gpu.device import Device, cuda_file, joined_fields
from fewest.model.arrays import Array

TOP, FOUND, OVERFLOWED, EXPANDED, PARENTS = range(5)
"""The first places of the tally, as in walk.cu."""

TALLY_WORDS = 32
LARGEST_BLOCK = 1 << 19
STACK_BLOCKS_PER_MOVE = 8
STEPS_PER_LOOK = 12
"""The card keeps its own counts, so the host need not wait for it after every step."""

COUNTERS = 8192
MOST_SOLUTIONS = 1 << 16


class Walked(NamedTuple):
    """Counts are by owner. Unless it is `whole`, the lack of a solution proves nothing."""

    whole: bool
    found: Array
    owners: Array  # Of the nodes that were found.
    expanded: Array
    generated: Array


def walk(
    device: Device,
    data: Any,
    nodes: Array,
    owners: Array,
    bound: int,
    every: bool,
    budget: float,
    deadline: float,
) -> Walked:
    """Find each owner's first solution, or with `every` all of them."""
    with device.in_use():
        tables = device.fields_on_card(data)
        xp, words, count = device.arrays, device.working_words(), int(owners.max()) + 1
        # Without the padding that the processor likes, and with the owner.
        width = data.words + (bound * data.move_bits + 63) // 64 + 1
        planted = xp.asarray(np.column_stack([nodes[:, : width - 1], owners])).T
        block = min(LARGEST_BLOCK, len(words) // width // (STACK_BLOCKS_PER_MOVE * data.branching + 3))
        lanes = 1 << (COUNTERS // count).bit_length() >> 1 or 1
        most_found = MOST_SOLUTIONS if every else count
        while block and (capacity := len(words) // width - 2 * block) >= len(nodes):
            stack = words[2 * block * width :][: capacity * width]
            stack.reshape(width, capacity)[:, : len(nodes)] = planted
            own: dict[str, Any] = {
                "width": width,
                "block": block,
                "capacity": capacity,
                "blocks": words,
                "stack": stack,
                "tally": xp.asarray(np.eye(TALLY_WORDS, dtype=np.int64)[TOP] * len(nodes)),
                "solved": xp.zeros(count, np.int64),
                "lanes": lanes,
                "counts": xp.zeros((count, lanes, 2), np.int64),
                "every": every,
                "enough": most_found + every,
                "most_found": most_found,
                "found": xp.empty((most_found, width), np.int64),
            }
            job = joined_fields(tables, own)
            tally = _run(device, data, job, budget, deadline)
            if not tally[OVERFLOWED] or tally[FOUND] > most_found:
                found = device.fetch(job["found"][: tally[FOUND]])
                expanded, generated = device.fetch(job["counts"].sum(axis=1)).T
                return Walked(
                    not (tally[PARENTS] or tally[OVERFLOWED]),
                    np.ascontiguousarray(found[:, :-1]),
                    found[:, -1],
                    expanded,
                    generated,
                )
            block //= 4  # Narrower blocks leave less on the stack.
        raise MemoryError


def _run(device: Device, data: Any, job: dict[str, Any], budget: float, deadline: float) -> Array:
    launch = device.prepare(cuda_file(data), job)
    while True:
        for _ in range(STEPS_PER_LOOK):
            launch("settle")
            launch("refill")
            launch("step")
        tally = device.fetch(job["tally"])
        if not tally[PARENTS] or tally[EXPANDED] > budget or time.perf_counter() > deadline:
            return tally
