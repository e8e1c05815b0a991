"""The style of table and heading that every command shares on the terminal."""

from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from seqsim.report.formats import printable


def new_table(*headers: str, left: Iterable[int] = (0,)) -> Table:
    """A table in the shared style. The `left` columns hold text and wrap; the rest are numbers."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    text_columns = set(left)
    for number, header in enumerate(headers):
        if number in text_columns:
            table.add_column(Text(printable(header)), overflow="fold")
        else:
            table.add_column(Text(printable(header)), justify="right", no_wrap=True)
    return table


def add_row(table: Table, *cells: str | Text) -> None:
    """Adds a row whose strings are shown as they are, never read as markup."""
    table.add_row(*(Text(printable(cell)) if isinstance(cell, str) else cell for cell in cells))


def heading(console: Console, title: str) -> None:
    """Starts a section."""
    console.print()
    console.print(Text(printable(title), style="bold"))
