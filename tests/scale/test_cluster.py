"""Real worker processes on loopback."""

import os
import signal
import socket
import threading

import plain
import pytest
from command import HARD_5X5, rows_of, run
from distributed import Client, LocalCluster

import fewest
from fewest.engine.backends import cluster

pytestmark = pytest.mark.slow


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
    assert client.run(lambda: len(cluster._stations)) == dict.fromkeys(client.nthreads(), 1)


@pytest.mark.parametrize(
    ("puzzle", "position"), [("3x3x3", "R2 L2 U2 D2 F2 B2 R"), ("pancake:9", "3 1 5 2 9 4 7 6 8")]
)
def test_all_solutions(puzzle, position, client):
    here, there = (
        fewest.Solver(puzzle, scheduler=each).solve(position, all_solutions=True) for each in (None, client)
    )
    assert there.solutions == here.solutions


def test_a_limit(client):
    assert (
        fewest.Solver("5x5", scheduler=client, time_limit=1, memory="350MB").solve(HARD_5X5).status
        == "bounded"
    )


def test_a_worker_that_is_killed_midway_loses_nothing(client, monkeypatch):
    board = plain.scramble((4, 4), plain.goal_with_blank_at(16, 15), 300, 1)
    victim, submitted, search = (
        next(iter(client.run(os.getpid).values())),
        [],
        cluster.RemoteKernel.__reduce__,
    )

    def kill_at_the_right_time(kernel):
        submitted.append(kernel)
        if len(submitted) == 12:
            threading.Timer(0.01, os.kill, (victim, signal.SIGKILL)).start()
        return search(kernel)

    monkeypatch.setattr(cluster.RemoteKernel, "unit_seconds", 0.002)
    monkeypatch.setattr(cluster.RemoteKernel, "__reduce__", kill_at_the_right_time)
    here, there = (
        fewest.Solver("4x4", memory="350MB", scheduler=each).solve(board, all_solutions=True)
        for each in (None, client)
    )
    assert there.solutions == here.solutions
    assert len(submitted) > 12
    assert victim not in client.run(os.getpid).values()


def test_a_scheduler_that_is_not_there(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECTING_SECONDS", 1)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(fewest.OptionError, match="Cannot reach"):
            fewest.Solver("3x3", scheduler=f"tcp://127.0.0.1:{reserved.getsockname()[1]}")
