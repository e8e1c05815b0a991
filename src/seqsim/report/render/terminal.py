"""A page on the terminal, in the style of table and heading that every command shares."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TextIO

import rich.table
from rich import box
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.text import Text

from seqsim.report import page
from seqsim.report.formats import (
    MOST_ROOMY_COLUMNS,
    SHORT_NAME_WIDTH,
    printable,
    printable_line,
    short_names,
)

_STYLES: dict[page.Tone, str] = {"plain": "", "good": "cyan", "bad": "yellow", "faint": "dim"}
_GAP = 2
_WIDEST_SCORE = "50.0?"
_LABEL_WIDTH = 8  # So that one list of definitions lines up with the next.


def new_console(width: int | None, text: TextIO | None = None) -> Console:
    """Standard output, or plain `text`. Nothing that is printed on it is read as markup."""
    return Console(
        file=text,
        width=width,
        color_system="auto" if text is None else None,
        force_jupyter=False,
        markup=False,
        highlight=False,
        emoji=False,
    )


def print_page(console: Console, screen: page.Page, footer: str = "") -> None:
    """Prints all but the title and the charts. The findings come last, to stay on the screen."""
    if screen.subtitle:
        console.print(_text(screen.subtitle), soft_wrap=True)
    for section in [*screen.sections, page.Section(screen.lead_title, [page.Bullets(screen.lead)])]:
        parts = [part for block in section.blocks for part in _parts(block, console.width)]
        if parts and section.title:
            heading(console, section.title)
        elif parts:
            console.print()
        for previous, part in pairwise([None, *parts]):
            if isinstance(previous, rich.table.Table) and isinstance(part, rich.table.Table):
                console.print()
            console.print(part, soft_wrap=isinstance(part, Text) and part.no_wrap)
    if footer:
        console.print(f"\n{footer}", soft_wrap=True)


def new_table(*headers: str, left: Iterable[int] = (0,)) -> rich.table.Table:
    """A table in the shared style. The `left` columns hold text and wrap; the rest are numbers."""
    table = rich.table.Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0)
    )
    text_columns = set(left)
    for number, header in enumerate(headers):
        if number in text_columns:
            table.add_column(_text(header), overflow="fold")
        else:
            table.add_column(_text(header), justify="right", no_wrap=True)
    return table


def add_row(table: rich.table.Table, *cells: str | Text) -> None:
    """Adds a row whose strings are shown as they are, never read as markup."""
    table.add_row(*(_text(cell) if isinstance(cell, str) else cell for cell in cells))


def heading(console: Console, title: str) -> None:
    """Starts a section."""
    console.print()
    console.print(Text(printable(title), style="bold"))


def _text(plain: str, tone: page.Tone = "plain") -> Text:
    return Text(printable(plain), style=_STYLES[tone])


def _parts(block: page.Block, width: int) -> Iterable[RenderableType]:
    match block:
        case page.Paragraph(text):
            return [_text(text, "faint" if isinstance(block, page.Note) else "plain")]
        case page.Bullets(items):
            return map(_text, items)
        case page.Crosstable():
            return _fitted(block, width)
        case page.Definitions(_, rows):
            grid = rich.table.Table.grid(
                rich.table.Column(min_width=_LABEL_WIDTH), padding=(0, _GAP)
            )
            for label, term, meaning in rows:
                add_row(grid, label, Text.assemble(_text(term), ". ", _text(meaning, "faint")))
            return [grid]
        case page.Pairs():
            grid = rich.table.Table.grid(padding=(0, 0, 0, _GAP), pad_edge=True)
            for cells in _cells(block):
                add_row(grid, *cells)
            return [grid]
        case page.TextTable(headers, _, left):
            table = new_table(*headers, left=left)
            table.columns[0].no_wrap = len(left) > 1 and all(
                cell_len(row[0]) < SHORT_NAME_WIDTH for row in block.rows
            )
            for cells in _cells(block):
                add_row(table, *cells)
            return [table]
        case page.Code(text):
            return [Text(printable_line(line), no_wrap=True) for line in text.splitlines()]
        case page.Link(text, game):
            return [_text(f"Game {game}: {text}")]
        case page.Fold(_, blocks):
            return [part for inner in blocks for part in _parts(inner, width)]
        case page.Chart(sketch=lines):
            return [Text(printable_line(line), no_wrap=True) for line in lines]


def _cells(table: page.TextTable) -> Iterator[list[Text]]:
    for row, cells in enumerate(table.rows):
        yield [_text(cell, table.tones.get((row, at), "plain")) for at, cell in enumerate(cells)]


def _fitted(crosstable: page.Crosstable, width: int) -> Iterator[rich.table.Table]:
    """One table headed by names if that fits; else headed by numbers, in as many as it takes."""
    entrants, opponents = [row[0] for row in crosstable.rows], list(crosstable.headers[1:])
    labels, headers = short_names(entrants, SHORT_NAME_WIDTH), list(map(printable, opponents))
    needed = sum(max(cell_len(header), len(_WIDEST_SCORE)) + _GAP for header in headers)
    if entrants != opponents:
        headers = short_names(headers, SHORT_NAME_WIDTH)
    elif max(map(cell_len, labels)) + needed > width:
        headers = [str(place + 1) for place in range(len(headers))]
        labels = [f"{place:>2} {label}" for place, label in zip(headers, labels, strict=True)]
    widest = _WIDEST_SCORE if len(headers) <= MOST_ROOMY_COLUMNS else "50?"
    column_width = max(map(cell_len, [widest, *headers])) + _GAP
    room = width - max(map(cell_len, labels))
    at_once = len(headers) if needed <= room else max(room // column_width, 1)
    for start in range(0, len(headers), at_once):
        table = new_table("", *headers[start : start + at_once])
        for label, (_, *cells) in zip(labels, _cells(crosstable), strict=True):
            table.add_row(Text(label), *cells[start : start + at_once])
        yield table
