"""Rewrites each row of the `Name` tables in reference.md from its signature and docstring."""

import inspect
import re
from operator import attrgetter
from pathlib import Path

import seqsim

PAGE = Path(__file__).with_suffix(".md")
_TABLE = re.compile(r"(?<=^\| Name \| Meaning \|\n\|---\|---\|\n)(\|.*\n)+", re.MULTILINE)
_NAME = re.compile(r"^\| `([\w.]+)", re.MULTILINE)


def row(name: str) -> str:
    """That of a public name, such as `gain` or `Run.games`."""
    value, arguments = attrgetter(name)(seqsim), ""
    if callable(value):
        parameters = inspect.signature(value).parameters.values()
        bare = [it.replace(annotation=it.empty, default=it.empty) for it in parameters]
        arguments = str(inspect.Signature([it for it in bare if it.name != "self"]))
    return f"| `{name}{arguments}` | {' '.join((inspect.getdoc(value) or '').split())} |\n"


def made() -> str:
    """The page as it should be."""
    text = PAGE.read_text(encoding="utf-8")
    return _TABLE.sub(lambda table: "".join(map(row, _NAME.findall(table[0]))), text)


if __name__ == "__main__":
    PAGE.write_text(made(), encoding="utf-8")
