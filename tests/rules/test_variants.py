"""Costs, conditions and moves that go one way, each with every other, against Dijkstra's search."""

import itertools
import json
import math
import random

import plain
import plain_costs
import plain_cube
import pytest
from command import run_json

import fewest
from fewest.jobs.results.marks import Mark, Method, digest_of
from fewest.model.query import ONE_SOLUTION
from fewest.puzzles.catalog import PuzzleChoice

BICUBE = "UF+UFL, UR+UBR, FR+DFR, U+UL, UB+UBL, F+DF, FL+DFL, R+BR, DR+DBR, DBL+BL, L+DL, D+DB+B"


def random_rules(seed):
    choose, size = random.Random(seed), 6
    labels = choose.choice([[1, 2, 3, 4, 5, 6], [1, 2, 3, 4, 5, 6], [1, 2, 3, 3, 4, 4]])
    moves = {}
    for name in "abcd"[: choose.randint(2, 4)]:
        slots, move = choose.sample(range(size), choose.randint(2, 5)), list(range(size))
        for one, other in itertools.pairwise([*slots, slots[0]]):
            move[one] = other
        moves[name] = move
    illegal = {
        slot: [label] for slot, label in [(choose.randrange(size), 2)] if labels[slot] != 2 and seed % 4 == 1
    }
    blocks = [[1, 2]] * (seed % 4 == 2)
    metric = choose.choice(["as-given", "as-given", "half-turn", "quarter-turn"])
    goal = labels if seed % 5 else [*labels[:2], *"????"]
    prices = choose.choice([None, [1, 2, 3], [1, 2, 3], [0, 1, 4], [7, 40, 95], [300, 1]])
    return labels, moves, illegal, blocks, metric, goal, prices, choose


@pytest.mark.kernels
@pytest.mark.parametrize("seeds", [range(start, start + 10) for start in range(0, 80, 10)], ids=str)
def test_random_definitions(seeds, monkeypatch):
    for seed in seeds:
        # Conditions on so small a puzzle would always count as tight, and never meet the kernel.
        monkeypatch.setattr("fewest.puzzles.variants.solvers.VariantSolvers._is_tight", seed % 3 == 0)
        check_random_definition(seed)


def check_random_definition(seed):
    labels, moves, illegal, blocks, metric, goal, prices, choose = random_rules(seed)
    free = fewest.Solver(fewest.define(list(range(6)), moves), metric=metric)
    permutations = dict(zip(free.actions, free.children([free.goal])[0][0].tolist(), strict=True))
    costs = prices and {name: choose.choice(prices) for name in permutations}

    def successors(state):
        for name, move in permutations.items():
            child, moved = (
                tuple(state[slot] for slot in move),
                {state[slot] for slot in range(6) if move[slot] != slot},
            )
            if all(child[slot] not in own for slot, own in illegal.items()) and all(
                len(moved & {*own}) != 1 for own in blocks
            ):
                yield name, child, costs[name] if costs else 1

    def is_goal(state):
        return all(wanted in ("?", own) for own, wanted in zip(state, goal, strict=True))

    def write(state):
        return " ".join(map(str, state))

    definition = fewest.define(labels, moves, illegal=illegal, blocks=blocks)
    solver = fewest.Solver(definition, goal=write(goal), metric=metric, costs=costs)
    found = plain_costs.distances([tuple(labels)], successors, is_goal)
    # IDA* would never end on a position that only a search can show to be unsolvable.
    states = choose.choices([state for state in found if found[state] is not None or seed % 3 == 0], k=4)
    start = next((state for state in states if found[state] is not None), tuple(labels))
    plain_costs.check_solver(solver, found, successors, is_goal, states, write)
    if goal is labels:
        legal = [each for each in itertools.permutations(labels) if all(each[at] != 2 for at in illegal)]
        assert solver.census() == plain_costs.census(plain_costs.distances(legal, successors, is_goal))
        assert solver.census(start=write(labels)) == plain_costs.census(found)
        farthest = len(solver.census()) - 1
        assert solver.distances(solver.generate(distance=farthest, seed=0)).tolist() == [farthest]
    listed = solver.solve(write(start), slack=1, max_solutions=30).solutions
    spent = [sum(costs[move] if costs else 1 for move in moves) for moves in listed]
    assert (spent[0], spent) == (found[start], sorted(spent))
    assert spent[-1] <= spent[0] + 1
    assert solver.check(write(start), listed[-1]).solves


@pytest.mark.kernels
@pytest.mark.parametrize("shape", [(2, 3), (3, 2), (1, 4), (2, 4)], ids=str)
@pytest.mark.parametrize("costs", ["tile", "1=0,2=9", "3=500", "1=7,2=7,3=2"])
@pytest.mark.parametrize("is_whole", [True, False])
def test_heavy_tiles(shape, costs, is_whole, monkeypatch):
    monkeypatch.setattr("fewest.puzzles.tiles.heavy.solvers.FIRST_ENTRIES", 100)
    monkeypatch.setattr("fewest.puzzles.tiles.heavy.solvers.LAST_ENTRIES", 1000)
    goal = plain.goal_with_blank_at(shape[0] * shape[1], 0)
    named = (
        {tile: tile for tile in goal}
        if costs == "tile"
        else dict(map(int, each.split("=")) for each in costs.split(","))
    )

    def successors(board):
        return [(str(tile), child, named.get(tile, 1)) for tile, child in plain.slides(shape, board)]

    def is_goal(board):
        return board == goal if is_whole else board[1:3] == (1, 2)

    written = " ".join(str(tile) if is_whole or tile in (1, 2) else "?" for tile in goal)
    solver = fewest.Solver(f"{shape[0]}x{shape[1]}", goal=written, costs=costs)
    found = plain_costs.distances([goal], successors, is_goal)
    states = random.Random(0).choices(sorted(found), k=5)
    plain_costs.check_solver(solver, found, successors, is_goal, states)
    boards = [board for board, cost in found.items() if cost < math.inf]
    solver.build_tables()
    assert (solver.estimates(boards) <= [found[board] for board in boards]).all()
    assert not is_whole or shape == (2, 4) or solver.census() == plain_costs.census(found)

    def ways(board):
        cheapest = (child for _, child, cost in successors(board) if found[child] == found[board] - cost)
        return 1 if is_goal(board) else sum(map(ways, cheapest))

    assert "=0" in costs or len(solver.solve(states[0], all_solutions=True).solutions) == ways(states[0])


@pytest.mark.parametrize("goal", ["1 2 3/4 5 0", "3 0 1/5 2 4", "1 2 3/4 5 ?"])
def test_a_heavy_table_of_all_the_tiles_is_exact(goal):
    wanted = goal.replace("/", " ").split()

    def successors(board):
        return [(tile, child, tile) for tile, child in plain.slides((2, 3), board)]

    def is_goal(board):
        return all(each in ("?", str(tile)) for each, tile in zip(wanted, board, strict=True))

    solver = fewest.Solver("2x3", goal=goal, costs="tile")
    solver.build_tables()
    found = plain_costs.distances([tuple(solver.generate(seed=0)[0].tolist())], successors, is_goal)
    assert solver.estimates(list(found)).tolist() == list(found.values())


@pytest.mark.parametrize(
    ("options", "moves", "cost"),
    [
        ({"costs": "R=2"}, ["U'", "R2"], 3),
        ({"costs": {"R": 2, "R2": 5, "R'": 3}}, ["U'", "R", "R"], 5),
        ({"costs": "U=0,R2=3", "moves": "R,U"}, None, 2),
        ({"costs": "R=9", "goal": "cross:any"}, None, 1),
    ],
)
def test_cubes_with_costs(options, moves, cost):
    solution = fewest.solve("R2 U", **options)
    assert (solution.status, solution.cost, moves and solution.moves) == ("optimal", cost, moves)


def test_a_bandaged_cube():
    solver = fewest.Solver("3x3x3", bandage=BICUBE, metric="quarter-turn")
    assert solver.census(4) == [1, 6, 17, 31, 60]
    rows = solver.generate(2, distance=14, seed=0)
    assert solver.distances(list(map(solver.format, rows))).tolist() == [14, 14]
    assert solver.check("U", "D").illegal_move == 1
    with pytest.raises(fewest.PositionError, match="Move 2 of the scramble"):
        solver.solve("U D")
    with pytest.raises(fewest.PositionError, match="not joined"):
        solver.solve(plain_cube.play(plain_cube.SOLVED, ["D"]))


@pytest.mark.kernels
@pytest.mark.parametrize("goal", [None, "cross"])
def test_a_light_bandage_is_searched_with_tables(goal):
    options = {"bandage": "UF+UFR, R+FR", "goal": goal}
    solver, blind = (
        fewest.Solver("3x3x3", **options),
        fewest.Solver("3x3x3", algorithm="beam:100000", heuristic="misplaced", **options),
    )
    for row in solver.random_walks(3, 3, seed=1):
        solution = solver.solve(row)
        assert (solution.length, solution.status) == (blind.solve(row).length, "optimal")
        assert solver.check(row, solution.moves).solves


def test_conditions_in_a_file(tmp_path):
    moves = {"a": "2 1 3 4", "b": "1 3 2 4", "c": "1 2 4 3"}
    start = "Set A 4 1\nSolved\nA\n1 2 3 4\nEnd\n" + "".join(
        f"Move {name}\nA\n{moves[name]}\nEnd\n" for name in moves
    )
    for more, counts in [("", 24), ("Illegal A 4 1\n", 18), ("Block\nA\n1 2\nEnd\n", 4)]:
        (tmp_path / "row.tws").write_text(start + more)
        assert sum(fewest.Solver(tmp_path / "row.tws").census()) == counts
    (tmp_path / "row.tws").write_text(start + "Illegal A 4 9\n")
    with pytest.raises(fewest.DefinitionError, match="Line 18"):
        fewest.Solver(tmp_path / "row.tws")


def test_a_graph_without_inverses_goes_one_way(tmp_path):
    graph, output = tmp_path / "lx.json", tmp_path / "out.jsonl"
    graph.write_text(
        json.dumps({"generators": [[1, 2, 3, 4, 0], [1, 0, 2, 3, 4]], "generator_names": ["L", "X"]})
    )
    assert [len(fewest.Solver(graph, metric=each).census()) - 1 for each in (None, "quarter-turn")] == [
        11,
        10,
    ]
    # A row from when inverses were added stays only if its moves can still be made.
    for position, is_kept in [("1;0;2;3;4", True), ("1;2;3;4;0", False)]:
        (row,) = run_json("solve", position, "--puzzle", graph, "--metric", "quarter-turn")[1]
        identity = PuzzleChoice(graph, metric="quarter-turn").named().rules.identity
        output.write_text(
            json.dumps(
                row | {"options": str(Mark(digest_of(Method("idastar", None, ONE_SOLUTION), identity)))}
            )
            + "\n"
        )
        if is_kept:
            assert run_json("solve", position, "--puzzle", graph, "--output", output)[0] == 0
        else:
            with pytest.raises(fewest.FileError, match="added inverses"):
                run_json("solve", position, "--puzzle", graph, "--output", output)


@pytest.mark.parametrize("ending", ["csv", "jsonl", "npz"])
def test_files_by_cost(ending, tmp_path):
    options, boards, output = (
        ["--puzzle", "3x3", "--costs", "tile"],
        tmp_path / "boards.txt",
        tmp_path / f"out.{ending}",
    )
    assert run_json("generate", *options, "--distance", 40, "--count", 34, "--output", boards)[0] == 0
    for _ in range(2):
        assert run_json("solve", "--file", boards, "--output", output)[0] == 0
    assert {row["cost"] for row in run_json("solve", "--file", output)[1]} == {40}
    with pytest.raises(fewest.FileError, match="something other"):
        run_json("solve", "--file", boards, "--costs", "1=2", "--output", output)


def test_a_time_limit_gives_a_solution_and_a_bound():
    solution = fewest.solve("0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1", costs="tile", time_limit=0.2)
    assert (solution.status, 400 < solution.lower_bound < solution.cost) == ("bounded", True)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"costs": "R=-1"}, "from 0"),
        ({"costs": "R=1.5"}, "Scale"),
        ({"costs": "R=x"}, "no number"),
        ({"costs": "Q=2"}, "none of the moves"),
        ({"costs": "tile"}, "Name each move"),
        ({"costs": "R=2", "free": "U"}, "Leave one out"),
        ({"costs": "R=2", "scheduler": "tcp://127.0.0.1:1"}, "cluster"),
        ({"costs": "R=2", "heuristic": "h48"}, "Choose patterns"),
        ({"bandage": "UD+U"}, "named by its faces"),
        ({"bandage": "UF+U", "puzzle": "2x2x2"}, "3x3x3"),
        ({"costs": "R=2", "puzzle": "square-1"}, "Leave it out"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(fewest.OptionError, match=words):
        fewest.solve("R U", **options)


def test_breadth_first_search_proves_nothing_about_costs():
    assert fewest.solve("R2", costs="R2=3", algorithm="breadth-first").status == "bounded"
    assert fewest.solve("R2", costs="R2=3", algorithm="dijkstra").moves in (["R", "R"], ["R'", "R'"])


def test_one_line_of_illegal_may_name_several_pieces(tmp_path):
    moves = "".join(f"Move {name}\nA\n{order}\nEnd\n" for name, order in (("a", "2 1 3 4"), ("b", "1 3 4 2")))
    for lines in ("Illegal A 1 3 4\n", "Illegal A 1 3\nIllegal A 1 4\n"):
        (tmp_path / "a.tws").write_text(f"Set A 4 1\nSolved\nA\n1 2 3 4\nEnd\n{lines}{moves}")
        assert sum(fewest.Solver(tmp_path / "a.tws").census()) == 6
