"""Sliding blocks against a plain search: in NumPy, in compiled code, on threads, and short of memory."""

import contextlib
import itertools
import json
import random
from collections import Counter
from functools import partial
from xml.etree import ElementTree

import plain_blocks as plain
import pytest
from command import run, run_json

import fewest
from fewest.engine.frontier import layers

METRICS = ("any-path", "straight-line", "single-cell")
KLOTSKI, DADS = "BAAC/BAAC/DEEF/DGHF/I..J", "AABB/AACC/DE../FGHH/FGII"
JAM = "BB...C/D..E.C/DAAE.C/D..E../F...GG/F.HHH."


def random_case(seed, rows, columns, walls, margin=0):
    """A grid, a goal that it may or may not reach, a metric, and its whole cluster by distance from the grid."""
    choose, metric = random.Random(seed), METRICS[seed % 3]
    while True:
        grid = plain.random_grid(choose, rows, columns, walls, choose.randint(2, 4 if rows < 6 else 3))
        grid = "/".join("#" * margin + row for row in grid.split("/"))
        named = choose.choice(["A", "AB", "ABCDEFGHIJKLMNPQRSTUVWYZ"])
        with contextlib.suppress(OverflowError):
            key = partial(plain.alike, goal=named + "/")
            cluster = list(
                plain.layers(
                    [grid],
                    partial(plain.children, metric=metric),
                    key,
                    most=150 if rows > 6 or margin else 600,
                )
            )
            if len(cluster) > 3:
                goal = "".join(each if each in named + "/" else "." for each in choose.choice(cluster[-1]))
                return grid, goal, metric, cluster


def check_against_plain(grid, goal, metric, cluster):
    solver = fewest.Solver("blocks", goal=goal, metric=metric)
    distance = next(
        depth for depth, layer in enumerate(cluster) if any(plain.meets(each, goal) for each in layer)
    )
    solution = solver.solve(grid)
    assert (solution.status, solution.length) == ("optimal", distance)
    verdict = solver.check(grid, solution.moves)
    assert (verdict.solves, verdict.length, verdict.lost_ground) == (True, distance, [])
    goals = [each for layer in cluster for each in layer if plain.meets(each, goal)]
    back = plain.layers(goals, partial(plain.children, metric=metric), partial(plain.alike, goal=goal))
    assert solver.census(start=grid) == list(map(len, back))


@pytest.mark.kernels
@pytest.mark.parametrize("size", [(3, 4, 1), (4, 4, 0), (4, 5, 3), (8, 9, 25), (3, 4, 1, 62)], ids=str)
@pytest.mark.parametrize("seed", range(6))
def test_random_layouts(seed, size, monkeypatch):
    monkeypatch.setattr("fewest.jobs.listing.BYTES_IN_NUMPY", 0)
    check_against_plain(*random_case(seed, *size))


@pytest.mark.first_tier
@pytest.mark.parametrize("size", [(4, 4, 1), (8, 9, 25)], ids=str)
@pytest.mark.parametrize("seed", range(10, 16))
def test_random_layouts_in_numpy(seed, size):
    check_against_plain(*random_case(seed, *size))


@pytest.mark.parametrize("seed", range(6))
def test_lists_hints_and_other_algorithms(seed):
    grid, goal, metric, _ = random_case(seed, 3, 4, 1)
    solver = fewest.Solver("blocks", goal=goal, metric=metric)
    every = solver.solve(grid, all_solutions=True)

    def count(grids, left):
        for _ in range(left):
            grids = sum(
                (Counter(dict.fromkeys(plain.children(each, metric), ways)) for each, ways in grids.items()),
                Counter(),
            )
        return sum(ways for each, ways in grids.items() if plain.meets(each, goal))

    assert len(set(map(tuple, every.solutions))) == count(Counter([grid]), every.length)
    assert set(solver.best_moves(grid)) == {moves[0] for moves in every.solutions if moves}
    children, legal = solver.children([grid])
    assert sorted(map(solver.format, children[legal])) == sorted(plain.children(grid, metric))
    for algorithm in ("astar", "breadth-first", "beam:5000"):
        assert (
            fewest.solve(grid, puzzle="blocks", goal=goal, metric=metric, algorithm=algorithm).length
            == every.length
        )
    longer = solver.solve(grid, slack=2, max_solutions=40).solutions
    assert all(solver.check(grid, moves).solves and len(moves) <= every.length + 2 for moves in longer[-3:])


@pytest.mark.kernels
@pytest.mark.parametrize("metric", METRICS)
def test_random_cars(metric):
    choose, solver, statuses = random.Random(1), fewest.Solver("rush-hour", metric=metric), set()
    for rows, columns in [(4, 5), (5, 5), (5, 4)] * 8:
        grid = plain.random_grid(choose, rows, columns, 1, 6, ["##", "#/#", "###", "#/#/#"])
        if "AA" in grid:
            cluster = list(plain.layers([grid], partial(plain.children, metric=metric, cars=True)))
            wanted = next(
                (depth for depth, layer in enumerate(cluster) if "A/" in "/".join(layer) + "/"), None
            )
            solution = solver.solve(grid)
            assert (solution.length, solution.status) == (
                wanted,
                "unsolvable" if wanted is None else "optimal",
            )
            assert (
                not solution.expanded
                or wanted is not None
                or f"saw {sum(map(len, cluster))} p" in solution.message
            )
            statuses.add((solution.status, solution.expanded > 0))
    assert {("optimal", True), ("unsolvable", True)} <= statuses


@pytest.mark.kernels
@pytest.mark.parametrize("goal", ["112/2.3", "12#/3.4/567", "1.2/#3./2#1", "1123/2..3", "#12/3.4"])
def test_numbered_boards(goal):
    def spelled(grid):
        return "/".join(map(" ".join, grid.replace(".", "0").split("/")))

    cluster = list(plain.layers([goal], partial(plain.children, metric="single-cell", tiles=True)))
    distances = {grid: depth for depth, layer in enumerate(cluster) for grid in layer}
    solver, choose = (
        fewest.Solver(f"{goal.count('/') + 1}x{goal.index('/')}", goal=spelled(goal)),
        random.Random(0),
    )
    assert solver.census() == list(map(len, cluster))
    for _ in range(12):
        tiles = choose.sample(own := [each for each in goal if each not in "#/"], len(own))
        grid = "".join(each if each in "#/" else tiles.pop() for each in goal)
        solution = fewest.solve(spelled(grid), goal=spelled(goal))
        assert solution.length == distances.get(grid)
        assert solution.moves is None or solver.check(spelled(grid), solution.moves).solves
    assert solver.distances(solver.generate(2, distance=3, seed=0)).tolist() == [3, 3]
    with pytest.raises(fewest.PositionError, match="same tiles"):
        solver.solve(spelled(goal.replace("3", "1")))


@pytest.mark.kernels
@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(("metric", "length"), list(zip(METRICS, (81, 90, 116), strict=True)))
def test_threads_and_dropped_layers(metric, length, threads, monkeypatch):
    monkeypatch.setattr(layers, "SHARED_FROM", 50)
    roomy = fewest.solve(KLOTSKI, puzzle="klotski", metric=metric, threads=threads)
    monkeypatch.setattr("fewest.solving.setup.Setup.spare_bytes", 90_000)
    tight = fewest.solve(KLOTSKI, puzzle="klotski", metric=metric, threads=threads)
    assert (roomy.length, tight.length, tight.status) == (length, length, "optimal")
    assert tight.expanded > 2 * roomy.expanded


def test_limits_give_a_bound(monkeypatch):
    huge = "ABCDEF/GHIJKL/....../....../....../......"
    timed = fewest.solve(
        huge, puzzle="blocks", goal="....../....../....../....../LKJIHG/FEDCBA", time_limit=0.2
    )
    assert (timed.status, timed.message[:14], timed.lower_bound >= 12) == ("unknown", "The time limit", True)
    monkeypatch.setattr("fewest.solving.setup.Setup.spare_bytes", 20_000)
    cramped = fewest.solve(KLOTSKI, puzzle="klotski")
    assert (cramped.status, cramped.message[:16], 5 < cramped.lower_bound < 81) == (
        "unknown",
        "The memory limit",
        True,
    )


@pytest.mark.parametrize("distance", [None, 1, 12])
def test_dealing_cars(distance):
    solver = fewest.Solver("rush-hour")
    rows = solver.generate(3, distance=distance, seed=4)
    assert rows.tolist() == solver.generate(3, distance=distance, seed=4).tolist()
    for grid in map(solver.format, rows):
        cluster = plain.layers([grid], partial(plain.children, metric="any-path", cars=True))
        found = next(depth for depth, layer in enumerate(cluster) if "A/" in "/".join(layer))
        assert found == (distance or max(found, 1))


@pytest.mark.parametrize("ending", ["txt", "csv", "jsonl", "npz"])
def test_dealt_blocks_are_read_back_and_resume(ending, tmp_path):
    options, path = ["--puzzle", "blocks", "--goal", "#.../..../..AA"], tmp_path / f"dealt.{ending}"
    code, _ = run_json(
        "generate", *options, "--from", "#AAB/C..B/C.D.", "--distance", 3, "--count", 3, "--output", path
    )
    assert (
        code,
        [row["length"] for row in run_json("solve", "--file", path, *options[: 4 * (ending == "npz")])[1]],
    ) == (0, [3] * 3)
    for _ in range(2 * (ending != "txt")):
        assert run_json("solve", *options, "--file", path, "--output", tmp_path / f"solved.{ending}")[0] == 0


def test_a_dealt_position_comes_with_its_solution():
    for row in run_json("generate", "--puzzle", "klotski", "--distance", 20, "--count", 2)[1]:
        assert (len(row["moves"]), fewest.Solver("klotski").check(row["position"], row["moves"]).solves) == (
            20,
            True,
        )


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (f"{JAM}\n{JAM.replace('/', '')}\n", []),
        ("8 BBoooCDooEoCDAAEoCDooEooFoooGGFoHHHo 1247\n" * 2, []),
        (f"{JAM}\n\n{JAM}".replace("/", "\n"), []),
        (f"{JAM}\n{JAM}".replace("BB...", "BB..#"), []),
        (
            f"# Two boards\nFirst:\n{JAM}\nSecond:\n{JAM}".replace("/", "\n").replace("BB...", "BB..#"),
            ["--puzzle", "rush-hour"],
        ),
        (f"id,board\n#1,{JAM}\n#2,{JAM.replace('A', 'X').replace('B', 'A')}\n", ["--puzzle", "rush-hour"]),
    ],
)
def test_files_of_cars(text, options, tmp_path):
    (tmp_path / "boards").write_text(text)
    code, rows = run_json("solve", "--file", tmp_path / "boards", *options)
    assert (code, [row["length"] for row in rows]) == (0, [8, 8])


def test_a_file_may_give_the_goal_and_start_with_a_wall(tmp_path):
    (tmp_path / "level").write_text("# Level 1\nStart\n#AB\n...\nGoal\n#..\nA..\n")
    assert run_json("solve", "--puzzle", "blocks", "--file", tmp_path / "level")[1][0]["moves"] == ["A:DL"]
    (tmp_path / "tiles").write_text("# Two boards\n# 1 2/0 3 4 # the first\n# 0 2/3 1 4\n")
    rows = run_json("solve", "--goal", "# 1 2/3 0 4", "--file", tmp_path / "tiles")[1]
    assert [row["moves"] for row in rows] == [["3:L"], ["1:U"]]


@pytest.mark.parametrize(
    "text", ["1A9BF0C", "HAAIHAAIJBBKJNOKP@@Q", "BAAC BAAC DEEF DGHF I..J", KLOTSKI.split("/")]
)
def test_spellings_of_klotski(text):
    assert fewest.solve(text, puzzle="klotski").length == 81


def test_spellings_of_moves():
    solver = fewest.Solver("rush-hour")
    for moves in ("B:DD X:RR", "B+2 X+2", "BD2, XR2", ["B:D2", "X:RR"]):
        assert solver.check("..B./XXB./..../....", moves).solves
    for moves, reason in [("B:R", "along its length"), ("X+1", "cannot go"), ("Q+1", "no piece Q")]:
        verdict = solver.check("..B./XXB./..../....", moves)
        assert (verdict.illegal_move, reason in verdict.message) == (1, True)
    assert (
        fewest.Solver("rush-hour", metric="single-cell").check("..B./XXB./..../....", "B+2 X+2").length == 4
    )


@pytest.mark.parametrize(
    ("position", "options", "words"),
    [
        ("BB../AAB./....", {"puzzle": "rush-hour"}, "car B is in two"),
        (".BB./AAB./....", {"puzzle": "rush-hour"}, "car B is bent"),
        ("A.../A.../....", {"puzzle": "rush-hour"}, "upright"),
        ("BB../....", {"puzzle": "rush-hour"}, "no red car"),
        ("AA./...", {"puzzle": "blocks", "goal": "..A/..A"}, "A has another shape"),
        ("AA./...", {"puzzle": "blocks", "goal": "..B/..."}, "B is in the goal"),
        ("AA./...", {"puzzle": "blocks", "goal": "AA/.."}, "one size"),
        ("AA./...", {"puzzle": "blocks"}, "needs a goal"),
        ("AB../....", {"puzzle": "klotski"}, "this has 0"),
        ("FFFFFFFFF", {"puzzle": "klotski"}, "no code"),
        (JAM, {"metric": "half-turn"}, "no metric"),
        (JAM, {"puzzle": "rush-hour", "moves": "R"}, "is for cubes"),
        ("1 1/2 0", {}, "more than once"),
        ("A" * 2000, {"puzzle": "rush-hour"}, "1,024"),
    ],
)
def test_bad_input(position, options, words):
    with pytest.raises(fewest.InputError, match=words):
        fewest.solve(position, **options)


def test_a_picture_has_each_piece_once():
    solution = fewest.solve("AAA./A.AB/AAA.", puzzle="blocks", goal="...B/..../....")
    texts = [
        each.text
        for each in ElementTree.fromstring(solution.to_svg()).iter("{http://www.w3.org/2000/svg}text")
    ]
    assert texts[:2] == ["A", "B"]


@pytest.mark.slow
def test_a_small_job_needs_no_compiler(empty_cache):
    result = run(
        "solve",
        KLOTSKI,
        "--puzzle",
        "klotski",
        "--json",
        env={"PYTHONPROFILEIMPORTTIME": "1", "FEWEST_CACHE_DIR": str(empty_cache)},
    )
    assert (json.loads(result.stdout)["length"], "numba" in result.stderr) == (81, False)


def test_published_answers(reference_data):
    def table(name):
        lines = (reference_data / "blocks" / name).read_text().splitlines()
        return [line.split("\t") for line in lines if not line.startswith("# ")][1:]

    for board, any_path, single_cell, positions in table("rush_hour.tsv")[:8]:
        assert [fewest.solve(board, metric=each).length for each in METRICS[::2]] == [
            int(any_path),
            int(single_cell),
        ]
        assert sum(fewest.Solver("rush-hour").census(start=board)) == int(positions)
    for (_, start, goal, *answers), (number, metric) in itertools.product(
        table("classic.tsv")[:7], enumerate(METRICS)
    ):
        assert fewest.solve(start, puzzle="blocks", goal=goal, metric=metric).length == int(answers[number])
