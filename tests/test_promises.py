"""What a release must keep: its public names, what its seeds give, and the files that users stored.

Nothing in `stored/` may be written again. A new version of a format adds a file beside the old ones.
"""

import inspect
import shutil
from pathlib import Path

import pytest
from command import rows_of, run_json

import fewest
import fewest.routes
import fewest.search
from fewest.tables.files import read_table

STORED = Path(__file__).with_name("stored")
OPTIONS = (
    "goal metric moves face_order algorithm heuristic time_limit memory threads device scheduler progress"
)


@pytest.mark.parametrize(
    ("module", "names"),
    [
        (
            fewest,
            "CacheWarning Check CheckInterrupted Definition DefinitionError FileError Finished InputError "
            "Interrupted LostGround OptionError PositionError Preparing Searching Solution Solver Status "
            "define solve",
        ),
        (
            fewest.search,
            "Flaw Result Verdict astar breadth_first check_heuristic depth_first dijkstra greedy ida_star "
            "iterative_deepening weighted_astar",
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
    assert methods == [
        "best_moves",
        "build_tables",
        "census",
        "check",
        "distances",
        "estimate",
        "format",
        "generate",
        "solve",
        "solve_many",
    ]
    options = {"puzzle", *OPTIONS.split()}
    assert set(inspect.signature(fewest.Solver).parameters) == options
    assert set(inspect.signature(fewest.solve).parameters) == {"position", "all_solutions", *options}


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
        ("textbook-1", ["8 6 7/2 5 4/3 0 1", "--heuristic", "manhattan"]),
        ("cube-1", ["R U F D L B R2 U2 F' D' L2 B R'", "--heuristic", "cosets:small"]),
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
