"""GitHub's Markdown, written so that plain text stays text."""

import re
from collections.abc import Iterable, Sequence

from seqsim.report.formats import printable

_MARKUP = re.compile(
    r"""[\\`*\[\]<>|$~&\#]
    | (?<![^\W_])_ | _(?![^\W_])  # Within a word an underscore is harmless.
    | :(?=//|[\w+-]+:) | (?<=www)\.  # Addresses would become links, and :smile: a picture.
    | ^[-+](?=[\s-]|$)""",
    re.VERBOSE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")


def text(plain: str) -> str:
    """One line that reads as it was given."""
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", printable(plain)))


def bullets(items: Iterable[str]) -> str:
    """A list."""
    return "\n".join(f"- {text(item)}" for item in items)


def table(headers: Sequence[str], rows: Iterable[Sequence[str]], left: Sequence[int]) -> str:
    """A table whose columns are flush right, but for the `left` ones."""
    alignments = [":--" if column in left else "--:" for column in range(len(headers))]
    lines = [map(text, headers), alignments, *(map(text, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def code(lines: str) -> str:
    """A block, behind a fence that is longer than any within it."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", lines))])
    return f"{fence}\n{lines.rstrip()}\n{fence}"
