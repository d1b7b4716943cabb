"""Real worker processes on loopback."""

import os
import signal
import socket
import threading
import time
from types import SimpleNamespace

import plain
import pytest
from command import HARD_5X5, rows_of, run
from distributed import Client, LocalCluster

import fewest
from fewest.engine.backends.cluster import backend, connection, tasks, workers

pytestmark = pytest.mark.slow

HARDEST = "8 6 7/2 5 4/3 0 1"


@pytest.fixture(scope="module")
def client():
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(**options) as machines, Client(machines) as client:
        yield client


def test_a_batch_from_the_command(client):
    solver = fewest.Solver("3x4")
    boards = solver.generate(300, seed=0)
    result = run(
        "solve",
        "--json",
        "--scheduler",
        client.scheduler.address,
        input="\n".join(map(solver.format, boards)),
    )
    assert [row["length"] for row in rows_of(result.stdout)] == solver.distances(boards).tolist()
    assert client.run(lambda: len(tasks._stations)) == dict.fromkeys(client.nthreads(), 1)


@pytest.mark.parametrize(
    ("puzzle", "position"), [("3x3x3", "R2 L2 U2 D2 F2 B2 R"), ("pancake:9", "3 1 5 2 9 4 7 6 8")]
)
def test_all_solutions(puzzle, position, client):
    here, there = (
        fewest.Solver(puzzle, scheduler=each).solve(position, all_solutions=True) for each in (None, client)
    )
    assert there.solutions == here.solutions


@pytest.mark.parametrize(
    ("position", "options"),
    [
        ("R U F D2 L B", {"goal": "cross:any"}),
        ("M U M' U2", {"moves": "M,U", "free": "U"}),
        (HARDEST, {"goal": "fringe", "metric": "multi-tile"}),
    ],
)
def test_other_goals_and_metrics(position, options, client):
    here, there = (fewest.solve(position, slack=1, scheduler=each, **options) for each in (None, client))
    assert there.solutions == here.solutions
    assert fewest.solve(position, scheduler=client, **options).length == here.length


def test_all_workers_search_from_the_same_end(client, backward):
    found = fewest.Solver("3x3", scheduler=client).solve(HARDEST, all_solutions=True).solutions
    goal, board = plain.goal_with_blank_at(9, 8), (8, 6, 7, 2, 5, 4, 3, 0, 1)
    assert sorted(found) == sorted(plain.shortest_solutions((3, 3), goal, board))


def test_a_worker_chooses_the_end_of_a_large_iteration(client, monkeypatch):
    asked, result = [], workers.ClusterWorkers.result
    monkeypatch.setattr(
        workers.ClusterWorkers, "result", lambda *given: asked.append(result(*given)) or asked[-1]
    )
    board, weak = "15 14 13 12/11 10 9 8/7 6 5 4/3 1 2 0", "additive:1-4/5-8/9-12/13-15"
    solver = fewest.Solver("4x4", scheduler=client, heuristic=weak)
    assert solver.solve(board).length == fewest.solve(board).length
    assert any(isinstance(each, bool) for each in asked)


def test_a_limit(client):
    assert (
        fewest.Solver("5x5", scheduler=client, time_limit=1, memory="350MB").solve(HARD_5X5).status
        == "bounded"
    )


def test_paused_workers_do_not_hold_up_a_limit(client):
    def set_status(name, dask_worker):
        dask_worker.memory_manager.memory_pause_fraction = False  # Or it would resume by itself.
        dask_worker.status = type(dask_worker.status)[name]

    def set_all(name):
        client.run(set_status, name)
        while {each["status"] for each in client.scheduler_info()["workers"].values()} != {name}:
            time.sleep(0.01)

    solver = fewest.Solver("3x3", scheduler=client, time_limit=0.3)
    set_all("paused")
    try:
        with pytest.warns(UserWarning, match="paused"):
            assert solver.solve(HARDEST).status == "bounded"
    finally:
        set_all("running")
    assert solver.solve(HARDEST, time_limit=100).length == 31


def test_a_closed_client(client):
    solver = fewest.Solver("3x3", scheduler=client.scheduler.address)
    connection.connect(client.scheduler.address).close()
    assert solver.solve(HARDEST).length == 31
    with Client(client.scheduler.address, set_as_default=False) as own:
        solver = fewest.Solver("3x3", scheduler=own)
    with pytest.raises(fewest.OptionError, match="closed"):
        solver.solve(HARDEST)


def test_a_worker_of_another_release_is_named(client):
    address = min(client.nthreads())

    def pass_for_another_release():
        from fewest.system import release

        release.kept, release.source_digest = release.source_digest, lambda: "another"

    client.run(pass_for_another_release, workers=[address])
    try:
        with pytest.raises(fewest.OptionError, match=f"{address} has another release"):
            fewest.Solver("3x3", scheduler=client).solve(HARDEST)
    finally:
        client.run(
            exec,
            "from fewest.system import release; release.source_digest = release.kept",
            {},
            workers=[address],
        )


def test_a_worker_that_is_killed_midway_loses_nothing(client, monkeypatch):
    board = plain.scramble((4, 4), plain.goal_with_blank_at(16, 15), 300, 1)
    victim, submitted, submit = next(iter(client.run(os.getpid).values())), [], workers.ClusterWorkers.submit

    def kill_at_the_right_time(*arguments):
        submitted.append(arguments)
        if len(submitted) == 12:
            threading.Timer(0.01, os.kill, (victim, getattr(signal, "SIGKILL", signal.SIGTERM))).start()
        return submit(*arguments)

    monkeypatch.setattr(backend, "UNIT_SECONDS", 0.002)
    monkeypatch.setattr(workers.ClusterWorkers, "submit", kill_at_the_right_time)
    here, there = (
        fewest.Solver("4x4", memory="350MB", scheduler=each).solve(board, all_solutions=True)
        for each in (None, client)
    )
    assert there.solutions == here.solutions
    assert len(submitted) > 12
    assert victim not in client.run(os.getpid).values()


def test_a_scheduler_that_is_not_there(monkeypatch):
    monkeypatch.setattr(connection, "CONNECTING_SECONDS", 1)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(fewest.OptionError, match="Cannot reach"):
            fewest.Solver("3x3", scheduler=f"tcp://127.0.0.1:{reserved.getsockname()[1]}")


def test_a_cluster_without_workers(monkeypatch):
    machines = LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    with machines, Client(machines, set_as_default=False) as client:
        solver = fewest.Solver("3x3", scheduler=client, time_limit=0.2)
        with pytest.warns(UserWarning, match="No worker has joined"):
            found = (
                solver.solve(HARDEST),
                solver.solve(HARDEST, all_solutions=True),
                solver.distances([HARDEST] * 2),
            )
        assert (found[0].status, found[1].status, found[2].tolist()) == ("bounded", "bounded", [-2, -2])
        monkeypatch.setattr(workers, "LONGEST_WAIT", 0.2)
        with pytest.raises(fewest.OptionError, match="No worker has joined"):
            fewest.Solver("3x3", scheduler=client).solve(HARDEST)


@pytest.mark.parametrize(
    ("asked", "pause", "wanted"),
    [(None, 0.8, 500), (None, 0.4, 360), (2000, 0.8, 720), (2000, False, 900), (100, 0.8, 100)],
)
def test_a_worker_keeps_below_the_memory_at_which_it_would_pause(asked, pause, wanted):
    manager = SimpleNamespace(memory_limit=1000, memory_pause_fraction=pause)
    assert tasks.worker_memory(asked, manager) == pytest.approx(wanted, abs=1)
