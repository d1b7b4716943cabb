"""Answers and readings that lie around the search, where two features meet."""

import itertools
import json
import random
import xml.dom.minidom

import numpy as np
import plain_cube
import pytest
from command import run, run_json

import fewest
from fewest.puzzles.catalog import PuzzleChoice
from fewest.routes import Grid

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def plain_distance(definition, moves, scramble, deepest):
    """Breadth-first search on the stickers, in which any cube with faces of one colour is solved."""
    net, turns = (
        definition.net,
        [definition.product(f"({move}){times}") for move in moves for times in (1, 2, 3, 4)],
    )
    seen, level = set(), [definition.product(scramble)]
    for depth in range(deepest + 1):
        shown = (zip(net.stickers, net.faces_shown(state.tolist()), strict=True) for state in level)
        if any(len({(each.face, face) for each, face in pairs}) == len(net.faces) for pairs in shown):
            return depth
        children = {state[turn].tobytes(): state[turn] for state in level for turn in turns}
        level = [state for key, state in children.items() if key not in seen]
        seen.update(children)
    return None


@pytest.mark.parametrize(
    ("scramble", "moves", "length"), [("Rw Lw'", "Rw,Lw", 0), ("Rw", "Lw,U", 1), ("y", "L,U", 0)]
)
def test_an_even_cube_is_solved_however_it_is_held(scramble, moves, length):
    code, (row,) = run_json("solve", scramble, "--puzzle", "4x4x4", "--moves", moves, "--memory", "320MB")
    assert (code, row["status"], row["length"]) == (0, "optimal", length)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("name", "layers"),
    [
        ("2x2x2", "U R F"),
        ("4x4x4", "U D L B Rw Lw Uw Dw 2R 2L 3Rw"),
        ("5x5x5", "U L Rw 3Rw 3Lw M E"),
        ("6x6x6", "L D 3Rw 3Lw 3Dw"),
        ("7x7x7", "U M 4Rw 3Lw"),
        ("skewb", "R U L B"),
        ("pyraminx", "U L R B"),
        ("megaminx", "U F R R++ D++"),
    ],
)
def test_built_in_puzzles_under_random_moves_agree_with_plain_search(name, layers, seed):
    choose, definition = random.Random(seed), PuzzleChoice(name).definition
    moves = choose.sample(layers.split(), choose.choice([2, 2, 3]))
    solver = fewest.Solver(name, moves=moves, memory="305MB", time_limit=30)
    spins = [each for each in ("x", "y", "z") if each in definition.named]
    for _ in range(3):
        scramble = " ".join(
            choose.sample(spins, choose.randint(0, len(spins) > 0)) + choose.choices(moves, k=3)
        )
        solution = solver.solve(scramble)
        assert (solution.status, solution.length) == (
            "optimal",
            plain_distance(definition, moves, scramble, 3),
        )
        assert plain_distance(definition, [], " ".join([scramble, *solution.moves]), 0) == 0
        assert solver.check(scramble, solution.moves).solves


def test_positions_that_differ_only_in_how_they_are_held_count_once():
    solver = fewest.Solver("4x4x4", moves="Rw,Lw")
    assert solver.census() == [1, 3]
    assert solver.distances(solver.generate(3, distance=1, seed=0)).tolist() == [1] * 3
    with pytest.raises(fewest.OptionError, match="Only 3"):
        solver.generate(4, distance=1)


CROSSED = [
    *itertools.product(["3x3", "2x4"], [None, "snail", "first-row"], ["single-tile", "multi-tile"], [None]),
    *itertools.product(
        ["3x3x3"], [None, "cross", "eo:any"], ["half-turn"], ["U,R,F,D,L,B,M", "R,U", "M,U", "r,U,E"]
    ),
    *itertools.product(["3x3x3"], [None, "first-block"], ["quarter-turn", "slice-turn"], [None, "R,U,M,r"]),
    ("3x3x3", "R U", "half-turn", "R,U,M,S"),
    *itertools.product(["2x2x2", "pyraminx", "skewb"], [None], ["half-turn", "quarter-turn"], [None, "R,U"]),
    *itertools.product(["4x4x4"], [None, "Rw"], ["quarter-turn"], ["Rw,Lw,U", "Lw,U"]),
    ("2x2x2", "? ? ? ? 5 6 7 8", None, None),
    *itertools.product(
        ["pancake:6", "burnt-pancake:6", "topspin:6,4"], [None, "1 2 3 ? ? ?"], [None], [None]
    ),
]


@pytest.mark.parametrize(("puzzle", "goal", "metric", "moves"), CROSSED)
def test_a_walk_is_no_farther_than_it_is_long_and_an_optimal_move_gains_one(puzzle, goal, metric, moves):
    solver = fewest.Solver(puzzle, goal=goal, metric=metric, moves=moves, memory="360MB")
    lengths = np.arange(16) % 4
    rows = solver.random_walks(len(lengths), lengths, seed=0)
    distances, optimal = solver.distances(rows), solver.optimal_moves(rows)
    assert ((distances >= 0) & (distances <= lengths)).all()
    assert solver.distances(list(map(solver.format, rows))).tolist() == distances.tolist()
    walks, actions = np.nonzero(solver.children(rows)[1])
    after = solver.distances(solver.step(rows[walks], actions))
    assert ((after == distances[walks] - 1) == optimal[walks, actions]).all()
    assert (abs(after - distances[walks]) <= 1).all()
    assert (optimal.any(axis=1) == (distances > 0)).all()


def test_slices_carry_the_centres_of_a_scramble_and_rotations_do_not():
    solver = fewest.Solver("3x3x3", goal="cross", moves="U,R,F,D,L,B,M")
    assert solver.check("M", "M'").solves
    assert solver.distances(["M", "x", "z2 U M2", "Uw"]).tolist() == [1, 0, 1, 1]


@pytest.mark.parametrize(
    ("puzzle", "goal", "nearest"),
    [
        ("3x3x3", "drr", "dr"),
        ("3x3x3", "zbll", "oll"),
        ("3x3x3", "fr", "dr"),
        ("3x3x3", "ll", "oll"),
        ("3x3x3", "f3l", "f2l"),
        ("3x3x3", "r", "dr"),
        ("4x4x4", "ll", "solved"),
        ("pyraminx", "ub", "solved"),
        ("3x3", "snial", "snail"),
    ],
)
def test_a_word_of_small_letters_is_a_name(puzzle, goal, nearest):
    with pytest.raises(
        fewest.OptionError, match=f"Unknown goal '{goal}'. (Nearest to it:|Choose from) {nearest}"
    ):
        fewest.Solver(puzzle, goal=goal)


def test_such_a_word_may_be_a_state_or_a_move():
    beads = fewest.define("abc", {"turn": [1, 2, 0]})
    assert [fewest.solve("abc", puzzle=beads, goal=goal).length for goal in ("abc", "bca", "turn")] == [
        0,
        1,
        1,
    ]
    assert fewest.solve("R", goal=plain_cube.SOLVED.lower()).length == 1


@pytest.mark.parametrize("seed", range(5))
def test_a_pyraminx_is_solved_with_its_tips(seed):
    choose, solver = random.Random(seed), fewest.Solver("pyraminx")
    scramble = " ".join(choose.choice("ULRBulrb") + choose.choice(["", "'"]) for _ in range(12))
    solution, puzzle = solver.solve(scramble), PuzzleChoice("pyraminx").named()
    turns = (scramble + " " + " ".join(solution.moves)).split()
    assert all(sum(1 + ("'" in each) for each in turns if each[0] == tip) % 3 == 0 for tip in "ulrb")
    assert (
        solution.length
        == solver.distances([scramble])[0]
        == sum(move[0].isupper() for move in solution.moves)
    )
    assert solver.check(scramble, solution.moves).solves
    assert solver.check(scramble, [*solution.moves, "b"]).message == "The tips are left turned. Add b'."
    faces = {face.fill: face.name for face in puzzle.rules.definition.net.faces}
    stickers = "".join(
        faces[each.fill] for each in puzzle.notation.drawing(puzzle.notation.parse(scramble)).patches
    )
    assert solver.solve(stickers).moves == solver.solve(solution.position).moves == solution.moves


def test_a_tip_turns_as_its_corner_does():
    notation = PuzzleChoice("pyraminx").named().notation
    for tip in "ulrb":
        solved, alone, both = (
            [each.fill for each in notation.drawing(notation.parse(text)).patches]
            for text in ("U U'", tip, tip.upper())
        )
        changed = [at for at, fill in enumerate(alone) if fill != solved[at]]
        assert (len(changed), [alone[at] for at in changed]) == (3, [both[at] for at in changed])
    assert "Moves: (u') (l')" in run("solve", "u l", "--puzzle", "pyraminx").stdout
    assert fewest.solve("U", puzzle="pyraminx", goal="U u").moves == ["u"]


@pytest.mark.parametrize("seed", range(12))
def test_wildcards_agree_with_plain_search(seed, tmp_path):
    choose = random.Random(seed)
    moves = {"a": [1, 2, 3, 0, 4, 5, 6], "b": [0, 1, 2, 4, 5, 6, 3] if seed % 3 else [0, 1, 2, 3, 5, 6, 4]}
    goal, wildcards = choose.choices("ABCDE", k=7), choose.randint(1, 4)
    turns = [*moves.values(), *map(np.argsort, moves.values())]
    starts, wanted = [tuple(choose.sample(goal, 7)) for _ in range(4)], []
    for start in starts:
        depths = {start: 0}
        for state in (waiting := [start]):
            for child in (tuple(state[at] for at in turn) for turn in turns):
                waiting += [child] * (child not in depths)
                depths.setdefault(child, depths[state] + 1)
        near = [depth for state, depth in depths.items() if sum(map(str.__ne__, state, goal)) <= wildcards]
        wanted.append(("optimal", min(near)) if near else ("unsolvable", None))
    (tmp_path / "info.csv").write_text(f'puzzle_type,allowed_moves\nrings,"{moves}"\n')
    rows = (f"rings,{';'.join(goal)},{';'.join(start)},{wildcards}\n" for start in starts)
    (tmp_path / "in.csv").write_text(
        "puzzle_type,solution_state,initial_state,num_wildcards\n" + "".join(rows)
    )
    command = ["solve", "--puzzle", tmp_path / "info.csv", "--file"]
    with pytest.MonkeyPatch.context() as patches:
        patches.setattr("warnings.warn", lambda *_, **__: None)
        run_json(*command, tmp_path / "in.csv", "--output", tmp_path / "out.csv")
        assert [
            (row["status"], row["length"])
            for row in run_json(*command[:1], "--file", tmp_path / "out.csv")[1]
        ] == wanted


def test_moves_that_can_be_blocked_are_refused_without_bad_advice(tmp_path):
    wedges = {"orbitName": "WEDGES", "numPieces": 24, "numOrientations": 1}
    slash = {"WEDGES": {"permutation": [*reversed(range(24))], "orientationDelta": [0] * 24}}
    square = {
        "orbits": [wedges],
        "defaultPattern": {"WEDGES": {"pieces": [*range(24)]}},
        "moves": {"_SLASH_": slash},
    }
    (tmp_path / "puzzle").write_text(json.dumps(square))
    with pytest.raises(fewest.DefinitionError, match="square-1") as caught:
        fewest.Solver(tmp_path / "puzzle")
    assert "remove" not in str(caught.value).lower()


@pytest.mark.parametrize(
    ("position", "goal", "length"),
    [
        ("0 1 2 3", "? 1 2 3", 0),
        ("1 2 3 4", "? 1 2 3", 2),
        ("0 1 2 3", "? 2 3 4", 0),
        ("0 1 2 3", "0 1 ? ?", 0),
        ("1 2 3 4", "0 1 ? ?", 0),
        ("1 2 3 4", "3 2 1 0", 1),
    ],
)
def test_a_position_and_its_goal_are_counted_alike(position, goal, length):
    solution = fewest.solve(position, puzzle="pancake:4", goal=goal)
    assert solution.length == fewest.solve(solution.position, puzzle="pancake:4", goal=goal).length == length


def test_a_list_that_could_be_pieces_or_a_row_is_not_guessed():
    solver = fewest.Solver("pancake:4", goal=[None, 1, 2, 3])
    with pytest.raises(fewest.PositionError, match="as text"):
        solver.solve([0, 1, 2, 3])
    assert solver.solve(solver.goal).length == 0


@pytest.mark.slow
@pytest.mark.parametrize(("moves", "goal"), [("R,U", None), ("M,U", None), ("U,R2,F2", None), ("R,U", "f2l")])
def test_a_scramble_keeps_to_the_moves(moves, goal):
    solver = fewest.Solver("3x3x3", moves=moves, goal=goal)
    for row in [*solver.generate(2, seed=0), solver.goal]:
        scramble = solver.format(row, scramble=True)
        assert all(move in moves.split(",") or move[0] in moves.split(",") for move in scramble.split())
        assert solver.format(scramble) == solver.format(row)


@pytest.mark.parametrize("weight", [1.01, 1.5, 3])
def test_weighted_astar_reports_the_bound_that_it_has_proven(weight):
    solution = fewest.solve("8 6 7/2 5 4/3 0 1", algorithm=f"weighted-astar:{weight}", heuristic="manhattan")
    assert solution.length / weight <= solution.lower_bound <= 31
    assert (solution.status == "optimal") == (weight == 1.01)


def test_score_says_what_it_leaves_out():
    boards = [
        "1 2 3 4/5 6 7 8/9 10 11 12/13 14 0 15",
        "2 1 3 4/5 6 7 8/9 10 11 12/13 14 15 0",
        "0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1",
    ]
    with pytest.warns(UserWarning, match="1 of the 3 .* 1 with no solution.* 1 with no proven distance"):
        score = fewest.Solver("4x4", heuristic="manhattan").score("misplaced", boards, time_limit=0.2)
    assert (score.positions, score.unsolvable, score.cut_short, "Left out" in str(score)) == (1, 1, 1, True)


@pytest.mark.parametrize("algorithm", ["astar", "idastar", "beam:5"])
@pytest.mark.parametrize("heuristic", [lambda board: board[99], lambda _: "far"])
def test_a_fault_in_a_users_heuristic_shows_the_position_as_it_was_given(heuristic, algorithm):
    with pytest.raises(fewest.InputError, match=r"\(1, 2, 0, 3\)"):
        fewest.solve("1 2/0 3", algorithm=algorithm, heuristic=heuristic)
    with pytest.raises(fewest.InputError, match=r"\(1, 2, 0, 3\)"):
        fewest.Solver("2x2").score(heuristic, ["1 2/0 3"])


def test_no_step_joins_water_and_ground():
    lake = Grid(["WW.", "W..", "..."])
    assert [lake.route(*ends).cost for ends in (((0, 0), (2, 2)), ((2, 2), (0, 0)), ((0, 1), (1, 0)))] == [
        None,
        None,
        2,
    ]


def test_control_characters_reach_no_picture_and_no_table(tmp_path):
    (tmp_path / "in").write_text("id,board\na\x1b[2J\x07,1 2/0 3\nb,1 \x1b2\x08\n")
    for _ in range(2):
        assert run_json("solve", "--file", tmp_path / "in", "--output", tmp_path / "out.csv")[0] == 2
    assert (tmp_path / "out.csv").read_text().replace("\n", "").isprintable()
    picture = fewest.solve("2 1", puzzle=fewest.define([1, 2], {"a": [1, 0]}, name="<\x1b>")).to_svg()
    assert "\\x1b" in xml.dom.minidom.parseString(picture).getElementsByTagName("title")[0].firstChild.data
