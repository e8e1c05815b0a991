"""Fills the figures into the article's prose, and refuses prose that they do not support.

A sentence stands in `{% call given(checks) %}`, and only there may it quote a figure.
"""

from collections.abc import Callable, Mapping
from typing import Any

import jinja2

from reports.source.figure import Figure
from seqsim.report.formats import percent, points, share_cells
from seqsim.report.page import Fold, TextTable
from seqsim.report.render.files import as_block


class UnsupportedError(Exception):
    """The figures do not bear out some of the prose."""


class _Draft:
    """One filling-in of a template."""

    def __init__(self) -> None:
        self.faults: list[str] = []
        self.rows: dict[str, tuple[str, str, str]] = {}  # Quoted, and not yet tabled.
        self._is_checked = False

    def given(self, *checks: bool, caller: Callable[[], str]) -> str:
        self._is_checked = True
        sentence = caller()
        self._is_checked = False
        if not (checks and all(checks)):
            self.faults.append(f"No longer supported: {' '.join(sentence.split())}")
        return sentence

    def rate(self, figure: Figure) -> str:
        """'54%'."""
        self._quote(figure, *share_cells(figure.estimate))
        return percent(figure.value, int(not 0.01 < figure.value < 0.99))

    def in_hundred(self, figure: Figure) -> str:
        """'9.1', for a gain or a loss of 9.1 games in 100. The prose says which."""
        self._quote(figure, *points(figure.estimate))
        return f"{abs(100 * figure.value):.1f}"

    def _quote(self, figure: Figure, value: str, bounds: str) -> None:
        if not self._is_checked:
            self.faults.append(f"Quoted without a check: {figure.label}")
        self.rows[figure.label] = value, bounds, f"{figure.games:,}"

    def figures(self) -> str:
        """A folded table of all that was quoted since the last one."""
        rows = [(label, *cells) for label, cells in self.rows.items()]
        self.rows = {}
        table = TextTable(("What", "Measured", "95% interval", "Games"), rows)
        return as_block(Fold("These figures, with their intervals", [table]), {})


def fill_in(template: str, values: Mapping[str, Any]) -> str:
    """The article as Markdown. Raises UnsupportedError, naming every sentence at fault."""
    draft = _Draft()
    templates = jinja2.Environment(undefined=jinja2.StrictUndefined, keep_trailing_newline=True)
    templates.filters.update(rate=draft.rate, in_hundred=draft.in_hundred)
    text = templates.from_string(template).render(values, given=draft.given, figures=draft.figures)
    untabled = [f"Quoted without its interval: {label}" for label in draft.rows]
    if faults := draft.faults + untabled:
        raise UnsupportedError("\n".join(faults))
    return text
