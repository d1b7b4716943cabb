import heapq

import numpy as np
import pytest

from fewest.states import store
from fewest.states.queue import Queue
from fewest.states.store import ABSENT, OutOfRoomError, StateStore

pytestmark = pytest.mark.kernels


@pytest.mark.parametrize("compiled_from", [0, 3000, 10**9])
@pytest.mark.parametrize(
    ("cells", "values", "kind"), [(3, 30, np.uint8), (17, 2, np.uint8), (5, 7, np.uint16)]
)
def test_a_store_numbers_rows_as_a_dictionary_would(cells, values, kind, compiled_from, monkeypatch):
    monkeypatch.setattr(store, "COMPILED_FROM", compiled_from)
    random, known, states = np.random.default_rng(0), {}, StateStore(np.zeros(cells, kind), 20_000)
    for count in (1, 0, 5, 900, 4000, 30, 6000):
        rows = random.integers(values, size=(count, cells)).astype(kind)
        assert states.find(rows).tolist() == [known.get(row.tobytes(), ABSENT) for row in rows]
        assert states.add(rows).tolist() == [known.setdefault(row.tobytes(), len(known)) for row in rows]
    assert [row.tobytes() for row in states[np.arange(states.count)]] == list(known)
    with pytest.raises(OutOfRoomError):
        states.add(np.zeros((20_000, cells), kind))


@pytest.mark.parametrize("is_compiled", [False, True])
def test_rows_with_one_hash_stay_apart(is_compiled):
    states, rows = (
        StateStore(np.zeros(2, np.uint8), 200, is_compiled),
        np.arange(100, dtype=np.uint8).reshape(50, 2),
    )
    states._table.weights[:] = 0
    assert states.add(np.concatenate([rows, rows])).tolist() == [*range(50)] * 2
    assert states.find(rows + 1).max() == ABSENT


def test_forgotten_rows_are_new_again():
    rows = np.random.default_rng(0).permutation(60_000).astype(np.uint16)[:5000, None]
    states = StateStore(rows[0], 6000, is_compiled=True)
    states.add(rows)
    states.forget_from(2000)
    assert states.find(rows).tolist() == [*range(2000), *[ABSENT] * 3000]


def test_a_queue_gives_each_state_once_at_its_lowest_priority():
    random, queue, waiting = np.random.default_rng(0), Queue(500), {}
    for _ in range(50):
        states = random.choice(500, 40, replace=False)
        keys = np.minimum(random.random(40), [waiting.get(each, 1) for each in states.tolist()])
        queue.push(states, keys, keys)
        waiting |= dict(zip(states.tolist(), keys.tolist(), strict=True))
        assert queue.least == min(waiting.values())
        taken = queue.pop(25).tolist()
        assert taken == heapq.nsmallest(25, waiting, waiting.get)
        waiting = {state: key for state, key in waiting.items() if state not in taken}
