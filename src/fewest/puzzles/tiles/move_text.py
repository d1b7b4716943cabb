"""A board's moves as people write them: the tiles that slide, or directions with run lengths."""

import itertools
import re
from collections.abc import Callable

from fewest.model.arrays import END, Path, Position
from fewest.model.errors import OptionError, PositionError, excerpt
from fewest.model.moves import WrittenMoves
from fewest.model.option_names import option
from fewest.puzzles.sequences import without_comments
from fewest.puzzles.tiles.shape import DIRECTIONS, OFF_BOARD, Shape, neighbours, slide_of

MOST_MOVES = 20_000_000
_DIRECTION = re.compile(r"(up|left|right|down|[ulrd\u2191\u2190\u2192\u2193])([0-9]{0,5})")
_LETTERS = {
    letter: move for move, pair in enumerate(("u\u2191", "l\u2190", "r\u2192", "d\u2193")) for letter in pair
}


def read_moves(
    shape: Shape,
    position: Position,
    text: str,
    directions: str | None,
    solves: Callable[[Path], bool],
    multi_tile: list[list[int]] | None = None,
) -> WrittenMoves:
    """Where directions could be the tile's or the blank's, the reading that solves the board or gets further wins.

    `multi_tile` tells where each move of that metric takes the blank. Then steps in one direction are one move.
    """
    if directions not in (None, "tile", "blank"):
        raise OptionError(f"{option('directions')} is tile or blank, not {excerpt(directions)}.")
    unquoted = re.sub(r"(?<!\w)'(\w+)'", r"\1", without_comments(text).lower())
    words = re.findall(r'[^\s,;\[\]()"\ufeff]+', unquoted)
    if all(word.isascii() and word.isdigit() for word in words):
        return _by_tiles(shape, position, words, multi_tile)
    for word in words:
        if _DIRECTION.sub("", word):
            raise PositionError(
                f"{excerpt(word)} is not a move. Give the tiles that slide, as in 5 8, or directions, as in R2 D."
            )
    runs = [
        (_LETTERS[name[0]], int(count or 1)) for word in words for name, count in _DIRECTION.findall(word)
    ]
    if sum(count for _, count in runs) > MOST_MOVES:
        raise PositionError(f"That makes over {MOST_MOVES:,} moves. Give fewer.")
    letters = [move for move, count in runs for _ in range(count)]
    readings = [
        _by_directions(shape, position, letters, whose)
        for whose in ([directions] if directions else ["tile", "blank"])
    ]
    if multi_tile:
        readings = [_in_runs(shape, position.index(0), each, multi_tile) for each in readings]
    return max(
        readings,
        key=lambda each: (
            not each.illegal and solves(each.path),
            len(each.words),
        ),
    )


def read_scramble(shape: Shape, goal: Position, text: str) -> Path | None:
    """The path of directions in capitals, which name the way that each tile goes. None for any other text."""
    if not re.fullmatch(r"(?:\s*+[ULRD](?:[1-9][0-9]{0,4})?+)++\s*+", without_comments(text)):
        return None
    written = read_moves(shape, goal, text, "tile", lambda _: False)
    return None if written.illegal else written.path


_SINGLE: list[Path] = [(move,) for move in range(END)]


def _in_runs(shape: Shape, blank: int, steps: WrittenMoves, leads_to: list[list[int]]) -> WrittenMoves:
    words, paths = [], []
    for (letter, (move,)), run in itertools.groupby(zip(steps.words, steps.paths, strict=True)):
        count = len(list(run))
        source = blank + count * shape.offsets[move]
        words.append(letter + str(count) * (count > 1))
        paths.append(_SINGLE[leads_to[blank].index(source)])
        blank = source
    return steps._replace(words=words, paths=paths)


def _by_tiles(
    shape: Shape, position: Position, words: list[str], multi_tile: list[list[int]] | None
) -> WrittenMoves:
    beside, blank, paths = multi_tile or neighbours(shape).tolist(), position.index(0), list[Path]()
    board, near = list(map(str, position)), "in line with" if multi_tile else "beside"
    cell_of = {str(tile): cell for cell, tile in enumerate(position) if tile}
    for word in words:
        tile = word.lstrip("0")
        if cell_of.get(tile) not in beside[blank]:
            reason = f"is not {near} the blank" if tile in cell_of else "is not on the board"
            return WrittenMoves(words[: len(paths)], paths, word, f"Tile {word[:20]} {reason}.")
        paths.append(_SINGLE[beside[blank].index(cell_of[tile])])
        cells = slide_of(shape, blank, cell_of[tile])
        for cell in cells:
            board[cell] = board[cell + cells.step]
            cell_of[board[cell]] = cell
        blank = cells.stop
    return WrittenMoves(words, paths)


def _by_directions(shape: Shape, position: Position, letters: list[int], whose: str) -> WrittenMoves:
    beside, blank, paths = neighbours(shape).tolist(), position.index(0), list[Path]()
    words = ["ULRD"[letter] for letter in letters]
    reading = f"Directions are read as the {whose}'s (see {option('directions')})."
    for letter in letters:
        move = letter if whose == "blank" else 3 - letter
        blank = beside[blank][move]
        if blank == OFF_BOARD:
            reason = f"{'The blank cannot' if whose == 'blank' else 'No tile can'} go {DIRECTIONS[letter]}."
            return WrittenMoves(words[: len(paths)], paths, words[len(paths)], reason, reading)
        paths.append(_SINGLE[move])
    return WrittenMoves(words, paths, reading=reading)
