"""The charts of every run: scores with their intervals, and the pairing matrix."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import TwoSlopeNorm
from matplotlib.figure import Figure
from matplotlib.path import Path as Outline
from matplotlib.textpath import TextPath
from matplotlib.ticker import PercentFormatter
from matplotlib.transforms import Affine2D, IdentityTransform

from seqsim.files import write_whole
from seqsim.report import formats
from seqsim.report.charts import style
from seqsim.stats.intervals import Floats, Interval
from seqsim.stats.matrix import Matrix, score_matrix
from seqsim.stats.results import ELO, Results, intervals_in
from seqsim.wording import counted

_ROW_HEIGHT = 0.36  # Inches, as are the other lengths.
_AXIS_HEIGHT = 0.75
_NAMES_WIDTH = 3.6
_LARGEST_GRID = 16.0
_MOST_NUMBERED_CELLS = 2000
_MOST_NAMED_COLUMNS = 6
_DARK_CELL = 0.36  # How far from the middle of the colour scale a cell needs white text.


def write_charts(results: Results, folder: Path) -> None:
    """Writes win-rates.png and, unless the run was self-play, pairing-matrix.png."""
    write_whole(folder / "win-rates.png", style.as_png(win_rates(results)))
    if len(results.entrants) > 1:
        write_whole(folder / "pairing-matrix.png", style.as_png(pairing_matrix(results)))


@style.chart_style()
def dot_chart(
    labels: Sequence[str],
    estimates: Sequence[Interval],
    *,
    title: str,
    note: str,
    unit: str,
    colours: Sequence[str] = (),
    reference: float | None = None,
    describe: Callable[[Interval], str] = formats.interval,
    percentages: bool = True,
) -> Figure:
    """A dot and its interval for each label, from the top down, with the numbers on the right.

    `note` goes under the title, `unit` under the axis, and a dashed line at `reference`.
    """
    figure, axes = style.new_chart(title, note, _AXIS_HEIGHT + _ROW_HEIGHT * max(len(labels), 2))
    rows = np.arange(len(labels))
    values, lows, highs = zip(*estimates, strict=True)
    colours = colours or [style.PALETTE[0]] * len(labels)
    if reference is not None:
        axes.axvline(reference, color=style.MUTED, linewidth=1, linestyle="--", zorder=1)
    axes.hlines(rows, lows, highs, colors=colours, linewidth=2.2)
    axes.scatter(values, rows, c=colours, s=48, zorder=3)
    style.label_rows(axes, labels, most_ticks=5 if percentages else 4)
    axes.set_xlabel(unit)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="y")
    if percentages:
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    for row, estimate in enumerate(estimates):
        style.write_beside(axes, row, describe(estimate))
    return figure


def changes_chart(
    changes: Mapping[str, Interval], title: str, note: str, unit: str, colours: Sequence[str] = ()
) -> Figure:
    """Changes of score in percentage points, each with its interval."""
    return dot_chart(
        list(changes),
        [change.times(100) for change in changes.values()],
        title=title,
        note=note,
        unit=unit,
        colours=colours,
        reference=0,
        describe=lambda shown: "{} ({})".format(*formats.points(shown.times(0.01))),
        percentages=False,
    )


def win_rates(results: Results) -> Figure:
    """Every entrant's score with its interval, best first."""
    names = results.standings["entrant"].to_list()
    note = (
        f"{counted(results.games, 'game')}, {results.sides} sides. Lines are 95% intervals; "
        f"equals would score {formats.percent(results.even)} (dashed)."
    )
    if results.gauntlet:
        note += " In order of Elo, as a gauntlet's scores are not all against the same field."
    if results.forfeited:
        note += f" The scores include {counted(results.forfeited, 'forfeit')}."
    figure = dot_chart(
        names,
        intervals_in(results.standings),
        title="Win rates",
        note=note,
        unit="Share of the points won",
        colours=_entrant_colours(names),
        reference=results.even,
    )
    if len(names) == 1:
        figure.axes[0].set_xlim(0, 1)  # Magnified, a score that must be even would look uncertain.
    return figure


def elo_ratings(results: Results) -> Figure:
    """The rating, with its interval, of each entrant that has one, in the standings' order."""
    rated = results.standings.drop_nulls("elo")
    names = rated["entrant"].to_list()
    games = counted(
        results.games - results.forfeited, "played game" if results.forfeited else "game"
    )
    return dot_chart(
        names,
        intervals_in(rated, ELO),
        title="Elo ratings",
        note=f"{games}, {results.sides} sides. Lines are 95% intervals; "
        "the field's mean is 0 (dashed).",
        unit="Elo points",
        colours=_entrant_colours(names),
        reference=0,
        describe=lambda elo: f"{formats.signed(elo.value)} ({formats.signed_bounds(elo)})",
        percentages=False,
    )


@style.chart_style()
def pairing_matrix(results: Results) -> Figure:
    """A heat map of every entrant's score against every other."""
    matrix = score_matrix(results)
    longest_side = max(len(matrix.rows), len(matrix.columns))
    cell_size = min(
        0.55 if longest_side <= formats.MOST_ROOMY_COLUMNS else 0.33, _LARGEST_GRID / longest_side
    )
    figure, axes = style.new_chart(
        "Pairings",
        f"The row's share of the points {formats.meeting(results.sides)}, in %; "
        f"{counted(results.games, 'game')} in all. Equals would score "
        f"{formats.percent(results.even)}, and {formats.COULD_BE_EVEN}",
        height=_AXIS_HEIGHT + max(cell_size * len(matrix.rows), 1.2),
        width=max(style.WIDTH, _NAMES_WIDTH + cell_size * len(matrix.columns)),
    )
    scores = np.full((len(matrix.rows), len(matrix.columns)), np.nan)
    numbers = {}
    for row, column in np.ndindex(scores.shape):
        if cell := matrix.cells.get((matrix.rows[row], matrix.columns[column])):
            scores[row, column] = cell.score
            numbers[row, column] = formats.crosstable_cell(*cell, len(matrix.columns))
    scale = TwoSlopeNorm(results.even, 0, 1)
    mesh = axes.pcolormesh(scores, cmap=style.DIVERGING, norm=scale)
    key = figure.colorbar(mesh, ticks=[0, results.even, 1], aspect=max(10, len(matrix.rows)))
    key.ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    key.ax.spines[:].set_visible(False)
    _label_matrix(axes, matrix, size=min(9.5, 58 * cell_size))
    if scores.size <= _MOST_NUMBERED_CELLS:
        _number_cells(axes, numbers, scale(scores))
    return figure


def _entrant_colours(names: Sequence[str]) -> list[str]:
    """A colour for each, whatever their order. Colours repeat in a large field."""
    return [style.PALETTE[sorted(names).index(name) % len(style.PALETTE)] for name in names]


def _label_matrix(axes: Axes, matrix: Matrix, size: float) -> None:
    """Columns are named where there is room, and else numbered like the rows."""
    crowded = len(matrix.rows) > formats.MOST_ROOMY_COLUMNS
    rows = formats.short_names(matrix.rows, 36) if crowded else style.axis_labels(matrix.rows)
    columns = [formats.printable(name) for name in matrix.columns]
    fits = len(columns) <= _MOST_NAMED_COLUMNS and max(map(len, columns)) * len(columns) <= 70
    if not fits and matrix.rows == matrix.columns:
        columns = [str(place + 1) for place in range(len(columns))]
        rows = [f"{name}  ({place})" for name, place in zip(rows, columns, strict=True)]
    elif not fits:
        columns = formats.short_names(columns, 20)
        axes.tick_params(axis="x", labelrotation=90)
    style.label_grid(axes, rows, columns)
    axes.tick_params(axis="y", labelsize=size)
    axes.tick_params(axis="x", labelsize=min(size, 8.5))


def _number_cells(axes: Axes, numbers: Mapping[tuple[int, int], str], shades: Floats) -> None:
    """Draws the numbers as one collection of outlines: hundreds of texts would take seconds."""
    size = 10 if shades.shape[1] <= formats.MOST_ROOMY_COLUMNS else 8
    is_dark = np.abs(shades - 0.5) > _DARK_CELL
    outlines = PathCollection(
        [_centred_outline(number, size) for number in numbers.values()],
        sizes=[1],
        offsets=np.reshape([(column + 0.5, row + 0.5) for row, column in numbers], (-1, 2)),
        offset_transform=axes.transData,
        transform=IdentityTransform(),
        facecolors=["white" if is_dark[cell] else style.INK for cell in numbers],
        linewidths=0,
    )
    axes.add_collection(outlines, autolim=False)


@cache
def _centred_outline(text: str, size: int) -> Outline:
    outline = TextPath((0, 0), text, size=size)
    corners = np.asarray(outline.vertices)[np.asarray(outline.codes) != Outline.CLOSEPOLY]
    centre = (corners.min(axis=0) + corners.max(axis=0)) / 2
    return outline.transformed(Affine2D().translate(*-centre))
