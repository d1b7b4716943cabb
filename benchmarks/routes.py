"""A* on a large grid beside networkx's, with the same heuristic and the graphs built; and reading a road graph."""

import argparse
import math
import tempfile
import time
from pathlib import Path

import networkx as nx
import numpy as np

from fewest.routes import Grid, load_map


def as_networkx(free: np.ndarray) -> nx.Graph:
    graph, around = nx.Graph(), np.pad(free, 1)
    for across, down in ((1, 0), (0, 1), (1, 1), (-1, 1)):
        beside = [
            np.roll(around, (-y, -x), (0, 1))[1:-1, 1:-1] for x, y in ((across, down), (across, 0), (0, down))
        ]
        cells = np.argwhere(free & np.all(beside, axis=0)).tolist()
        graph.add_edges_from(
            (((x, y), (x + across, y + down)) for y, x in cells), weight=math.hypot(across, down)
        )
    return graph


def octile(one: tuple[int, int], other: tuple[int, int]) -> float:
    across, down = abs(one[0] - other[0]), abs(one[1] - other[1])
    return abs(across - down) + math.sqrt(2) * min(across, down)


def read_roads(random: np.random.Generator, nodes: int = 1_000_000, arcs: int = 2_500_000) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path, seconds = Path(folder, "roads.gr"), []
        rows = random.integers(1, [nodes, nodes, 10_000], (arcs, 3))
        np.savetxt(path, rows, "a %d %d %d", header=f"p sp {nodes} {arcs}", comments="")
        for _ in range(3):
            started = time.perf_counter()
            load_map(path)
            seconds.append(time.perf_counter() - started)
    print(f"DIMACS: {arcs / np.median(seconds) / 1e6:.1f} M arcs a second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--file", type=Path, help="a Moving AI map, in place of 1024x1024 with 20%% blocked")
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    read_roads(np.random.default_rng(options.seed))
    random = np.random.default_rng(options.seed)
    free = random.random((1024, 1024)) > 0.2
    if options.file:
        free = np.isin([list(row) for row in options.file.read_text().split("map\n")[1].split()], list(".GS"))
    grid, graph = Grid(free), as_networkx(free)
    cells = sorted(max(nx.connected_components(graph), key=len))
    grid.route(cells[0], cells[1])
    ours = theirs = 0.0
    for start, goal in random.integers(len(cells), size=(options.count, 2)):
        first = time.perf_counter()
        cost = grid.route(cells[start], cells[goal]).cost
        second = time.perf_counter()
        assert math.isclose(cost, nx.astar_path_length(graph, cells[start], cells[goal], octile))
        ours, theirs = ours + second - first, theirs + time.perf_counter() - second
    print(
        f"{options.count} routes: fewest {ours:.2f} s, networkx {theirs:.2f} s, {theirs / ours:.0f} times as long"
    )


if __name__ == "__main__":
    main()
