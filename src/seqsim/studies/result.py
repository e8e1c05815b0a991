"""What every result offers: its JSON, its charts, its text and a display in a notebook."""

import io
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from seqsim.report.page import Chart, Page

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.console import Console

TEXT_WIDTH = 80


class Result(ABC):
    """A subclass gives `summary`, `_page` and `_brief`, and adds its tables as frames."""

    @abstractmethod
    def summary(self) -> dict[str, Any]:
        """The object that the command prints with `--json`."""

    def charts(self) -> dict[str, "Figure"]:
        """Each chart by name, newly drawn as a matplotlib figure."""
        return {chart.name: chart.draw() for chart in self._charts()}

    @abstractmethod
    def _page(self) -> Page:
        """What a notebook shows."""

    def _brief(self) -> str:
        """The few words that follow the class's name in `repr`."""
        return self._page().title

    def _screen(self) -> Page:
        """What the terminal shows."""
        return self._page()

    def _footer(self) -> str:
        """Where to find more, if anywhere."""
        return ""

    def _charts(self) -> Sequence[Chart]:
        return self._page().charts

    def _repr_html_(self) -> str:
        from seqsim.report.render.files import as_fragment

        return as_fragment(self._page(), self._footer())

    def __str__(self) -> str:
        from seqsim.report.render.terminal import new_console

        text = io.StringIO()
        print_result(new_console(TEXT_WIDTH, text), self)
        return "\n".join(line.rstrip() for line in text.getvalue().splitlines())

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._brief()}>"


def print_result(console: "Console", result: Result) -> None:
    """Prints a result as its command does."""
    from seqsim.report.render.terminal import print_page

    print_page(console, result._screen(), result._footer())  # noqa: SLF001
