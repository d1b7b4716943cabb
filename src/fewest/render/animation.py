"""A solution as an SVG that plays itself, in any browser and without a script."""

import html
from collections.abc import Callable, Sequence

from fewest.model.arrays import Path, Position
from fewest.model.drawing import BACKGROUND, INK, SQUARE, Drawing, Patch
from fewest.model.errors import OptionError, printable
from fewest.model.puzzle import Puzzle
from fewest.model.rules import position_after

MOST_PATCH_FRAMES = 500_000
SIDE, GAP, CAPTION = 40, 3, 26
WIDEST = 720
STEP_SECONDS, PAUSE_STEPS, GLIDE = 0.6, 2, 0.5

Frames = Sequence[Patch | None]


def animate(puzzle: Puzzle, position: Position, path: Path) -> str:
    first = puzzle.notation.drawing(position)
    if len(first.patches) * len(path) > MOST_PATCH_FRAMES:
        raise OptionError(
            f"A picture of {len(path):,} moves on {puzzle.rules.name} would be too large. Leave it out."
        )
    frames, reached = [first], position
    for made, move in enumerate(path, 1):
        reached = position_after(puzzle.rules, reached, (move,))
        frames.append(puzzle.notation.drawing(reached, path[:made]))
    tracks: dict[str, list[Patch | None]] = {}
    for number, frame in enumerate(frames):
        for patch in frame.patches:
            tracks.setdefault(patch.key, [None] * len(frames))[number] = patch

    timeline, moves = _Timeline(len(frames)), puzzle.notation.spell(position, path)
    width, height = first.columns * SIDE + GAP, first.rows * SIDE + GAP
    captions = ["start", *(f"{number}/{len(moves)}: {move}" for number, move in enumerate(moves, 1))] * bool(
        moves
    )
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height + CAPTION * bool(moves)}" '
        f'width="{min(width * 3 // 2, WIDEST)}" font-family="sans-serif" text-anchor="middle" role="img">',
        f"<title>{escape(puzzle.rules.name)}: {escape(' '.join(moves))}</title>",
        f'<rect width="100%" height="100%" rx="6" fill="{BACKGROUND}"/>',
        *(_shape(track, timeline) for track in tracks.values()),
        *(
            f'<text x="{width / 2}" y="{height + CAPTION - 10}" font-size="13" fill="white" '
            f'opacity="{int(not number)}">'
            f"{escape(caption)}{timeline.show_only(number)}</text>"
            for number, caption in enumerate(captions)
        ),
    ]
    return "\n".join([*parts, "</svg>"])


def still(drawing: Drawing) -> str:
    """The elements of one frame, with a cell `SIDE` wide."""
    size = f'width="{drawing.columns * SIDE + GAP}" height="{drawing.rows * SIDE + GAP}"'
    shapes = (_shape([patch], _Timeline(1), largest_text=24) for patch in drawing.patches)
    return f'<rect {size} rx="6" fill="{BACKGROUND}"/>{"".join(shapes)}'


def escape(text: str) -> str:
    """XML has no way to hold most control characters."""
    return html.escape(printable(text))


class _Timeline:
    """Frame n starts n steps after a pause, and another pause ends the loop."""

    def __init__(self, frames: int) -> None:
        self._frames, self._steps = frames, frames + 2 * PAUSE_STEPS

    def switch(self, attribute: str, values: Sequence[str]) -> str:
        changes = [
            (frame, values[frame]) for frame in range(1, len(values)) if values[frame] != values[frame - 1]
        ]
        return self._element(f'animate attributeName="{attribute}" calcMode="discrete"', values[0], changes)

    def show_only(self, frame: int) -> str:
        changes = [(frame, "1")] * bool(frame) + [(frame + 1, "0")] * (frame + 1 < self._frames)
        return self._element(
            'animate attributeName="opacity" calcMode="discrete"', str(int(not frame)), changes
        )

    def glide(self, places: Sequence[str]) -> str:
        changes: list[tuple[float, str]] = []
        for frame in range(1, len(places)):
            if places[frame] != places[frame - 1]:
                changes += [(frame, places[frame - 1]), (frame + GLIDE, places[frame])]
        changes += [(self._steps - PAUSE_STEPS, places[-1])] * bool(changes)
        return self._element(
            'animateTransform attributeName="transform" type="translate"', places[0], changes
        )

    def _element(self, start: str, first: str, changes: Sequence[tuple[float, str]]) -> str:
        times = ";".join(f"{(frame + PAUSE_STEPS) / self._steps:.6g}" for frame, _ in changes)
        values = ";".join(value for _, value in changes)
        looping = f'dur="{self._steps * STEP_SECONDS:g}s" repeatCount="indefinite"'
        return f'<{start} keyTimes="0;{times}" values="{first};{values}" {looping}/>' if changes else ""


def _shape(track: Frames, timeline: _Timeline, largest_text: int = 18) -> str:
    first = next(filter(None, track))

    def over_time(value: Callable[[Patch], str]) -> list[str]:
        """A patch that is out of sight keeps what it last had."""
        values = [value(first)]
        for patch in track:
            values.append(value(patch) if patch else values[-1])
        return values[1:]

    places = over_time(lambda patch: f"{patch.column * SIDE + GAP} {patch.row * SIDE + GAP}")
    shown, side = [str(int(patch is not None)) for patch in track], SIDE - GAP
    width = max(x for x, _ in first.outline) - min(x for x, _ in first.outline)
    size = min(largest_text, int(54 * max(width, 1)) // max(len(first.text), 1))
    middle_x, middle_y = (SIDE * each - GAP / 2 for each in first.middle)
    place = f'x="{middle_x:.1f}" y="{middle_y + size / 3:.1f}"'
    text = f'<text {place} font-size="{size}" fill="{INK}">{escape(first.text)}</text>'
    corners = " ".join(f"{x * SIDE - GAP / 2:.1f},{y * SIDE - GAP / 2:.1f}" for x, y in first.outline)
    tag, form = (
        ("rect", f'width="{side}" height="{side}" rx="4"')
        if first.outline == SQUARE
        else ("polygon", f'points="{corners}" stroke="{BACKGROUND}" stroke-width="{GAP}"')
    )
    return (
        f'<g transform="translate({places[0]})" opacity="{shown[0]}">{timeline.glide(places)}'
        f'{timeline.switch("opacity", shown)}<{tag} {form} fill="{first.fill}">'
        f"{timeline.switch('fill', over_time(lambda patch: patch.fill))}</{tag}>{text * bool(first.text)}</g>"
    )
