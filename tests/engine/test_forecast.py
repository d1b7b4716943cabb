import plain
import pytest

import fewest
from fewest.engine.ida import forecast
from fewest.model.kernel import ROOT, Plan
from fewest.model.search_state import Pending, SearchState
from fewest.render.progress import ProgressBar


def test_a_forecast_is_revised_by_samples_of_what_is_left():
    state, sizes = SearchState(lower_bound=40, expanded=700, seconds=3.0), {40: 5000, 42: 60_000}
    told = forecast.Forecast(
        state, Plan(None, lambda _prefixes, bound: sizes[bound]), expected=2000, growth=6
    )
    assert (told.seconds_left, told.next_seconds) == (None, None)
    state.expanded, state.seconds, state.pending = 1200, 3.5, Pending([ROOT], 42)
    told.revise()
    assert (told.seconds_left, told.next_seconds) == (1.5, 12)
    state.expanded, state.seconds = 3700, 6.0
    assert told.seconds_left is None
    told.revise()
    assert (told.seconds_left, told.next_seconds) == (5, 60)


def test_the_events_of_a_board_foretell_the_nodes_of_its_iterations(monkeypatch):
    # Counting nodes in place of seconds keeps the machine's speed out of it.
    monkeypatch.setattr(forecast.Forecast, "_seconds", property(lambda self: self.spent))
    board, events = plain.scramble((4, 4), plain.goal_with_blank_at(16, 15), 400, 5), []
    solver = fewest.Solver(
        "4x4", heuristic="additive:1-2/3-4/5-6/7-8/9-10/11-12/13-15", threads=1, progress=events.append
    )
    monkeypatch.setattr("fewest.puzzles.tiles.additive.search.UNIT_NODES", 2000)
    length = solver.solve(board, all_solutions=True).length
    before, last = (
        [e for e in events if getattr(e, "lower_bound", 0) == each] for each in (length - 2, length)
    )
    nodes = 2000 * len(last)
    assert nodes > 50_000
    assert before[-1].next_seconds == pytest.approx(nodes, rel=0.5)
    assert last[len(last) // 2].seconds_left == pytest.approx(nodes / 2, rel=0.5)


def test_the_progress_line_shows_both_times():
    bar = ProgressBar()
    bar(fewest.Searching(100, 5_000_000, 1.0, 180.0, 104, 1e11))
    assert bar.line().endswith("about 3 min left at this bound; the next would take 3,171 years")
