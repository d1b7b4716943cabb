"""PSVN and state spaces against Dijkstra's search: with dead ends, costs of 0, several goals and no inverses."""

import itertools
import random

import plain_costs
import pytest

import fewest

SIZE, VALUES = 4, "012"


def bindings(left, state):
    known = {}
    pairs = [(word, value) for word, value in zip(left, state, strict=True) if word != "-"]
    return (
        known
        if all((word if word in VALUES else known.setdefault(word, value)) == value for word, value in pairs)
        else None
    )


def random_space(seed):
    choose = random.Random(seed)

    def side():
        return choose.choices("---012XY", k=SIZE)

    rules = [
        (side(), side(), choose.choice([0, 1, 1, 2, 30] if seed % 3 else [1]))
        for _ in range(choose.randint(2, 7))
    ]
    goals = [choose.choices("-0120XX", k=SIZE) for _ in range(choose.randint(1, 2))]

    def successors(state):
        for number, (left, right, cost) in enumerate(rules, 1):
            if (known := bindings(left, state)) is not None:
                free = list(dict.fromkeys(word for word in right if word in "XY" and word not in known))
                for count, values in enumerate(itertools.product(VALUES, repeat=len(free)), 1):
                    given = known | dict(zip(free, values, strict=True))
                    child = "".join(
                        old if word == "-" else given.get(word, word)
                        for word, old in zip(right, state, strict=True)
                    )
                    yield f"rule_{number}" + f":{count}" * bool(free), child, cost

    lines = [f"{' '.join(left)} => {' '.join(right)} cost {cost}" for left, right, cost in rules]
    text = "\n".join(
        [f"{SIZE} ; variables", "3 " * SIZE, *lines, *(f"GOAL {' '.join(goal)}" for goal in goals)]
    )
    return text, successors, lambda state: any(bindings(goal, state) is not None for goal in goals), choose


@pytest.mark.parametrize("seeds", [range(start, start + 40) for start in range(0, 120, 40)], ids=str)
def test_random_rules(seeds, tmp_path, monkeypatch):
    for seed in seeds:
        monkeypatch.setattr("fewest.puzzles.psvn.abstraction.FIRST_SIZE", [4, 12, 100][seed // 3 % 3])
        text, successors, is_goal, choose = random_space(seed)
        (path := tmp_path / "random.psvn").write_text(text)
        every = list(map("".join, itertools.product(VALUES, repeat=SIZE)))
        found, solver = plain_costs.distances(every, successors, is_goal), fewest.Solver(path)
        plain_costs.check_solver(solver, found, successors, is_goal, choose.sample(every, 4), " ".join)
        estimates = solver.estimates(list(map(" ".join, every)))
        assert all(
            found[state] is None or estimate <= found[state]
            for state, estimate in zip(every, estimates, strict=True)
        )
        assert solver.census() == plain_costs.census(found)
        assert solver.distances(solver.generate(2, seed=seed)).min() >= 0


@pytest.mark.first_tier
@pytest.mark.parametrize("seeds", [range(start, start + 60) for start in range(200, 320, 60)], ids=str)
def test_random_state_spaces(seeds):
    for seed in seeds:
        _, successors, is_goal, choose = random_space(seed)
        start = "".join(choose.choices(VALUES, k=SIZE))
        found, solver = (
            plain_costs.distances([start], successors, is_goal),
            fewest.Solver(fewest.StateSpace(successors, is_goal)),
        )
        plain_costs.check_solver(
            solver, found, successors, is_goal, [start, *choose.choices(sorted(found), k=2)]
        )
        assert solver.census(start=start) == plain_costs.census(found)
        if found[start]:
            assert found[solver.generate(distance=found[start], start=start, seed=0)[0]] == found[start]
            listed = solver.solve(start, max_solutions=20).solutions
            assert {solver.check(start, moves).cost for moves in listed} == {found[start]}


def test_a_state_space_with_a_heuristic_and_limits():
    line = fewest.StateSpace(lambda n: [("one up", n + 1), ("one down", n - 1)], 50)
    assert fewest.solve(0, puzzle=line, heuristic=lambda n: abs(50 - n)).expanded == 50
    assert fewest.Solver(line).check(49, "one down one up one up").lost_ground == [
        fewest.LostGround(1, "one down", 2)
    ]
    assert fewest.solve(0.5, puzzle=line, time_limit=0.05).status == "unknown"
    for successors, words in [
        (lambda n: [("a", n, 0.5)], "Scale"),
        (lambda n: [n], "Yield a name"),
        (lambda n: 1 / n, "ZeroDivisionError"),
    ]:
        with pytest.raises(fewest.InputError, match=words):
            fewest.solve(0, puzzle=fewest.StateSpace(successors, 1))


def test_a_star_is_not_tested(tmp_path):
    (path := tmp_path / "star.psvn").write_text("2  2 3N\n1 *1 => *0 2 LABEL go\nGOAL 0 2")
    assert [fewest.solve(state, puzzle=path).moves for state in ("1 1", "1 3", "0 1")] == [
        ["go"],
        ["go"],
        None,
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("2\n2 2\n0 => 1 1\nGOAL 0 0", "Line 3: => comes after 1"),
        ("2\n2 2\n0 0 1 => 1 1\nGOAL 0 0", "Line 3: Expected =>"),
        ("2\n2 2\n0 5 => 1 1\nGOAL 0 0", "Line 3: 5 is no value"),
        ("2\n2 3\nX X => 1 1\nGOAL 0 0", "Line 3: 'X' stands for"),
        ("2\n2 colour", "Line 2: 'colour' is no domain"),
        ("1 2\n0 => 1 COST -2\nGOAL 0", "Line 2: .*from 0"),
        ("1 2\n0 => 1", "no GOAL"),
        ("", "ends where"),
        ("9 9 9 9 9 9 9 9 9 9\n- - - - - - - - - => A B C D E F G H I", "over 100,000 rules"),
    ],
)
def test_errors_name_the_line(text, words, tmp_path):
    (path := tmp_path / "bad.psvn").write_text(text)
    with pytest.raises(fewest.DefinitionError, match=words):
        fewest.Solver(path)


def test_a_board_in_disguise(tmp_path):
    def rule(blank, source):
        left, right = ["-"] * 6, ["-"] * 6
        left[blank], left[source], right[blank], right[source] = "b", "X", "X", "b"
        return f"{' '.join(left)} => {' '.join(right)} LABEL to{source}"

    pairs = [(0, 1), (1, 2), (3, 4), (4, 5), (0, 3), (1, 4), (2, 5)]
    rules = [rule(*pair[::way]) for pair in pairs for way in (1, -1)]
    (path := tmp_path / "board.psvn").write_text(
        "\n".join(["DOMAIN t 6 b 1 2 3 4 5", "6", "t " * 6, *rules, "GOAL b 1 2 3 4 5"])
    )
    solver = fewest.Solver(path)
    solution = solver.solve("1 4 2 3 5 b")
    assert (solution.moves, solution.cost, solution.heuristic[:8]) == (["to4", "to1", "to0"], 3, "additive")
    assert (solver.check("1 4 2 3 5 b", solution.moves).solves, solver.solve("b 1 1 3 4 5").status) == (
        True,
        "unsolvable",
    )


@pytest.mark.slow
def test_published_states(reference_data):
    lines = (reference_data / "psvn" / "instances.tsv").read_text().splitlines()[2:]
    for name, state, cost in (line.split("\t") for line in lines if "12d" not in line):
        assert fewest.solve(state, puzzle=reference_data / "psvn" / name).cost == int(cost)
