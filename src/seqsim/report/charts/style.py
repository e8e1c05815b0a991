"""The look that all charts share, the chart that most findings use, and how one is saved."""

import io
import textwrap
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.font_manager import findSystemFonts, fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.patches import Rectangle
from matplotlib.text import Text

from seqsim.report import formats
from seqsim.report.formats import shareable, short_names
from seqsim.stats.intervals import Interval

MAIN_FONT = "DejaVu Sans"
_BOXES = "Last Resort"  # It has a box for every character.

# The table, the cards and the chips. theme.css has the same colours.
FELT = "#14532d"
CARD = "#fffdf7"
INK = "#1c1917"
SUIT_RED = "#b91c1c"
GOLD = "#b8860b"
PALETTE = BLUE, GREEN, RED, YELLOW = "#1d5fb8", "#17803d", "#c62828", "#e0a100"
MUTED = "#675f56"
NEUTRAL = "#b3aa9b"  # For the marks that the title is not about.
FAINT = "#e9e3d3"
DIVERGING = LinearSegmentedColormap.from_list("lose-win", [RED, CARD, BLUE])
SHADES = LinearSegmentedColormap.from_list("few-many", [CARD, "#a9cdb0", FELT])
# A phone shows this width whole, at a pixel to a point, so no text is smaller than TEXT_SIZE.
WIDTH = 5.4  # Inches, as are the other lengths.
TEXT_SIZE = 10  # Points.
AXIS_HEIGHT = 0.7
NAME_WIDTH = 26  # Characters of a name in a title.

_DOTS_PER_INCH = 165
_TITLE_FONT = "DejaVu Serif"
_TITLE_LINE_HEIGHT = 0.23
_NOTE_LINE_HEIGHT = 0.18
_MARGIN = 0.14
_GAP = 0.06
_TITLE_CHARACTERS_PER_INCH = 8.5
_NOTE_CHARACTERS_PER_INCH = 12.5
_LABEL_WIDTH = 22

_ROOMY_ROW, _CROWDED_ROW = 0.44, 0.22  # Inches.
_MOST_ROOMY_ROWS = 12


def fonts_for(text: str) -> list[str]:
    """The families that draw a text between them, as far as any can."""
    return [MAIN_FONT, *sorted({_font_with(sign) or MAIN_FONT for sign in text} - {MAIN_FONT})]


def font_cautions(labels: Iterable[str]) -> list[str]:
    """One sentence if a chart would show boxes in some of these labels."""
    lacking = [sign for label in labels for sign in label if not _font_with(sign)]
    return [
        f"No installed font has {sign} (U+{ord(sign):04X}), so charts show a box in its place."
        for sign in lacking[:1]
    ]


@cache
def _font_with(sign: str) -> str | None:
    if sign.isascii():
        return MAIN_FONT
    return _listed_font_with(sign) or (_listed_font_with(sign) if _add_new_fonts() else None)


@cache
def _add_new_fonts() -> bool:
    """matplotlib lists the fonts once, and so misses any that were installed since."""
    new = set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}
    for path in sorted(new):
        with suppress(OSError, RuntimeError, NotImplementedError):
            fontManager.addfont(path)
    return bool(new)


def _listed_font_with(sign: str) -> str | None:
    upright = (font for font in fontManager.ttflist if font.style == "normal")
    for font in sorted(upright, key=lambda font: (font.name != MAIN_FONT, font.name)):
        with suppress(OSError, RuntimeError):  # matplotlib's list outlives a font that is removed.
            if not font.name.startswith(_BOXES) and FT2Font(font.fname).get_char_index(ord(sign)):
                return font.name
    return None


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


def new_figure(title: str, note: str, height: float, width: float = WIDTH) -> Figure:
    """`height` inches to draw in, under a title that states the finding, and a note."""
    # In a wide chart too, the words stay within what a phone shows first.
    titles = textwrap.wrap(shareable(title), int(WIDTH * _TITLE_CHARACTERS_PER_INCH))
    notes = textwrap.wrap(shareable(note), int(WIDTH * _NOTE_CHARACTERS_PER_INCH))
    above_note = _MARGIN + _TITLE_LINE_HEIGHT * len(titles) + _GAP
    whole = above_note + _NOTE_LINE_HEIGHT * len(notes) + height
    figure = _NotebookFigure(figsize=(width, whole))
    figure.set_label(shareable(title))
    figure.set_layout_engine(
        "constrained", rect=(0, 0, 1, height / whole), w_pad=_MARGIN, h_pad=_GAP
    )
    left = _MARGIN / width
    heading = figure.text(left, 1 - _MARGIN / whole, "\n".join(titles), va="top")
    heading.set(size=13, weight="bold", family=[_TITLE_FONT], color=FELT)
    figure.text(left, 1 - above_note / whole, "\n".join(notes), color=MUTED, va="top")
    return figure


def new_chart(title: str, note: str, height: float, width: float = WIDTH) -> tuple[Figure, Axes]:
    """The same, with one pair of axes."""
    figure = new_figure(title, note, height, width)
    return figure, figure.add_subplot()


def write_beside(axes: Axes, place: float, text: str, stands_out: bool = False) -> None:
    """Writes a row's figures to the right of the axes."""
    figures = axes.text(1.04, place, text, transform=axes.get_yaxis_transform(), va="center")
    figures.set_color(INK if stands_out else MUTED)


def label_rows(
    axes: Axes,
    labels: Sequence[str],
    most_ticks: int = 5,
    accents: Collection[int] = (),
    one_line: bool = False,
) -> None:
    """Names the rows from the top down, the `accents` in bold, and rules the scale across them."""
    names = short_names(labels, _LABEL_WIDTH) if one_line else axis_labels(labels)
    for row, tick in enumerate(axes.set_yticks(range(len(labels)), names)):
        tick.label1.set_fontweight("bold" if row in accents else "normal")
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.locator_params(axis="x", nbins=most_ticks, steps=[1, 2, 2.5, 5, 10])
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")


def as_percent(share: float, _position: float) -> str:
    """Words a tick of an axis of shares."""
    return f"{100 * share:g}%"


def draw_chips(
    axes: Axes, across: Sequence[float], down: Sequence[float], colours: Sequence[str], size: float
) -> None:
    """Marks points with chips, `size` typographic points wide."""
    axes.scatter(across, down, size**2, colours, linewidths=0, zorder=3, clip_on=False)
    rim = (0.6 * size) ** 2
    axes.scatter(across, down, rim, "none", edgecolors=CARD, linewidths=0.7, zorder=4)


def outline(axes: Axes, row: int, column: int, columns: int = 1) -> None:
    """Rings the cells of a heat map that its title is about."""
    ring = Rectangle((column, row), columns, 1, fill=False, edgecolor=GOLD, linewidth=2.5)
    axes.add_artist(ring).set(clip_on=False, zorder=5, in_layout=False)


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
    natural = (at for at in breaks if text[at - 1] in " ,:/\\")
    cut = min(natural, key=lambda at: abs(2 * at - len(text)), default=_LABEL_WIDTH)
    return f"{text[:cut].rstrip()}\n{text[cut:]}"


@chart_style()
def as_png(figure: Figure) -> bytes:
    """The same chart gives the same bytes, which is why matplotlib's version is left out."""
    for text in figure.findobj(Text):
        first = [_TITLE_FONT] if _TITLE_FONT in text.get_fontfamily() else []
        text.set_fontfamily([*first, *fonts_for(text.get_text())])
    file, own_dpi = io.BytesIO(), figure.dpi
    canvas: Any = FigureCanvasAgg(figure)
    figure.set_dpi(_DOTS_PER_INCH)
    canvas.print_png(file, metadata={"Software": None})  # savefig would draw it twice.
    figure.set_dpi(own_dpi)
    return file.getvalue()


@cache
def _settings() -> dict[str, Any]:
    return {
        "axes.axisbelow": True,
        "axes.edgecolor": NEUTRAL,
        "axes.facecolor": CARD,
        "axes.labelcolor": MUTED,
        "axes.prop_cycle": f"cycler(color={list(PALETTE)})",
        "axes.spines.right": False,
        "axes.spines.top": False,
        "figure.facecolor": CARD,
        "font.family": [MAIN_FONT],
        "font.size": TEXT_SIZE,
        "grid.color": FAINT,
        "legend.frameon": False,
        "text.color": INK,
        "text.parse_math": False,
        "xtick.color": NEUTRAL,
        "xtick.labelcolor": INK,
        "ytick.color": NEUTRAL,
        "ytick.labelcolor": INK,
    }


@chart_style()
def dot_chart(
    labels: Sequence[str],
    estimates: Sequence[Interval],
    *,
    title: str,
    note: str,
    unit: str,
    accents: Collection[int] | None = None,
    reference: float | None = None,
    describe: Callable[[Interval], str] = formats.interval,
    percentages: bool = True,
    remarks: Mapping[int, str] | None = None,
) -> Figure:
    """A row for each label, from the top down, with the numbers on the right.

    The `accents` are the rows that the title is about, or else the highest. `note` goes under the
    title and `unit` under the axis. A `reference` is dashed, and a bar leads from it to each chip.
    A row that has a remark shows that in place of its interval.
    """
    rows = range(len(labels))
    is_crowded = len(rows) > _MOST_ROOMY_ROWS
    row_height = _CROWDED_ROW if is_crowded else _ROOMY_ROW
    height = AXIS_HEIGHT + row_height * max(len(rows), 2)
    figure, axes = new_chart(title, note, height)
    values, lows, highs = zip(*estimates, strict=True)
    accents = [values.index(max(values))] if accents is None else accents
    colours = [GREEN if row in accents else NEUTRAL for row in rows]
    size = 9 if is_crowded else 13
    if reference is not None:
        axes.axvline(reference, color=MUTED, linewidth=1, linestyle="--")
        axes.hlines(rows, reference, values, colors=colours, linewidth=size, alpha=0.25)
    axes.hlines(rows, lows, highs, colors=INK, linewidth=1.2)
    draw_chips(axes, values, rows, colours, size)
    label_rows(axes, labels, 3 if is_crowded else 4, accents, one_line=is_crowded)
    axes.margins(x=0.07)
    axes.set_xlabel(unit)
    if percentages:
        axes.xaxis.set_major_formatter(as_percent)
    for row, estimate in enumerate(estimates):
        figures = describe(estimate)
        if remarks and row in remarks:
            figures = f"{figures.partition(' (')[0]} ({remarks[row]})"
        figures = figures if is_crowded else figures.replace(" (", "\n(")
        write_beside(axes, row, figures, row in accents)
    return figure
