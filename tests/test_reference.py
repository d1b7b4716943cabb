"""Published instances, read from the folder that FEWEST_REFERENCE_DATA names."""

import csv
import json

import plain_cube
import pytest
from command import run_json

import fewest
from fewest import search


def published(path):
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    return list(csv.DictReader(lines, delimiter="\t"))


def cases(reference_data, name):
    return [json.loads(line) for line in (reference_data.parent / "cases" / name).read_text().splitlines()]


def check_cases(cases, folder):
    assert cases
    for case in cases:
        (folder / "case").write_bytes(case["text"].encode())
        for given in ([case["text"]], ["--file", folder / "case"]):
            _, (row,) = run_json("solve", *given, *case["args"])
            assert (row["status"], row["length"]) == (case["status"], case.get("length")), case["name"]
            assert case.get("mentions", "").lower() in row.get("message", "").lower(), case["name"]


def test_board_cases(reference_data, tmp_path):
    check_cases(cases(reference_data, "boards.jsonl"), tmp_path)


@pytest.mark.filterwarnings("ignore:.*Slack is passed over")
@pytest.mark.parametrize("name", ["files.jsonl", "misread.jsonl"])
def test_file_cases(name, reference_data, tmp_path, monkeypatch):
    monkeypatch.chdir(reference_data.parent / "cases")
    for case in cases(reference_data, name):
        (tmp_path / "given").write_text(case["text"])
        _, rows = run_json("solve", "--file", tmp_path / "given", *case["args"])
        if [(row["status"], row["length"]) for row in rows] != [
            ("optimal", each) for each in case["lengths"]
        ]:
            assert case.get("or_mentions", case["name"]) in rows[0]["message"], case
            assert {row["status"] for row in rows} == {"invalid"}, case


def test_cube_cases(reference_data, tmp_path):
    check_cases(cases(reference_data, "cubes.jsonl"), tmp_path)


@pytest.mark.parametrize(
    ("name", "heuristic"),
    [("by_depth.tsv", "h48:0"), pytest.param("korf10.tsv", "h48:4", marks=pytest.mark.long)],
)
def test_published_cubes(name, heuristic, reference_data):
    rows = published(reference_data / "cube" / name)[:3]
    found = fewest.Solver("3x3x3", heuristic=heuristic).distances([row["facelets"] for row in rows])
    assert found.tolist() == [int(row["optimal"]) for row in rows]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "total"), [("korf100.tsv", 5305), ("fifteen_80_moves.tsv", 17 * 80)])
def test_fifteen_puzzles(name, total, reference_data):
    path = reference_data / "tiles" / name
    code, rows = run_json("solve", "--file", path, "--goal", "blank-first")
    assert [(row["id"], row["length"]) for row in rows] == [
        (r["id"], int(r["optimal"])) for r in published(path)
    ]
    assert (code, sum(row["length"] for row in rows)) == (0, total)


@pytest.mark.long
def test_twenty_four_puzzles(reference_data):
    rows = published(reference_data / "tiles" / "korf_felner50.tsv")
    rows = [row for row in rows if row["id"] in ("25", "38", "40")]
    found = fewest.Solver("5x5", goal="blank-first", memory="1GB").distances([row["board"] for row in rows])
    assert found.tolist() == [int(row["optimal"]) for row in rows]


@pytest.mark.parametrize("algorithm", [search.dijkstra, search.astar, search.ida_star])
def test_graph_cases(algorithm, reference_data):
    for case in cases(reference_data, "graphs.jsonl"):
        result = algorithm(
            case["start"],
            lambda state, edges=case["edges"]: [(head, cost) for tail, head, cost in edges if tail == state],
            lambda state, goal=case["goal"]: state == goal,
            lambda state, estimates=case["h"]: estimates.get(state, 0),
        )
        assert result.cost == case["cost"], case["name"]


def test_korfs_node_counts(reference_data):
    solver = fewest.Solver("4x4", goal="blank-first", heuristic="manhattan")
    rows = [
        row for row in published(reference_data / "tiles" / "korf100.tsv") if int(row["korf_nodes"]) < 10**7
    ]
    assert len(rows) > 20
    assert [solver.solve(row["board"]).generated + 1 for row in rows] == [
        int(row["korf_nodes"]) for row in rows
    ]


@pytest.mark.parametrize("algorithm", ["astar", "dijkstra"])
def test_moving_ai_costs(algorithm, reference_data):
    (chart,), (scenario,) = (reference_data.glob(f"maps/*.{ending}") for ending in ("map", "scen"))
    code, rows = run_json("route", chart, "--scenario", scenario, "--algorithm", algorithm)
    listed = [float(line.split()[-1]) for line in scenario.read_text().splitlines()[1:]]
    assert (code, len(rows)) == (0, 461)
    assert [row["cost"] for row in rows] == pytest.approx(listed, abs=1e-4)


def census_cases():
    named = {"2x2x2 HTM": ["2x2x2"], "2x2x2 QTM": ["2x2x2", "--metric", "quarter-turn"], "skewb": ["skewb"]}
    named |= {"pyraminx-no-tips": ["pyraminx"], "3x3x3 HTM": ["3x3x3", "--max-depth", 6]}
    named |= {f"pancake-{n}": [f"pancake:{n}"] for n in range(8, 12)}
    named |= {f"burnt-pancake-{n}": [f"burnt-pancake:{n}"] for n in range(6, 9)}
    named |= {f"topspin-{n}-4": [f"topspin:{n},4"] for n in range(8, 12)}
    return named.items()


@pytest.mark.slow
@pytest.mark.parametrize(("name", "arguments"), census_cases())
def test_census_of_permutation_puzzles(name, arguments, reference_data):
    rows = published(reference_data / "cube" / "depth_distributions.tsv")
    counts = [
        int(row["count"]) for row in rows if name in (row["puzzle"], f"{row['puzzle']} {row['metric']}")
    ]
    found = [row["count"] for row in run_json("census", "--puzzle", *arguments)[1]]
    assert found == (counts[:7] if "--max-depth" in arguments else counts)


@pytest.mark.slow
@pytest.mark.parametrize(
    "shape", ["2x2", "2x3", "2x4", "3x3", "2x5", pytest.param("3x4", marks=pytest.mark.long)]
)
def test_census_of_boards(shape, reference_data):
    rows = published(reference_data / "tiles" / "depth_distributions.tsv")
    counts = [int(row["states"]) for row in rows if f"{row['rows']}x{row['cols']}" == shape]
    assert [row["count"] for row in run_json("census", "--puzzle", shape)[1]] == counts


def test_one_puzzle_from_two_formats(reference_data):
    scrambles = [" ".join(plain_cube.scramble(length, length)) for length in range(1, 25)]
    one, other = (
        fewest.Solver(reference_data / "definitions" / name, memory="500MB").distances(scrambles).tolist()
        for name in ("2x2x2.tws", "2x2x2.kpuzzle.json")
    )
    assert one == other
    assert max(one) > 7


@pytest.mark.parametrize(
    ("name", "scramble"),
    [
        ("dino.gap", "DRF UBL' DBR"),
        ("puck.tws", "R U F"),
        ("skewb.tws", "DFR DLF DRB"),
        ("tetraminx.kpuzzle.json", "R L U"),
    ],
)
def test_sample_definitions(name, scramble, reference_data):
    assert fewest.solve(scramble, puzzle=reference_data / "definitions" / name).length == 3


@pytest.mark.parametrize(
    ("name", "position", "length"), [("rotation_y2.tws", "4 3 2 1", 6), ("rotation_rv.json", "a b", 2)]
)
def test_rotation_cases(name, position, length, reference_data):
    assert fewest.solve(position, puzzle=reference_data.parent / "cases" / name).length == length
