"""Runs the examples: `console` and `pycon` blocks of the docs, and those of docstrings."""

import doctest
import importlib
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from command import needs_posix

import fewest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
SOURCES = [path for path in sorted(Path(fewest.__file__).parent.rglob("*.py")) if ">>>" in path.read_text()]


def shell(command, folder):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    result = subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name
)
@needs_posix
def test_commands(page, tmp_path):
    for command, wanted in re.findall(
        r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks(page, "console")), re.MULTILINE
    ):
        result = shell(command, tmp_path)
        assert doctest.OutputChecker().check_output(
            wanted.rstrip(), result.stdout.rstrip() + "\n" * wanted.endswith("\n...\n"), doctest.ELLIPSIS
        ), result.stdout


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "pycon") and page.name != "python.md"],
    ids=lambda page: page.name,
)
def test_python(page):
    assert doctest.testfile(str(page), module_relative=False).failed == 0


def test_the_reference_is_current():
    """Its examples are those of the docstrings, which run below."""
    writer = runpy.run_path(str(ROOT / "tools" / "write_reference.py"))
    assert writer["PAGE"].read_text() == writer["page"](), "Run: python tools/write_reference.py"


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.stem)
def test_docstrings(path):
    parts = path.relative_to(Path(fewest.__file__).parent.parent).with_suffix("").parts
    failed, attempted = doctest.testmod(importlib.import_module(".".join(parts)))
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists()
        assert not anchor or re.search(
            rf"^#+ {anchor.replace('-', '[ -]')}$", path.read_text(), re.IGNORECASE | re.MULTILINE
        )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("user", "command"), re.findall(r"(?m)^\| ([^|`]+) \| `(.*)` \|", PAGES[0].read_text())
)
@needs_posix
def test_the_first_example_for_each_user(user, command, tmp_path):
    wanted = {
        "Train a heuristic": r"labels\.npz has 1,000 rows",
        "Study search": r"(?s)manhattan.*linear-conflict.*additive",
        "Solve cubes": r"(?s)Optimal: \d moves.*Solution 2 of",
        "Slide for speed": r"Optimal: 20 moves",
        "Make a game": r"\A((\d+[ /\n]){16}){5}\Z",
        "Design a puzzle": r"Optimal: \d+ moves",
        "Teach or learn": r"(?s)Open: .*Closed: .*Optimal",
    }
    result = shell(command.replace("\\|", "|"), tmp_path)
    assert re.search(wanted[user], result.stdout or result.stderr)
