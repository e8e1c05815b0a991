"""A page as GitHub's Markdown, written so that plain text stays text."""

import html
import re
from collections.abc import Iterable, Mapping
from urllib.parse import quote

from seqsim.report.formats import printable
from seqsim.report.page import Block, Bullets, Chart, Code, Fold, Link, Page, Paragraph, Table
from seqsim.report.render.html import Picture

_MARKUP = re.compile(
    r"""[\\`*\[\]<>|$~&\#]
    | (?<![^\W_])_ | _(?![^\W_])  # Within a word an underscore is harmless.
    | :(?=//|[\w+-]+:) | (?<=www)\.  # Addresses would become links, and :smile: a picture.
    | ^[-+](?=[\s-]|$)""",
    re.VERBOSE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")


def as_markdown(page: Page, pictures: Mapping[str, Picture]) -> str:
    """The whole file, which links to its charts."""
    parts = [f"# {_text(page.title)}", _text(page.subtitle), _bullets(page.lead)]
    for section in page.sections:
        parts.append(section.title and f"## {_text(section.title)}")
        parts += [as_block(block, pictures) for block in section.blocks]
    return "\n\n".join(filter(None, parts)) + "\n"


def as_block(block: Block, pictures: Mapping[str, Picture]) -> str:
    """One block. `pictures` holds any charts in it, by their paths."""
    match block:
        case Paragraph(text):
            return _text(text)
        case Bullets(items):
            return _bullets(items)
        case Table(headers, rows, left):
            alignments = [":--" if column in left else "--:" for column in range(len(headers))]
            lines = [map(_text, headers), alignments, *(map(_text, row) for row in rows)]
            return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
        case Chart():
            words = f"{pictures[block.path].finding}. {block.description}"
            return f"![{_text(words)}]({quote(block.path)})"
        case Fold(title, blocks):
            opening = f"<details><summary>{html.escape(printable(title))}</summary>"
            return "\n\n".join([opening, *(as_block(it, pictures) for it in blocks), "</details>"])
        case Code(text):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            return f"{fence}\n{text.rstrip()}\n{fence}"
        case Link(text, target):
            return f"[{_text(text)}]({quote(target)})"


def _text(plain: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", printable(plain)))


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {_text(item)}" for item in items)
