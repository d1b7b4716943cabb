"""Draws the tables of `compare`."""

import itertools
from collections.abc import Sequence
from typing import Any

from fewest.model.errors import printable
from fewest.model.solution import Status
from fewest.render.plots import new_figure, save_figure


def _label(row: dict[str, Any]) -> str:
    return printable(", ".join(filter(None, [row["algorithm"], row["heuristic"]])))


def plot_by_distance(rows: Sequence[dict[str, Any]], path: str) -> None:
    figure, measure = new_figure(11, 4.5), "cost" if "cost" in rows[0] else "length"
    nodes, branching = figure.subplots(1, 2)
    for label, group in itertools.groupby(rows, _label):
        own = [row for row in group if row[measure] and row["solved"] == row["positions"]]
        lengths = [row[measure] for row in own]
        for axes, name in ((nodes, "generated"), (branching, "branching_factor")):
            axes.plot(lengths, [row[name] for row in own], "o-", label=label)
    nodes.set(ylabel="Mean nodes generated", yscale="log")
    branching.set(ylabel="Effective branching factor")
    for axes in (nodes, branching):
        axes.set(xlabel=f"The optimal {measure}")
        axes.xaxis.get_major_locator().set_params(integer=True)
        axes.spines[["top", "right"]].set_visible(False)
    nodes.legend(frameon=False)
    save_figure(figure, path)


def plot_histograms(rows: Sequence[dict[str, Any]], path: str) -> None:
    figure = new_figure(8, 4.5)
    axes = figure.subplots()
    for name, own in itertools.groupby(rows, lambda row: row["heuristic"]):
        axes.plot(*zip(*((row["estimate"], row["share"]) for row in own), strict=True), "o-", label=name)
    axes.set(xlabel="Estimate", ylabel="Share of the positions", ylim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    save_figure(figure, path)


def plot_comparisons(rows: Sequence[dict[str, Any]], path: str) -> None:
    from matplotlib.patches import Patch

    looks = {
        Status.OPTIMAL: ("#2a6fb0", "proven shortest"),
        Status.BOUNDED: ("#e69f00", "not proven"),
        Status.UNSOLVABLE: ("#555555", "one has no solution"),
        Status.UNKNOWN: ("#aaaaaa", "stopped at a limit"),
    }
    panels: dict[str, tuple[list[float | None], bool]] = {
        "Cost" if "cost" in rows[0] else "Moves": ([row.get("cost") or row["length"] for row in rows], False),
        "Nodes generated": ([row["generated"] for row in rows], True),
        "Seconds": ([row["seconds"] for row in rows], True),
        "Mean heuristic value": ([row["mean_heuristic"] for row in rows], False),
    }
    figure = new_figure(13, 1.5 + 0.35 * len(rows))
    axes_row = figure.subplots(1, len(panels), sharey=True)
    for axes, (title, (values, logarithmic)) in zip(axes_row, panels.items(), strict=True):
        colours = [looks[Status(row["status"])][0] for row in rows]
        bars = axes.barh(
            range(len(rows)), [value or 0 for value in values], color=colours, log=logarithmic and any(values)
        )
        labels = [
            "" if each is None else f"{each:,}" if isinstance(each, int) else f"{each:.3g}" for each in values
        ]
        axes.bar_label(bars, labels, padding=3, fontsize=8)
        axes.margins(x=0.3)
        axes.set_title(title)
        axes.spines[["top", "right"]].set_visible(False)
    axes_row[0].set_yticks(range(len(rows)), [_label(row) for row in rows], parse_math=False)
    axes_row[0].invert_yaxis()
    keys = [Patch(color=colour, label=label) for colour, label in looks.values()]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys), frameon=False)
    save_figure(figure, path)


PLOTS = {"method": plot_comparisons, "distance": plot_by_distance, "histogram": plot_histograms}
