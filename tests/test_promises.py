"""What a release must keep: its public names, what its seeds give, and the files that users stored.

Nothing in `stored/` may be written again. A new version of a format adds a file beside the old ones.
"""

import hashlib
import inspect
import json
import shutil
from pathlib import Path

import pytest
from command import rows_of, run_json

import fewest
import fewest.routes
import fewest.search
from fewest.files.positions import NAMES
from fewest.model.limits import Limits
from fewest.tables.files import read_table
from fewest.web.app import make_app

STORED = Path(__file__).with_name("stored")
OPTIONS = (
    "goal metric moves face_order algorithm heuristic time_limit memory threads device scheduler progress"
)


@pytest.mark.parametrize(
    ("module", "names"),
    [
        (
            fewest,
            "BatchHeuristic CacheWarning Check CheckInterrupted Definition DefinitionError FileError Finished "
            "InputError Interrupted IterationCount Layout LostGround OptionError PositionError Preparing Score "
            "Searching Solution Solver StateSpace Status Trace define solve",
        ),
        (
            fewest.search,
            "Flaw Result Verdict astar bidirectional breadth_first check_heuristic depth_first dijkstra greedy "
            "ida_star iterative_deepening rbfs weighted_astar",
        ),
        (fewest.routes, "Graph Grid Route load_map"),
    ],
    ids=["fewest", "search", "routes"],
)
def test_the_public_names(module, names):
    assert sorted(module.__all__) == names.split()
    assert all(hasattr(module, name) for name in module.__all__)


def test_the_solver_s_methods_and_options():
    methods = [name for name in dir(fewest.Solver) if not name.startswith("_")]
    assert " ".join(methods) == (
        "actions best_moves build_tables census check children compare distances estimate estimates format "
        "generate goal "
        "iterations layout optimal_moves predict random_walks score solve solve_many step trace value_targets"
    )
    options = {"puzzle", "free", "costs", "bandage", "steps", "niss", *OPTIONS.split()}
    assert set(inspect.signature(fewest.Solver).parameters) == options
    assert set(inspect.signature(fewest.solve).parameters) == {
        "position",
        "all_solutions",
        "slack",
        "max_solutions",
        "within",
        *options,
    }


def test_a_table():
    assert read_table(STORED / "table-1", "old").tolist() == [7, 8, 9]


@pytest.mark.parametrize("name", ["results-1.jsonl", "results-1.csv"])
def test_results_are_kept_and_added_to(name, tmp_path):
    output, positions = Path(shutil.copy(STORED / name, tmp_path)), tmp_path / "positions.csv"
    positions.write_text((STORED / "positions.csv").read_text() + "e,8 6 7/2 5 4/3 0 1\n")
    assert run_json("solve", "--file", positions, "--output", output) == (2, [])
    *kept, added = output.read_text().splitlines()
    assert kept == (STORED / name).read_text().splitlines()
    assert "8 6 7/2 5 4/3 0 1" in added


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("board-1", ["1 13 8 11/15 5 6 9/2 10 3 14/12 7 4 0"]),
        ("board-2", ["1 13 8 11/15 5 6 9/2 10 3 14/12 7 4 0"]),
        ("textbook-1", ["8 6 7/2 5 4/3 0 1", "--heuristic", "manhattan"]),
        ("cube-1", ["R U F D L B R2 U2 F' D' L2 B R'", "--heuristic", "h48:0"]),
        ("pancake-1", ["3 9 1 11 5 2 12 4 7 10 6 8", "--puzzle", "pancake:12"]),
    ],
)
def test_a_checkpoint_of_the_last_iteration_leads_to_every_solution(name, arguments, tmp_path):
    command, output = ["solve", *arguments, "--all", "--memory", "400MB"], tmp_path / "results"
    shutil.copy(STORED / f"{name}.checkpoint", tmp_path / "results.checkpoint")
    assert run_json(*command, "--output", output) == (0, [])
    (resumed,), (fresh,) = rows_of(output.read_text()), run_json(*command)[1]
    assert resumed["solutions"] == fresh["solutions"]
    assert resumed["seconds"] > 1000  # The samples claim this much, which shows that they were taken up.


@pytest.mark.parametrize(
    ("puzzle", "distance", "count", "digest"),
    [
        ("4x4", 40, 20, "6ce175"),
        ("5x5", 30, 5, "10000b"),
        ("3x3x3", 8, 6, "c1f904"),
        ("3x3x3", 10, 3, "384ccb"),
        ("pancake:14", 12, 10, "d184b1"),
        ("burnt-pancake:10", 9, 10, "30a578"),
        ("2x2x2", 9, 5, "7498c5"),
    ],
)
def test_a_seed_gives_what_it_gave_in_the_first_release(puzzle, distance, count, digest):
    rows = fewest.Solver(puzzle, memory="400MB").generate(count, distance=distance, seed=1)
    assert hashlib.md5(rows.tobytes()).hexdigest().startswith(digest)


@pytest.mark.parametrize("ending", ["jsonl", "csv"])
def test_results_in_another_order_of_faces(ending, tmp_path):
    output, stored = tmp_path / f"results.{ending}", (STORED / f"face-order-1.{ending}").read_bytes()
    (tmp_path / "cubes").write_text("R U\nF' D2\nL\n")
    for kept in (stored, stored[:-120]):
        output.write_bytes(kept)
        for _ in range(2):
            options = ["--face-order", "ULFRBD", "--output", output]
            with pytest.warns(UserWarning, match="URFDLB"):
                assert run_json("solve", "--file", tmp_path / "cubes", *options)[0] == 0
        assert output.read_bytes().startswith(kept[: kept.rindex(b"\n")])
        assert output.read_text().count("optimal") == 3


def test_a_checkpoint_in_another_order_of_faces(tmp_path):
    command = [
        "solve",
        "R U F D L B R2 U2 F' D' L2 B R'",
        "--face-order",
        "ULFRBD",
        "--all",
        "--heuristic",
        "h48:0",
    ]
    saved = json.loads((STORED / "face-order-1.checkpoint").read_text().splitlines()[1])
    shutil.copy(STORED / "face-order-1.checkpoint", tmp_path / "results.checkpoint")
    assert run_json(*command, "--output", tmp_path / "results") == (0, [])
    (resumed,), (fresh,) = rows_of((tmp_path / "results").read_text()), run_json(*command)[1]
    assert (resumed["solutions"], resumed["seconds"] > saved["seconds"]) == (fresh["solutions"], True)


@pytest.mark.parametrize("ending", ["jsonl", "csv"])
@pytest.mark.parametrize(
    ("name", "positions", "options", "reason"),
    [
        ("rotation-1", "2 1 3 4\n4 3 2 1\n", ["--puzzle", STORED / "turning.tws"], "rotation z2"),
        ("twists-1", "R2 U\nR U F\n", ["--puzzle", "2x2x2", "--goal", " ".join(["?:0"] * 8)], "twist"),
    ],
    ids=["rotation", "twists"],
)
def test_only_rows_that_a_correction_shows_to_be_wrong_are_refused(
    name, positions, options, reason, ending, tmp_path
):
    output, stored = tmp_path / f"results.{ending}", (STORED / f"{name}.{ending}").read_bytes()
    (tmp_path / "positions").write_text(positions)
    command = ["solve", "--file", tmp_path / "positions", *options, "--output", output]
    output.write_bytes(stored)
    with pytest.raises(fewest.FileError, match=f"Row 2 .* is wrong.* {reason}"):
        run_json(*command)
    assert output.read_bytes() == stored
    right = b"".join(stored.splitlines(keepends=True)[:-1])
    output.write_bytes(right)
    assert run_json(*command) == (0, [])
    assert (output.read_bytes().startswith(right), output.read_text().count("optimal")) == (True, 2)


def test_the_checkpoint_of_a_wrong_search_is_refused(tmp_path):
    saved = Path(shutil.copy(STORED / "rotation-1.checkpoint", tmp_path / "results.checkpoint"))
    with pytest.raises(fewest.FileError, match="rotation z2"):
        run_json(
            "solve", "4 3 1 2", "--puzzle", STORED / "turning.tws", "--all", "--output", tmp_path / "results"
        )
    assert saved.read_bytes() == (STORED / "rotation-1.checkpoint").read_bytes()


@pytest.mark.parametrize("name", ["results-1-settings.csv", "results-1-settings.jsonl", "labels-1.npz"])
def test_results_that_carry_their_options_read_back_and_resume(name, tmp_path):
    output, positions = Path(shutil.copy(STORED / name, tmp_path)), tmp_path / "positions"
    assert [(row["length"], row["goal"]) for row in run_json("solve", "--file", output)[1]] == [
        (31, "blank-first")
    ]
    positions.write_text("8 0 6/5 4 7/2 3 1\n1 0 2/3 4 5/6 7 8")
    assert run_json("solve", "--file", positions, "--goal", "blank-first", "--output", output) == (0, [])
    assert [row["length"] for row in run_json("solve", "--file", output)[1]] == [31, 1]


def test_the_names_of_formats_fields_and_routes():
    assert " ".join(NAMES) == (
        "lines grids columns cstimer cstimer-list twisty-timer wcif twsearch jsonl json csv numpy"
    )
    assert " ".join(fewest.solve("1 2/0 3").to_dict()) == (
        "position status length lower_bound moves metric expanded generated seconds heuristic puzzle goal"
    )
    routes = [
        route.path.removeprefix("/api/") for route in make_app(Limits(), "localhost").routes if route.path
    ]
    assert routes == ["position", "paste", "paint", "solve", "hint", "race", "trace", "deal", "cancel"]


@pytest.mark.parametrize("ending", ["jsonl", "csv", "npz"])
def test_results_with_their_time_limit_in_the_hash_resume_and_go_further(ending, tmp_path):
    output = Path(shutil.copy(STORED / f"timed-1.{ending}", tmp_path))
    (tmp_path / "in").write_text(
        "1 2 3 4/5 6 7 8/9 10 11 12/13 14 0 15\n1 13 8 11/15 5 6 9/2 10 3 14/12 7 4 0\n"
    )
    command = [
        "solve",
        "--file",
        tmp_path / "in",
        "--heuristic",
        "manhattan",
        "--output",
        output,
        "--time-limit",
    ]
    with pytest.raises(fewest.FileError, match="once with that limit"):
        run_json(*command, 600)
    assert [run_json(*command, limit)[0] for limit in (0.002, 0.002, 600, 1)] == [3, 3, 0, 0]


@pytest.mark.parametrize(
    ("name", "positions", "options", "reason"),
    [
        ("rotations-1.jsonl", "U\nRw Lw'\n", ["--puzzle", "4x4x4", "--moves", "Rw,Lw,U"], "whole puzzle"),
        ("rotations-1.npz", "U\nRw Lw'\n", ["--puzzle", "4x4x4", "--moves", "Rw,Lw,U"], "whole puzzle"),
        ("tips-1.jsonl", "R U\nR u\n", ["--puzzle", "pyraminx"], "tips"),
        (
            "cosets-1.jsonl",
            "scramble,metric\nR U F,\nL D,qtm\n",
            ["--heuristic", "h48:0"],
            "metric half-turn",
        ),
    ],
)
def test_rows_of_the_second_release_are_kept_where_they_are_right(name, positions, options, reason, tmp_path):
    output, stored = Path(shutil.copy(STORED / name, tmp_path)), (STORED / name).read_bytes()
    (tmp_path / "in").write_text(positions)
    command = ["solve", "--file", tmp_path / "in", *options, "--memory", "360MB", "--output", output]
    with pytest.raises(fewest.FileError, match=f"(Row 2 .* is wrong|has wrong rows).* {reason}"):
        run_json(*command)
    assert output.read_bytes() == stored
    if name.endswith("jsonl"):
        output.write_bytes(right := stored.splitlines(keepends=True)[0])
        assert (run_json(*command)[0], output.read_bytes().startswith(right)) == (0, True)
