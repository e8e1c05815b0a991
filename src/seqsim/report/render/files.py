"""Writes a page as HTML that needs nothing outside itself, and as Markdown with its charts."""

import html
import re
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, get_args
from urllib.parse import quote

import jinja2
from rich.cells import cell_len

from seqsim.errors import InputError, RunError
from seqsim.files import write_whole
from seqsim.report.formats import percent, printable, printable_line, shareable, without_folders
from seqsim.report.page import (
    INTERVAL,
    Block,
    Bullets,
    Chart,
    Code,
    Crosstable,
    Fold,
    Link,
    Note,
    Page,
    Paragraph,
    TextTable,
)
from seqsim.rules.cards import PLAYING_CARDS, card_face, column_name

_MARKUP = re.compile(
    r"""[\\`*\[\]<>|$~&\#]
    | (?<![^\W_])_ | _(?![^\W_])  # Within a word an underscore is harmless.
    | :(?=//|[\w+-]+:) | (?<=www)\.  # Addresses would become links, and :smile: a picture.
    | ^[-+](?=[\s-]|$)""",
    re.VERBOSE,
)
_DEEPEST_SHADE = 0.6
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")


class Picture(NamedTuple):
    """A chart once it is drawn."""

    png: bytes
    inches_wide: float
    is_wide: bool  # Whether a phone has to scroll it.
    finding: str  # Its title.


def draw_pictures(page: Page) -> dict[str, Picture]:
    """A page's charts, by their paths."""
    pictures = {chart.path: _picture(chart) for chart in page.charts}
    if len(pictures) < len(page.charts):
        raise ValueError(f"Two charts share a name: {[chart.name for chart in page.charts]}")
    return pictures


def as_html(page: Page, pictures: Mapping[str, Picture]) -> str:
    """The whole file. `pictures` holds the page's charts, by their paths."""
    return render(
        "page.html.jinja", page=page, title=page.title, games=page.games, pictures=pictures
    )


def as_fragment(page: Page, footer: str = "") -> str:
    """One element for a notebook, whose styles reach nothing outside it."""
    return render("notebook.html.jinja", page=page, pictures=draw_pictures(page), footer=footer)


def _picture(chart: Chart) -> Picture:
    from seqsim.report.charts.style import WIDTH, as_png  # Only charts need matplotlib.

    figure = chart.draw()
    width = figure.get_figwidth()
    return Picture(as_png(figure), width, width > WIDTH, str(figure.get_label()))


@cache
def templates() -> jinja2.Environment:
    """The templates, which escape all that they are given."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("seqsim.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        printable=printable,
        shareable=shareable,
        without_folders=without_folders,
        anchor=_anchor,
        base64=b64encode,
        html_rows=_html_rows,
        printable_line=printable_line,
        percent=percent,
        column_name=column_name,
        letters=cell_len,
        suit={card_face(card): card[-1] for card in PLAYING_CARDS}.get,
        kind=lambda look: type(look).__name__,
    )
    environment.tests.update(instance=isinstance)
    environment.globals.update({it.__name__: it for it in (*get_args(Block), Note, Crosstable)})
    return environment


def render(template: str, **values: object) -> str:
    """One of the templates, filled in."""
    return templates().get_template(template).render(values)


class _Cell(NamedTuple):
    text: str
    below: str
    attributes: dict[str, str | None]


def _html_rows(table: TextTable) -> list[list[_Cell]]:
    """The headers and the rows. An interval goes under its figure, to leave a phone room."""
    headers, details = [*table.headers, ""], table.details if isinstance(table, Crosstable) else {}
    is_interval = [header == INTERVAL and not details for header in headers]

    def cell(number: int, row: Sequence[str], column: int) -> _Cell:
        below, lead = details.get((number, column), ("", 0))
        below = row[column + 1] if is_interval[column + 1] else below
        classes = {
            "text": column in table.left,
            "name": column == min(table.left, default=None),
            "above" if lead > 0 else "below": lead,
        }
        shade = f"--shade: {_DEEPEST_SHADE * abs(lead) ** 0.5:.0%}" if lead else None
        names = " ".join(filter(classes.get, classes)) or None
        return _Cell(row[column], below, {"class": names, "style": shade})

    return [
        [cell(number, row, column) for column in range(len(row)) if not is_interval[column]]
        for number, row in enumerate([table.headers, *table.rows], -1)
    ]


def _anchor(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))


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
        case TextTable(headers, rows, left):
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
        case Link(text):
            return f"[{_text(text)}](report.html#{block.address})"


def _text(plain: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", shareable(plain)))


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {_text(item)}" for item in items)


def write_page(page: Page, folder: Path, stem: str = "report", html: bool = True) -> Path:
    """Writes a page's files, and returns the HTML one, or the Markdown if that is all."""
    pictures = draw_pictures(page)
    files = {path: picture.png for path, picture in pictures.items()}
    files[f"{stem}.md"] = as_markdown(page, pictures).encode()
    if html:
        files[f"{stem}.html"] = as_html(page, pictures).encode()
    for name, content in files.items():
        write_file(folder / name, content)
    return folder / f"{stem}.{'html' if html else 'md'}"


def write_file(path: Path, content: bytes) -> None:
    """One of a report's files."""
    try:
        write_whole(path, content)
    except OSError as error:
        is_input = isinstance(error, PermissionError | IsADirectoryError | FileExistsError)
        raise (InputError if is_input else RunError)(
            f"{path} cannot be written: {error.strerror}. "
            "Put that right, or work on a copy of the folder."
        ) from None
