import itertools
import math

import networkx as nx
import numpy as np
import pytest
from command import run, run_json

import fewest
from fewest import InputError
from fewest.routes import Graph, Grid, load_map

pytestmark = pytest.mark.kernels

MAP = "type octile\nheight 3\nwidth 4\nmap\n..@.\n.S@W\n.G..\n"
ROADS = "c roads\np sp 4 5\na 1 2 9\na 1 2 3\nc between\na 2 3 4\na 1 3 8\na 3 3 0\n"
POINTS = "c where\np aux sp co 4\nv 1 0 0\nv 2 3000 0\nv 3 3000 4000\nv 4 -5 -5\n"


def plain_graph(rows):
    def enterable(here, x, y):
        there = rows[y][x] if 0 <= y < len(rows) and 0 <= x < len(rows[0]) else "@"
        return there in ".S" or there == here == "W"

    graph = nx.DiGraph()
    for y, x in np.ndindex(len(rows), len(rows[0])):
        for across, down in itertools.product((-1, 0, 1), repeat=2) if rows[y][x] != "@" else ():
            if all(enterable(rows[y][x], x + a, y + d) for a in (0, across) for d in (0, down)):
                graph.add_edge((x, y), (x + across, y + down), weight=math.hypot(across, down))
    return graph


def check(chart, graph, start):
    truth = nx.single_source_dijkstra_path_length(graph, start)
    for goal, algorithm in itertools.product(graph, ("astar", "dijkstra")):
        route = chart.route(start, goal, algorithm)
        assert route.cost == pytest.approx(truth.get(goal))
        if route.path:
            assert (route.path[0], route.path[-1]) == (start, goal)
            assert nx.path_weight(graph, route.path, "weight") == pytest.approx(route.cost)


@pytest.mark.parametrize("seed", range(8))
def test_grids_against_networkx(seed):
    rows = ["".join(row) for row in np.random.default_rng(seed).choice(list("......S@@W"), (9 + seed, 14))]
    graph = plain_graph(rows)
    check(Grid(rows), graph, list(graph)[40])


@pytest.mark.parametrize("seed", range(8))
def test_graphs_against_networkx(seed):
    random, directed = np.random.default_rng(seed), seed % 2 == 0
    points = {f"town {n}": random.random(2) * 1000 for n in range(80)}
    pairs = random.choice(list(points), (200, 2)).tolist()
    edges = [(a, b, np.linalg.norm(points[a] - points[b]) * random.uniform(0.01, 0.02)) for a, b in pairs]
    graph = (nx.MultiDiGraph if directed else nx.MultiGraph)()
    graph.add_weighted_edges_from(edges)
    check(Graph(edges, points if seed < 6 else None, directed=directed), graph, edges[0][0])


def test_astar_explores_less_and_a_search_resumes_across_calls():
    grid = Grid(np.ones((800, 800), bool))
    guided, blind = (grid.route((0, 0), (799, 500), algorithm) for algorithm in ("astar", "dijkstra"))
    assert guided.cost == blind.cost == pytest.approx(299 + 500 * math.sqrt(2))
    assert guided.expanded == 799
    assert blind.expanded > 500_000


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_and_pictures(encoding, tmp_path):
    for name, text in (("a.map", MAP), ("b.gr", ROADS), ("b.co", POINTS)):
        (tmp_path / name).write_bytes(text.replace("\n", "\r\n\r\n").encode(encoding))
    code, (row,) = run_json(
        "route", tmp_path / "a.map", "--from", "0,0", "--to", "3,2", "--picture", tmp_path / "a.png"
    )
    assert (code, row["cost"], row["path"][:2]) == (0, 3 + math.sqrt(2), [[0, 0], [1, 1]])
    code, (row,) = run_json(
        "route", tmp_path / "b.gr", "--from", 1, "--to", 3, "--picture", tmp_path / "b.svg"
    )
    assert (code, row["cost"], row["path"]) == (0, 7, [1, 2, 3])
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert "explored: 2" in (tmp_path / "b.svg").read_text()


def test_a_scenario_goes_on_past_bad_rows(tmp_path):
    (tmp_path / "a.map").write_text(MAP)
    rows = ["4 3 0 0 1 0 1,0", "4 3 0 0 3 0 9", "4 3 2 0 0 0 1", "5 5 0 0 1 0 1", "4 3 0", "4 3 0 0 0 2 7"]
    (tmp_path / "a.scen").write_text("version 1\n" + "".join(f"0\tmy maps/a.map\t{row}\n" for row in rows))
    code, found = run_json("route", tmp_path / "a.map", "--scenario", tmp_path / "a.scen")
    assert (code, [row["status"] for row in found]) == (
        2,
        ["optimal", "unsolvable", *["invalid"] * 3, "optimal"],
    )
    assert ["message" in row for row in found] == [False] + [True] * 5
    assert "Line 4: Cell 2,0 is blocked" in found[2]["message"]
    (tmp_path / "b.gr").write_text(ROADS)
    (tmp_path / "b.p2p").write_text("p aux sp p2p 2\nq 1 3\nq 3 1\n")
    result = run("route", tmp_path / "b.gr", "--scenario", tmp_path / "b.p2p")
    assert (
        result.stdout
        == "1: Optimal: cost 7 in 2 steps, 2 expanded.\n2: Unsolvable. No route leads from 3 to 1.\n"
    )


@pytest.mark.parametrize(
    ("text", "mention"),
    [
        ("hello", "not a map"),
        (MAP[:-5], "height"),
        (MAP.replace("..@.", "..@"), "Row 1"),
        (MAP.replace("G", "?"), "Cell 1,2"),
        (MAP.replace("octile", "hex"), "octile"),
        (MAP[: MAP.index("..")], "rows of text"),
        (ROADS.replace("2 9", "2 -9"), "0 or more"),
        (ROADS.replace("2 9", "2 nan"), "finite"),
        (ROADS.replace("2 9", "5 9"), "Line 3"),
        (ROADS[:-8], "5 arcs"),
        (ROADS.replace("sp 4", "sp 99999999999"), "nodes"),
    ],
)
def test_a_bad_map_is_explained(text, mention, tmp_path):
    (tmp_path / "bad").write_text(text)
    with pytest.raises(InputError, match=mention):
        load_map(tmp_path / "bad")


@pytest.mark.parametrize(
    ("listed", "agrees"),
    [
        *(
            ("101.823", True),
            ("101.82337649", True),
            ("101.82337632", True),
            ("1.01823e2", True),
            ("101.82", True),
        ),
        *(("101.824", False), ("101.8240", False), ("102", False), ("101.9", False)),
    ],
)
def test_a_listed_cost_is_right_to_the_digits_that_it_has(listed, agrees, tmp_path):
    (tmp_path / "open.map").write_text("type octile\nheight 73\nwidth 73\nmap\n" + ("." * 73 + "\n") * 73)
    (tmp_path / "a.scen").write_text(f"version 1\n0 open.map 73 73 0 0 72 72 {listed}\n")
    code, (row,) = run_json("route", tmp_path / "open.map", "--scenario", tmp_path / "a.scen")
    assert (code, "message" not in row) == (0, agrees)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "warnings"),
    [("a.map", 0), ("maps/dao/a.map", 0), ("C:\\My maps\\A.MAP", 0), ("b.map", 1), ("a.5.map", 1)],
)
def test_a_scenario_for_another_map_gives_one_warning(name, warnings, tmp_path):
    (tmp_path / "a.map").write_text(MAP)
    (tmp_path / "a.scen").write_text(f"0\t{name}\t4\t3\t0\t0\t1\t0\t1\n" * 2)
    result = run("route", tmp_path / "a.map", "--scenario", tmp_path / "a.scen")
    assert (result.returncode, result.stderr.count("is for the map")) == (0, warnings)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("a 1 30000 5", None),
        ("c a note\n\nA,1,30000,5.0", None),
        ("a 1 30001 5", "Line 20001: .* does not exist"),
        ("a 1 2.5 5", "Line 20001: cannot read"),
        ("ab 1 2 5", "Line 20001: cannot read"),
        ("a 1 2 5 6", "Line 20001: cannot read"),
        ("\u00e4 1 2 5", "Line 20001: cannot read"),
    ],
)
def test_a_line_deep_in_a_large_graph(line, words, tmp_path):
    lines = ["p sp 30000 30000", *(f"a {node} {node + 1} 2" for node in range(1, 30000))]
    (tmp_path / "roads.gr").write_text("\n".join([*lines[:20000], line, *lines[20000:]]), "utf-8")
    if words:
        with pytest.raises(fewest.FileError, match=words):
            load_map(tmp_path / "roads.gr")
    else:
        graph = load_map(tmp_path / "roads.gr")
        assert (graph.route(1, 30000).cost, graph.route(2, 30000).cost) == (5, 2 * 29998)
