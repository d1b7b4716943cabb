"""Labels in an archive, the counts of iterations with their predictions, and a user's own partitions."""

import numpy as np
import pytest
from command import run, run_json

import fewest
from fewest.jobs.results import labels

HARD = "8 6 7/2 5 4/3 0 1"


@pytest.fixture
def boards(tmp_path):
    solver, path = fewest.Solver("3x3"), tmp_path / "boards.txt"
    rows = solver.generate(40, seed=0)
    path.write_text("\n".join(["1 1 1/1 1 1/1 1 0", *map(solver.format, rows), "2 1 3/4 5 6/7 8 0"]))
    return solver, rows, path


def test_labels(boards, tmp_path):
    (solver, rows, path), output = boards, tmp_path / "labels.npz"
    assert run_json("solve", "--file", path, "--output", output)[0] == 2
    archive = np.load(output)
    assert archive["statuses"].tolist() == ["invalid", *["optimal"] * 40, "unsolvable"]
    assert archive["lengths"].tolist() == [-2, *solver.distances(rows), -1]
    assert (archive["positions"][1:-1] == rows).all()
    assert (archive["optimal_moves"][1:-1] == solver.optimal_moves(rows)).all()
    assert archive["actions"].tolist() == solver.actions


def test_labels_resume_after_ctrl_c(boards, tmp_path, monkeypatch):
    path, whole, output, write = (
        boards[2],
        tmp_path / "whole.npz",
        tmp_path / "labels.npz",
        labels.Labels.write,
    )

    def write_some(self, row, solution):
        if self.count == 25:
            raise KeyboardInterrupt
        write(self, row, solution)

    run_json("solve", "--file", path, "--output", whole)
    monkeypatch.setattr(labels, "JUDGING_SECONDS", -1)
    monkeypatch.setattr(labels.Labels, "write", write_some)
    run_json("solve", "--file", path, "--output", output)
    assert len(np.load(output)["ids"]) == 25
    assert "42 rows, 25 of them from before" in run("solve", "--file", path, "--output", output).stderr
    assert all(np.array_equal(np.load(output)[name], stored) for name, stored in np.load(whole).items())


@pytest.mark.parametrize(
    "command",
    [["solve", HARD], ["solve", "1 2 3/4 0 6/7 5 8", "--goal", "snail"], ["generate", "--puzzle", "3x3"]],
)
def test_labels_are_left_whole_by_other_work(command, tmp_path):
    output = tmp_path / "labels.npz"
    run_json("solve", "1 2 3/4 0 6/7 5 8", "--output", output)
    before = output.read_bytes()
    with pytest.raises(fewest.FileError, match="Choose another --output"):
        run_json(*command, "--output", output)
    assert output.read_bytes() == before


def test_generate_gives_each_length_of_a_range():
    rows = run_json("generate", "--puzzle", "3x3", "--distance", "4-6", "--count", 6)[1]
    assert (
        [row["length"] for row in rows]
        == [fewest.solve(row["position"]).length for row in rows]
        == [4, 4, 5, 5, 6, 6]
    )


def test_the_rows_of_compare_add_up(tmp_path):
    given = ["compare", HARD, "--heuristic", "manhattan"]
    (method,), (position,), iterations = (
        run_json(*given, "--by", by)[1] for by in ("method", "position", "iteration")
    )
    assert method["engine"] == position["engine"] == "textbook"
    assert method["generated"] == position["generated"] == sum(row["generated"] for row in iterations)
    assert [row["is_whole"] for row in iterations] == [True] * 5 + [False]
    (value,) = run_json(*given, "--histogram", "--plot", tmp_path / "values.svg")[1]
    assert (value["estimate"], value["positions"]) == (21, 1)
    assert (tmp_path / "values.svg").exists()
    assert run_json("compare", HARD)[1][0]["engine"] == "tuned"


@pytest.mark.parametrize(
    ("puzzle", "heuristic", "bound"), [("3x3", "manhattan", 21), ("3x3", "additive:1-4/5-8", 23)]
)
def test_the_formula_is_right_on_average(puzzle, heuristic, bound):
    from fewest.model.kernel import ROOT, WorkUnit

    solver = fewest.Solver(puzzle, heuristic=heuristic)
    kernel, rows = solver._searcher.setup.tiers.kernel(0, 0), solver.generate(3000, seed=0)
    rows = rows[rows.argmin(axis=1) % 2 == 1]  # Their lengths are odd.

    def whole_iteration(row):
        expanded, prefixes = 0, ROOT[: int(kernel.estimate(row) <= bound)]
        while len(prefixes):
            outcome = kernel.search(WorkUnit(row, prefixes, bound, 10**9, every_solution=True))
            expanded, prefixes = expanded + outcome.expanded, outcome.remaining
        return expanded

    assert solver.predict(rows[0], bound).by_formula == pytest.approx(
        np.mean(list(map(whole_iteration, rows))), rel=0.2
    )


@pytest.mark.parametrize(
    ("puzzle", "heuristic", "length"),
    [
        ("4x4", "manhattan", 60),
        ("3x4", "additive:1-3/4-6/7-9/10-11", 201),
        ("3x3x3", "misplaced-stickers", 8),
    ],
)
def test_sampling_comes_near_each_count(puzzle, heuristic, length):
    solver = fewest.Solver(puzzle, heuristic=heuristic)
    whole = [each for each in solver.iterations(solver.random_walks(1, length, seed=2)[0]) if each.is_whole]
    assert whole[-1].expanded > 2000
    assert [each.by_sampling for each in whole] == pytest.approx([each.expanded for each in whole], rel=0.4)


@pytest.mark.kernels
def test_several_partitions_give_their_maximum():
    partitions = ["1-4/5-8", "1,3,5,7/2,4,6,8", "1,2/3,6/4,7/5,8"]
    solver = fewest.Solver("3x3", heuristic=":".join(["additive", *partitions]))
    rows = solver.generate(500, seed=0)
    alone = [fewest.Solver("3x3", heuristic=f"additive:{each}").estimates(rows) for each in partitions]
    assert (solver.estimates(rows) == np.max(alone, axis=0)).all()
    assert (solver.distances(rows) == fewest.Solver("3x3", heuristic="manhattan").distances(rows)).all()
    assert (
        solver.solve(HARD, all_solutions=True).solutions == fewest.solve(HARD, all_solutions=True).solutions
    )
