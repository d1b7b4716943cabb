"""The tree of a traced search, as a textbook draws it."""

import json
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from fewest.model.arrays import Position
from fewest.model.drawing import INK, Drawing
from fewest.model.errors import OptionError, printable
from fewest.model.puzzle import Notation
from fewest.render.animation import GAP, SIDE, escape, still
from fewest.search.tracer import MOST_KEPT, Node, Tracer

MOST_PATCHES = 100_000
CELL, LEAST_WIDTH, WIDEST, PAD, LINE, ACROSS, DOWN = 20, 84, 168, 5, 15, 10, 38


class Look(NamedTuple):
    fill: str
    stroke: str
    is_dashed: bool = False


LOOKS = {
    "solution": Look("#ffe9a8", "#c2410c"),
    "closed": Look("#dde3ec", "#475569"),
    "open": Look("#ffffff", "#2a6fb0", is_dashed=True),
    "cut off": Look("#ffffff", "#b91c1c", is_dashed=True),
    "replaced": Look("#f1f1f1", "#aaaaaa", is_dashed=True),
}


class TreePicture:
    """It shows the search as it stood when the last of the kept nodes was made."""

    def __init__(
        self,
        tracer: Tracer,
        place: Callable[[Node], tuple[Position, str | None]],
        notation: Notation,
        method: str,
    ) -> None:
        self._nodes, self._place, self._notation = tracer.kept, place, notation
        is_whole = tracer.made <= MOST_KEPT
        self._rows = tracer.rows if is_whole else tracer.rows_kept
        self._title = method + f". The search is larger: these are its first {MOST_KEPT} nodes" * (
            not is_whole
        )
        self._solution: set[Node] = set()
        node = next((each for each in self._nodes if each.fate == "goal" and is_whole), None)
        while node:
            self._solution.add(node)
            node = node.parent

    def to_dot(self) -> str:
        lines = [f"label={_quoted(self._title)}; labelloc=t", 'node [shape=box, fontname="monospace"]']
        for number, node in enumerate(self._nodes):
            (position, move), look = self._place(node), LOOKS[self._kind(node)]
            label = [*self._heading(node), *self._notation.format(position).split("/"), _values(node)]
            width = f"penwidth={3 if node in self._solution else 1}"
            lines.append(
                f'n{number} [label={_quoted(*label)}, style="filled{",dashed" * look.is_dashed}", '
                f'fillcolor="{look.fill}", color="{look.stroke}", {width}]'
            )
            if node.parent:
                lines.append(
                    f"n{self._nodes.index(node.parent)} -> n{number} [label={_quoted(move or '')}, {width}]"
                )
        return "digraph search {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"

    def to_svg(self) -> str:
        first = self._notation.drawing(self._place(self._nodes[0])[0])
        if len(first.patches) * len(self._nodes) > MOST_PATCHES:
            raise OptionError("A tree of this puzzle would be too large to draw. Write it as a .dot file.")
        drawings = {node: self._notation.drawing(self._place(node)[0]) for node in self._nodes}
        columns = max(each.columns for each in drawings.values())
        rows = max(each.rows for each in drawings.values())
        cell = min(CELL, WIDEST / columns)
        size = (max(cell * columns, LEAST_WIDTH) + 2 * PAD, cell * rows + 2 * LINE + PAD)
        parts = [f'<text x="10" y="22" text-anchor="start" font-size="15">{escape(self._title)}</text>']
        top, right = 64.0, 560.0
        parts += self._key()
        for iteration, nodes in groupby(self._nodes, lambda node: node.iteration):
            if iteration:
                parts.append(
                    f'<text x="10" y="{top + 12}" text-anchor="start" font-size="14">Bound {iteration.bound:g}</text>'
                )
                top += 22
            places = {
                node: (ACROSS + column * (size[0] + ACROSS), top + depth * (size[1] + DOWN))
                for node, (column, depth) in _lay_out(list(nodes)).items()
            }
            parts += [
                self._edge(node, places, size)
                for node in sorted(places, key=self._solution.__contains__)
                if node.parent
            ]
            parts += [self._box(node, drawings[node], places[node], size, cell) for node in places]
            right = max(right, *(x + size[0] + ACROSS for x, _ in places.values()))
            top = max(y for _, y in places.values()) + size[1] + ACROSS
        opening = (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {right:.0f} {top:.0f}" width="{right:.0f}" '
            f'font-family="sans-serif" font-size="11" text-anchor="middle" fill="{INK}" role="img">'
            f'<title>{escape(self._title)}</title><rect width="100%" height="100%" fill="white"/>'
        )
        return "\n".join([opening, *parts, "</svg>"])

    def _kind(self, node: Node) -> str:
        if node in self._solution:
            return "solution"
        return node.fate if node.number is None else "closed" if node.number < self._rows else "open"

    def _heading(self, node: Node) -> list[str]:
        return [f"#{node.number}"] if self._kind(node) in ("solution", "closed") else [self._kind(node)]

    def _key(self) -> Iterator[str]:
        shown = set(map(self._kind, self._nodes))
        for number, kind in enumerate(each for each in LOOKS if each in shown):
            yield _frame(10 + 100 * number, 34, 22, 14, kind)
            yield f'<text x="{38 + 100 * number}" y="45" text-anchor="start">{kind}</text>'

    def _edge(self, node: Node, places: dict[Node, tuple[float, float]], size: tuple[float, float]) -> str:
        assert node.parent
        (x1, y1), (x2, y2), half = places[node.parent], places[node], size[0] / 2
        look = (
            f'stroke="{LOOKS["solution"].stroke}" stroke-width="3"'
            if node in self._solution
            else 'stroke="#94a3b8"'
        )
        return (
            f'<path d="M{x1 + half:.1f} {y1 + size[1]:.1f}v10H{x2 + half:.1f}V{y2:.1f}" fill="none" {look}/>'
            f'<text x="{x2 + half + 5:.1f}" y="{y2 - 9:.1f}" text-anchor="start">'
            f"{escape(self._place(node)[1] or '')}</text>"
        )

    def _box(
        self, node: Node, drawing: Drawing, at: tuple[float, float], size: tuple[float, float], cell: float
    ) -> str:
        left = (size[0] - cell * (drawing.columns + GAP / SIDE)) / 2
        return (
            f'<g transform="translate({at[0]:.1f} {at[1]:.1f})">{_frame(0, 0, *size, self._kind(node))}'
            f'<text x="{size[0] / 2:.1f}" y="{LINE - 3}" font-weight="bold">{self._heading(node)[0]}</text>'
            f'<g transform="translate({left:.1f} {LINE}) scale({cell / SIDE:.4f})">{still(drawing)}</g>'
            f'<text x="{size[0] / 2:.1f}" y="{size[1] - PAD:.1f}" font-size="10">{_values(node)}</text></g>'
        )


def _lay_out(nodes: list[Node]) -> dict[Node, tuple[float, int]]:
    """Each node's column and depth. A subtree stands as near to its elder siblings as their outlines allow."""
    children: dict[Node | None, list[Node]] = {}
    for node in nodes:
        children.setdefault(node.parent, []).append(node)

    def below(parent: Node | None) -> dict[Node, tuple[float, int]]:
        placed: dict[Node, tuple[float, int]] = {}
        for child in children.get(parent, []):
            ends = {depth: column for column, depth in sorted(placed.values())}
            own = {child: (0.0, 0)} | {
                node: (column, depth + 1) for node, (column, depth) in below(child).items()
            }
            shift = max(
                (ends[depth] + 1 - column for column, depth in own.values() if depth in ends), default=0
            )
            placed |= {node: (column + shift, depth) for node, (column, depth) in own.items()}
        middle = max((column for column, depth in placed.values() if not depth), default=0) / 2
        return {node: (column - middle, depth) for node, (column, depth) in placed.items()}

    places = below(None)
    left = min(column for column, _ in places.values())
    return {node: (column - left, depth) for node, (column, depth) in places.items()}


def _frame(x: float, y: float, width: float, height: float, kind: str) -> str:
    look = LOOKS[kind]
    return (
        f'<rect x="{x}" y="{y}" width="{width:.1f}" height="{height:.1f}" rx="5" fill="{look.fill}" '
        f'stroke="{look.stroke}" stroke-width="{2.5 if kind == "solution" else 1.2}" '
        f'stroke-dasharray="{"4 3" if look.is_dashed else "none"}"/>'
    )


def _values(node: Node) -> str:
    return f"g={node.g:.4g} h={node.h:.4g} f={node.f:.4g}"


def _quoted(*lines: str) -> str:
    return json.dumps("\n".join(map(printable, lines)), ensure_ascii=False)
