import itertools
from collections import Counter

import numpy as np
import plain
import plain_cube
import pytest
from command import run, run_json

import fewest
from fewest.files.positions import read_positions
from fewest.jobs import generate
from fewest.jobs.batch import parse_records
from fewest.puzzles.catalog import PuzzleChoice


@pytest.mark.parametrize(
    ("puzzle", "size"), [("2x2", 12), ("1x4", 4), ("pancake:4", 24), ("topspin:5,4", 10)]
)
def test_random_positions_are_solvable_and_equally_likely(puzzle, size):
    solver = fewest.Solver(puzzle)
    rows = solver.generate(400 * size, seed=0)
    counts = Counter(map(bytes, rows))
    assert len(counts) == size == sum(solver.census())
    assert all(320 < count < 480 for count in counts.values())
    assert solver.distances(rows[:200]).min() == 0


def test_random_cubes_keep_to_a_subset():
    cubes = fewest.Solver("3x3x3", moves="R2,U2").generate(300, seed=0)
    assert {"".join("URFDLB"[face] for face in cube) for cube in cubes} == set(
        plain_cube.distances(("R2", "U2"))
    )


@pytest.mark.parametrize(
    "listed", [(300_000, 0), (10, 10**6), (10, 0)], ids=["listed", "numbered", "climbed"]
)
@pytest.mark.parametrize("distance", [3, 12, 25])
def test_distinct_positions_at_a_distance(distance, listed, monkeypatch):
    monkeypatch.setattr(generate, "MOST_LISTED", listed[0])
    monkeypatch.setattr(generate, "MOST_NUMBERED", listed[1])
    known, count = plain.distances((3, 3), plain.goal_with_blank_at(9, 8)), min(2 * distance, 40)
    one, two = (
        fewest.Solver("3x3", threads=n).generate(count, distance=distance, seed=5).tolist() for n in (1, 2)
    )
    assert one == two
    assert [known[board] for board in set(map(tuple, one))] == [distance] * count


@pytest.mark.parametrize(
    ("puzzle", "distance"), [("4x4", 40), ("3x3x3", 9), ("2x2x2", 11), ("burnt-pancake:9", 12)]
)
def test_other_puzzles(puzzle, distance):
    solver = fewest.Solver(puzzle)
    assert solver.distances(solver.generate(5, distance=distance, seed=0)).tolist() == [distance] * 5


@pytest.mark.parametrize(
    ("puzzle", "distance", "count", "mentions"),
    [
        ("3x3", 32, 1, "greatest distance is 31"),
        ("3x3", 31, 3, "Only 2"),
        ("4x4", 81, 1, "is 80"),
        ("3x3x3", 21, 1, "is 20"),
    ],
)
def test_what_cannot_exist_is_said(puzzle, distance, count, mentions):
    with pytest.raises(fewest.OptionError, match=mentions):
        fewest.Solver(puzzle).generate(count, distance=distance)


def test_what_is_out_of_reach_is_said():
    result = run(
        "generate", "--puzzle", "pancake:13", "--distance", 30, "--time-limit", 0.3, "--memory", "400MB"
    )
    assert (result.returncode, result.stdout, "Found 0 of 1" in result.stderr) == (3, "", True)


@pytest.mark.parametrize("ending", ["txt", "jsonl", "csv", "npz"])
@pytest.mark.parametrize("puzzle", ["3x3", "burnt-pancake:5", "3x3x3"])
def test_each_format_is_read_back(puzzle, ending, tmp_path):
    path = tmp_path / f"positions.{ending}"
    assert run_json("generate", "--puzzle", puzzle, "--distance", 3, "--count", 6, "--output", path) == (
        0,
        [],
    )
    assert [row["length"] for row in run_json("solve", "--puzzle", puzzle, "--file", path)[1]] == [3] * 6
    if ending == "npz":
        assert np.load(path)["lengths"].tolist() == [3] * 6


def test_the_json_rows():
    settings = {"puzzle": "2x2", "goal": "blank-last", "metric": "single-tile"}
    assert run_json("generate", "--puzzle", "2x2", "--distance", 6) == (
        0,
        [{"position": "0 3/2 1", "length": 6, **settings}],
    )
    assert list(run_json("generate", "--puzzle", "2x2")[1][0]) == ["position", *settings]


def test_an_archive_keeps_the_shape_of_its_boards(tmp_path):
    run_json("generate", "--puzzle", "2x8", "--seed", 1, "--count", 3, "--output", tmp_path / "boards.npz")
    records = read_positions(str(tmp_path / "boards.npz"), None, PuzzleChoice())
    assert [row.puzzle.rules.name for row in parse_records(records, PuzzleChoice())] == ["2x8"] * 3


@pytest.mark.parametrize("name", ["results.csv", "results.jsonl"])
def test_results_are_not_overwritten(name, tmp_path):
    run_json("solve", "1 2 3/4 0 6/7 5 8", "--output", tmp_path / name)
    before = (tmp_path / name).read_bytes()
    with pytest.raises(fewest.FileError, match="holds results"):
        run_json("generate", "--puzzle", "3x3", "--output", tmp_path / name)
    assert (tmp_path / name).read_bytes() == before


def test_a_run_that_finds_nothing_leaves_an_older_file(tmp_path):
    (path := tmp_path / "boards.txt").write_text("1 2/0 3")
    limited = ["--distance", 78, "--time-limit", 0.01, "--memory", "100MB"]
    assert run_json("generate", "--puzzle", "4x4", *limited, "--output", path) == (3, [])
    assert path.read_text() == "1 2/0 3"


def test_a_walker_that_overshoots_for_good_starts_again():
    solver = fewest.Solver("3x3x3", heuristic="h48:0")
    assert solver.distances(solver.generate(6, distance=8, seed=2)).tolist() == [8] * 6


def test_a_time_limit_is_not_blamed_on_a_lack_of_positions():
    with pytest.raises(TimeoutError, match=r"before the time limit\. Raise"):
        fewest.Solver("3x3x3", heuristic="h48:0").generate(distance=19, time_limit=0.01)


def test_many_walkers_do_not_each_get_the_whole_limit():
    bounds = []
    solver = fewest.Solver(
        "3x3x3", heuristic="h48:0", progress=lambda event: bounds.append(getattr(event, "seconds", 0))
    )
    with pytest.raises(TimeoutError):
        solver.generate(200, distance=20, time_limit=0.05)
    assert sum(later < earlier for earlier, later in itertools.pairwise(filter(None, bounds))) < 3
