"""What the Python interface offers beyond solving one position."""

import ast
import inspect
import itertools
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from command import HARD_5X5, run, run_json

import fewest

HARDEST = "8 6 7/2 5 4/3 0 1"
PACKAGE = Path(fewest.__file__).parent


def test_solve_many_gives_the_rows_of_the_command(tmp_path):
    positions = [HARDEST, "1 1 1/1 1 1/1 1 1", "2 1 3/4 5 6/7 8 0", "1 2 3/4 0 6/7 5 8"]
    (tmp_path / "boards").write_text("\n".join(positions))
    rows = run_json("solve", "--file", tmp_path / "boards", "--puzzle", "3x3", "--all")[1]
    solutions = [each.to_dict() for each in fewest.Solver("3x3").solve_many(positions, all_solutions=True)]
    assert [each["status"] for each in solutions] == ["optimal", "invalid", "unsolvable", "optimal"]
    for row, solution in zip(rows, solutions, strict=True):
        assert list(row) == ["id", *solution]
        assert all(row.get(name) == solution.get(name) for name in ("position", "length", "solutions"))


def test_a_data_frame_is_read_by_rows():
    class Frame:
        def __array__(self, dtype=None, copy=None):
            return np.array([[1, 2, 0, 3], [0, 2, 1, 3]])

        def __iter__(self):
            return iter("abcd")

    solver = fewest.Solver("2x2")
    assert (
        [each.length for each in solver.solve_many(Frame())] == solver.distances(Frame()).tolist() == [1, 2]
    )


def test_solve_many_is_lazy():
    taken = itertools.count()
    solutions = fewest.Solver("3x3").solve_many(HARDEST for _ in taken)
    assert next(taken) == 0
    assert [each.length for each in itertools.islice(solutions, 10)] == [31] * 10
    assert next(taken) <= 21


@pytest.mark.parametrize(
    "options",
    [{"positions": HARDEST}, {"positions": 3}, {"positions": np.array(5)}, {"positions": [], "threads": 0}],
)
def test_solve_many_refuses_at_once(options):
    with pytest.raises(fewest.InputError):
        fewest.Solver("3x3").solve_many(**options)


def test_a_limit_holds_for_one_call():
    solver = fewest.Solver("5x5", goal="blank-first", memory="40MB")
    assert solver.solve(HARD_5X5, time_limit=0.05).status == "bounded"
    assert next(solver.solve_many([HARD_5X5], time_limit=0.05, threads=1)).status == "bounded"
    assert solver.distances([HARD_5X5], time_limit=0.05).tolist() == [-2]
    assert solver.best_moves(HARD_5X5, time_limit=0.05) is None
    assert solver.check(HARD_5X5, [], time_limit=0.05).optimal_length is None
    with pytest.raises(TimeoutError, match="time_limit"):
        solver.generate(distance=150, time_limit=0.05)
    hurried = fewest.Solver("3x3", algorithm="bfs", time_limit=1e-9)
    assert [hurried.solve("1 2 3/4 0 6/7 5 8", time_limit=each).length for each in (None, 60, None)] == [
        None,
        2,
        None,
    ]


def test_progress_events(empty_cache):
    events = []
    solver = fewest.Solver("3x3", progress=events.append)
    names = solver.build_tables()
    assert names == [each for each in names if (empty_cache / "tables" / f"{each}.table").exists()] != []
    assert any(each.task.startswith("Building") and each.fraction for each in events)
    solver.solve(HARDEST, all_solutions=True)
    assert events[-1].lower_bound == 31
    for work in (solver.distances, lambda rows: list(solver.solve_many(rows))):
        events.clear()
        work([HARDEST] * 50)
        counts = [(each.done, each.total) for each in events if isinstance(each, fewest.Finished)]
        assert (counts == sorted(counts), counts[-1]) == (True, (50, 50))


def test_a_listener_hears_only_its_own_call():
    first, second = [], []
    fewest.solve(HARDEST, progress=first.append)
    solutions = fewest.Solver("3x3", progress=second.append).solve_many([HARDEST] * 3)
    next(solutions)
    heard = len(first), len(second)
    fewest.solve(HARDEST, all_solutions=True)
    assert (len(first), len(second)) == heard
    assert min(heard) > 0


def test_a_bar_goes_to_standard_error(capfd):
    fewest.Solver("3x3", progress=True).distances([HARDEST] * 4)
    out, err = capfd.readouterr()
    assert (out, "4 of 4 done" in err) == ("", True)
    with pytest.raises(fewest.OptionError, match="progress"):
        fewest.Solver("3x3", progress="yes")


def test_an_interrupt_holds_what_is_known():
    def stop(_event):
        raise KeyboardInterrupt

    solver = fewest.Solver("3x3", progress=stop)
    with pytest.raises(fewest.Interrupted) as caught:
        next(solver.solve_many([HARDEST]))
    assert pickle.loads(pickle.dumps(caught.value)).solution.status == "bounded"
    with pytest.raises(fewest.CheckInterrupted) as caught:
        solver.check("1 2 3/4 0 6/7 5 8", [5, 8])
    assert pickle.loads(pickle.dumps(caught.value)).check.solves


def test_a_seed_may_be_a_generator():
    solver, random = fewest.Solver("4x4"), np.random.default_rng(5)
    for distance in (None, 4, 25):
        wanted = solver.generate(3, distance=distance, seed=5).tolist()
        assert solver.generate(3, distance=distance, seed=np.random.default_rng(5)).tolist() == wanted
    assert solver.generate(seed=random).tolist() != solver.generate(seed=random).tolist()


@pytest.mark.parametrize("puzzle", [None, "3x3x3", "2x2x2"])
@pytest.mark.parametrize("kind", [list, tuple, np.array])
def test_moves_may_be_a_list(puzzle, kind):
    assert fewest.solve(kind(["R", "U'"]), puzzle=puzzle, moves=kind(["R", "U"])).moves == ["U", "R'"]
    assert fewest.solve(kind(["R"]), puzzle=puzzle, goal=kind(["R", "F2"]), moves="F").moves == ["F2"]
    solver = fewest.Solver(puzzle or "3x3x3", goal=kind(["F"]))
    assert solver.distances([kind(["F", "R"]), kind(["F"])]).tolist() == [1, 0]


def test_a_defined_move_may_be_a_list_of_moves():
    puzzle = fewest.define([1, 2, 3], {"a": [1, 0, 2], "b": [0, 2, 1], "both": ["a", "b"]})
    assert fewest.solve("a b", puzzle=puzzle).moves == ["both'"]


def test_repr():
    solver = fewest.Solver("3x3x3", metric="quarter-turn", moves=["R", "U"], heuristic=len)
    assert repr(solver) == "Solver('3x3x3', metric='quarter-turn', moves=['R', 'U'], heuristic=len)"
    assert repr(pickle.loads(pickle.dumps(solver))) == repr(solver)
    assert len(repr(fewest.Solver("100x100", goal=np.arange(10_000)))) < 200


def test_a_message_names_the_keyword_or_the_flag():
    assert "--time-limit must" in run_json("solve", "1 2/0 3", "--time-limit", "0")[1][0]["message"]
    assert "--goal blank-first" in run_json("solve", "0 1/2 3")[1][0]["message"]
    with pytest.raises(fewest.OptionError, match=r"^time_limit must"):
        fewest.solve("1 2/0 3", time_limit=0)
    assert "goal='blank-first'" in fewest.solve("0 1/2 3").message


def test_no_message_that_python_can_meet_spells_out_a_flag():
    only_the_command = ("cli", "files", "formats", "results")
    for path in PACKAGE.rglob("*.py"):
        if path.parent.name not in only_the_command and path.name != "option_names.py":
            texts = (
                each.value for each in ast.walk(ast.parse(path.read_text())) if isinstance(each, ast.Constant)
            )
            assert not [text for text in texts if re.search(r"(?<!\S)--[a-z]{2}", str(text))], path


@pytest.mark.parametrize("command", ["", "solve", "check", "generate", "route", "tables remove"])
def test_help_shows_no_python_types(command):
    result = run(*command.split(), "--help")
    assert ("Usage" in result.stdout, re.findall(r"<[a-z]+.*>", result.stdout)) == (True, [])


def public_functions():
    for module in (fewest, fewest.search, fewest.routes):
        for each in (getattr(module, name) for name in module.__all__):
            yield each
            if inspect.isclass(each) and each is not fewest.Definition:
                methods = inspect.getmembers(each, inspect.isfunction)
                yield from (m for name, m in methods if name[0] != "_" and m.__module__.startswith("fewest"))


@pytest.mark.parametrize("function", dict.fromkeys(public_functions()), ids=lambda each: each.__qualname__)
def test_a_public_docstring_explains_every_argument(function):
    text = inspect.getdoc(function)
    is_exception = inspect.isclass(function) and issubclass(function, BaseException)
    names = (
        []
        if is_exception or function in (fewest.Status, fewest.Layout, fewest.Trace)
        else inspect.signature(function).parameters
    )
    names = ["name"] if function is fewest.Definition else names
    explained = re.findall(r"\w+", " ".join(re.findall(r"(?m)^    ([\w, *]+): ", text)))
    assert [name for name in names if name not in ("self", *explained) and name[0] != "_"] == []
    assert not inspect.isfunction(function) or ">>>" in text
