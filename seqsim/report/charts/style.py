"""The one look that all charts share, and how a chart is saved."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.text import Text

from seqsim.report.charts.fonts import MAIN_FONT, fonts_for
from seqsim.report.formats import printable, short_names

INK = "#222222"
MUTED = "#666666"
FAINT = "#e4e4e4"
# Okabe and Ito's colours for colour-blind readers without their faint yellow, then two of Tol's.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#882255")
NEUTRAL = "#5b6b7a"  # For marks that stand for no entrant.
DIVERGING = LinearSegmentedColormap.from_list("lose-win", ["#c85200", "#f7f7f7", "#0065a0"])
WIDTH = 8.0  # Inches, as are the other lengths.

_TITLE_HEIGHT = 0.42
_NOTE_LINE_HEIGHT = 0.19
_MARGIN = 0.12
_NOTE_CHARACTERS_PER_INCH = 13
_LABEL_WIDTH = 32


class _NotebookFigure(Figure):
    """A plain figure shows in a notebook only once pyplot has been used there."""

    def _repr_png_(self) -> bytes:
        return as_png(self)


@contextmanager
def chart_style() -> Iterator[None]:
    """The shared style, for a block or (as `@chart_style()`) a function that draws."""
    with matplotlib.style.context(["default", _settings()]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        yield


def new_chart(title: str, note: str, height: float, width: float = WIDTH) -> tuple[Figure, Axes]:
    """A figure with `height` inches to draw in, under a title and a note of units and games."""
    lines = textwrap.wrap(printable(note), int(width * _NOTE_CHARACTERS_PER_INCH))
    whole = height + _TITLE_HEIGHT + _NOTE_LINE_HEIGHT * len(lines)
    figure = _NotebookFigure(figsize=(width, whole))
    figure.set_layout_engine("constrained", rect=(0, 0, 1, height / whole), w_pad=_MARGIN)
    left = _MARGIN / width
    figure.text(left, 1 - _MARGIN / whole, printable(title), size=13, weight="bold", va="top")
    figure.text(left, 1 - _TITLE_HEIGHT / whole, "\n".join(lines), size=9, color=MUTED, va="top")
    return figure, figure.add_subplot()


def write_beside(axes: Axes, place: float, text: str) -> None:
    """Writes a row's figures to the right of the axes."""
    axes.text(1.03, place, text, transform=axes.get_yaxis_transform(), va="center", size=9)


def label_rows(axes: Axes, labels: Sequence[str], most_ticks: int = 6) -> None:
    """Names the rows from the top down, and rules the scale across them."""
    axes.set_yticks(range(len(labels)), axis_labels(labels))
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.locator_params(axis="x", nbins=most_ticks)
    axes.grid(axis="x")


def label_grid(axes: Axes, rows: Sequence[str], columns: Sequence[str]) -> None:
    """Names a heat map's rows from the top down, and its columns above them."""
    axes.xaxis.tick_top()
    axes.set_xticks(np.arange(len(columns)) + 0.5, columns)
    axes.set_yticks(np.arange(len(rows)) + 0.5, rows)
    axes.tick_params(length=0)
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)


def axis_labels(names: Sequence[str]) -> list[str]:
    """Names as an axis shows them: on two lines if long, and cut if that is not enough."""
    return [_on_two_lines(name) for name in short_names(names, 2 * _LABEL_WIDTH)]


def _on_two_lines(text: str) -> str:
    if len(text) <= _LABEL_WIDTH:
        return text
    breaks = range(max(len(text) - _LABEL_WIDTH, 1), _LABEL_WIDTH + 1)
    cut = max((at for at in breaks if text[at - 1] in " ,:/\\"), default=_LABEL_WIDTH)
    return f"{text[:cut].rstrip()}\n{text[cut:]}"


@chart_style()
def as_png(figure: Figure) -> bytes:
    """The same chart gives the same bytes, which is why matplotlib's version is left out."""
    for text in figure.findobj(Text):
        text.set_fontfamily(fonts_for(text.get_text()))
    file = io.BytesIO()
    figure.savefig(file, format="png", metadata={"Software": None})
    return file.getvalue()


@cache
def _settings() -> dict[str, Any]:
    return {
        "axes.axisbelow": True,
        "axes.edgecolor": MUTED,
        "axes.labelcolor": MUTED,
        "axes.prop_cycle": f"cycler(color={list(PALETTE)})",
        "axes.spines.right": False,
        "axes.spines.top": False,
        "font.family": [MAIN_FONT],
        "font.size": 9.5,
        "grid.color": FAINT,
        "legend.frameon": False,
        "savefig.dpi": 130,
        "text.color": INK,
        "text.parse_math": False,
        "xtick.color": MUTED,
        "xtick.labelcolor": INK,
        "ytick.color": MUTED,
        "ytick.labelcolor": INK,
    }
