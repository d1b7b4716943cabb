"""Writes docs/python.md from the docstrings of the public interface. A test checks that the page is current."""

import inspect
import re
from pathlib import Path

import fewest

PAGE = Path(__file__).parent.parent / "docs" / "python.md"
OPENING = """# Python reference

Everything on this page is public, and keeps working in later releases. Nothing else in the package is.
`python tools/write_reference.py` writes the page from the docstrings."""


def page() -> str:
    parts = [OPENING]
    for module in (fewest, fewest.search, fewest.routes):
        parts.append(f"## {module.__name__}")
        members = [getattr(module, name) for name in module.__all__]
        for member in sorted(members, key=_rank):
            parts += _entry(f"### {member.__name__}", member)
            for name, method in _methods(member):
                parts += _entry(f"#### {member.__name__}.{name}", method)
    return "\n\n".join(parts) + "\n"


def _rank(member) -> tuple[bool, bool]:
    """What a user calls comes first, then what comes back, and then what is raised."""
    is_raised = inspect.isclass(member) and issubclass(member, BaseException)
    return is_raised, "Args:" not in member.__doc__


def _methods(member):
    for owner in member.__mro__ if inspect.isclass(member) else ():
        for name, each in vars(owner).items() if owner.__module__.startswith("fewest") else ():
            if name[0] != "_" and inspect.isfunction(each) and owner is not fewest.Definition:
                yield name, each
            elif name[0] != "_" and isinstance(each, property) and owner is not fewest.Definition:
                yield name, each.fget


def _entry(heading: str, member) -> list[str]:
    text, parts = inspect.getdoc(member), [heading]
    if "Args:" in text:
        parameters = [each for each in inspect.signature(member).parameters.values() if each.name != "self"]
        bare = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
        parts.append(f"`{member.__name__}{bare}`")
    elif inspect.isclass(member) and issubclass(member, BaseException):
        parts.append(f"A kind of `{member.__base__.__name__}`.")
    return parts + [_as_markdown(paragraph) for paragraph in text.split("\n\n")]


def _as_markdown(paragraph: str) -> str:
    if paragraph.startswith(">>>"):
        return f"```pycon\n{paragraph}\n\n```"
    title, _, body = paragraph.partition(":\n")
    if title == "Returns":
        return "**Returns:** " + " ".join(body.split())
    if title in ("Args", "Attributes", "Raises"):
        items = (" ".join(item.split()).split(": ", 1) for item in re.split(r"\n(?=    \S)", body))
        lines = [f"- `{name}`: {meaning}" for name, meaning in items]
        return "\n".join([f"**{title.replace('Args', 'Arguments')}:**", "", *lines])
    return paragraph


if __name__ == "__main__":
    PAGE.write_text(page())
