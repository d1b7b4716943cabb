import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent.parent / "examples"
EXPECTED = {"bridge_crossing.py": "17 minutes", "chess_opening.py": "O-O"}
"""The example that learns is run, at a small size, with the tests of models."""


@pytest.mark.parametrize("path", [EXAMPLES / name for name in EXPECTED], ids=lambda path: path.name)
def test_each_example_runs(path, capsys):
    runpy.run_path(str(path))
    assert EXPECTED[path.name] in capsys.readouterr().out
