"""The charts of every run: scores with their intervals, and the pairing matrix."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import TwoSlopeNorm
from matplotlib.figure import Figure
from matplotlib.path import Path as Outline
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, IdentityTransform

from seqsim.files import write_whole
from seqsim.report import formats
from seqsim.report.charts import style
from seqsim.report.charts.style import dot_chart
from seqsim.stats.intervals import Floats
from seqsim.stats.results import ELO, Matrix, Results, intervals_in, score_matrix
from seqsim.wording import counted

_NAMES_WIDTH = 2.4  # Inches, as are the other lengths.
_ROOMY_CELL, _NUMBERED_CELL, _PLAIN_CELL = 0.5, 0.36, 0.22
_LARGEST_GRID = 18.0
_MOST_NUMBERED_CELLS = 2000
_MOST_NAMED_COLUMNS = 6
_CHARACTERS_ACROSS = 44  # Of the names over the columns, together.
_ALL_FORFEITED = "Forfeits decided every game"
_DARK_CELL = 0.36  # How far from the middle of the colour scale a cell needs white text.


def write_charts(results: Results, folder: Path) -> None:
    """Writes win-rates.png and, unless the run was self-play, pairing-matrix.png."""
    write_whole(folder / "win-rates.png", style.as_png(win_rates(results)))
    if len(results.entrants) > 1:
        write_whole(folder / "pairing-matrix.png", style.as_png(pairing_matrix(results)))


def win_rates(results: Results) -> Figure:
    """Every entrant's score with its interval, best first."""
    names = results.standings["entrant"].to_list()
    note = f"{counted(results.games, 'game')}, {results.sides} sides. Lines are 95% intervals."
    if not results.dropouts:
        note += f" An even share is {formats.percent(results.even)} (dashed)."
    if results.gauntlet:
        order = "Elo with forfeits" if results.forfeited else "Elo"
        note += f" In order of {order}, as a gauntlet's scores are not all against the same field."
    figure = dot_chart(
        names,
        intervals_in(results.standings),
        remarks={row: "withdrawn" for row, name in enumerate(names) if name in results.dropouts},
        title=_standings_title(results),
        note=note + _forfeits_note(results),
        unit="Share of the points won",
        accents=_leaders(results, names),
        reference=None if results.dropouts else results.even,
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
        title=_elo_title(rated, results),
        note=f"{games}, {results.sides} sides. Lines are 95% intervals; "
        "the field's mean is 0 (dashed).",
        unit="Elo points",
        accents=[rated["elo"].arg_max() or 0],
        reference=0,
        describe=lambda elo: f"{formats.signed(elo.value)} ({formats.signed_bounds(elo)})",
        percentages=False,
    )


@style.chart_style()
def pairing_matrix(results: Results) -> Figure:
    """A heat map of every entrant's score against every other."""
    matrix = score_matrix(results)
    scores = np.full((len(matrix.rows), len(matrix.columns)), np.nan)
    cells = {
        (row, column): cell
        for row, column in np.ndindex(scores.shape)
        if (cell := matrix.cells.get((matrix.rows[row], matrix.columns[column])))
    }
    for place, cell in cells.items():
        scores[place] = cell.value
    is_numbered = scores.size <= _MOST_NUMBERED_CELLS
    cell_size = _NUMBERED_CELL if is_numbered else _PLAIN_CELL
    if max(scores.shape) <= formats.MOST_ROOMY_COLUMNS:
        cell_size = _ROOMY_CELL
    cell_size = min(cell_size, _LARGEST_GRID / max(scores.shape))
    key = formats.COULD_BE_EVEN if is_numbered else "a dot marks a score that is clearly above."
    figure, axes = style.new_chart(
        _pairings_title(matrix, results),
        f"The row's share of the points {formats.meeting(results.sides)}, in %; "
        f"{counted(results.games, 'game')} in all. Blue is above an even "
        f"{formats.percent(results.even)} and red is below; {key}{_forfeits_note(results)}",
        height=style.AXIS_HEIGHT + max(cell_size * len(matrix.rows), 0.8),
        width=max(style.WIDTH, _NAMES_WIDTH + cell_size * len(matrix.columns)),
    )
    shades = TwoSlopeNorm(results.even, 0, 1)(scores)
    axes.pcolormesh(shades, cmap=style.DIVERGING, vmin=0, vmax=1)
    style.outline(axes, 0, 0, len(matrix.columns))
    _label_matrix(axes, matrix, size=style.TEXT_SIZE * min(cell_size / _PLAIN_CELL, 1))
    if is_numbered:
        columns = len(matrix.columns)
        numbers = {
            place: formats.crosstable_cell(cell, results.even, columns)
            for place, cell in cells.items()
        }
        _number_cells(axes, numbers, shades)
    else:
        won = [place for place, cell in cells.items() if cell.low > results.even]
        down, across = np.reshape(won, (-1, 2)).T + 0.5
        axes.scatter(across, down, (15 * cell_size) ** 2, style.INK, linewidths=0)
    return figure


def _forfeits_note(results: Results) -> str:
    forfeits = results.forfeited
    return f" The scores include {counted(forfeits, 'forfeit')}." if forfeits else ""


def _short(name: str, among: Sequence[str]) -> str:
    return formats.short_names(among, style.NAME_WIDTH)[among.index(name)]


def _leaders(results: Results, names: list[str]) -> list[int]:
    """The top row, and those that the games cannot tell from it."""
    return [0, *map(names.index, results.standings["tied_with"][0])]


def _standings_title(results: Results) -> str:
    names = results.standings["entrant"].to_list()
    leader, tied = _short(names[0], names), results.standings["tied_with"][0].to_list()
    if len(names) == 1:
        return f"{leader} played itself, and so holds every side"
    if results.forfeited == results.games:
        return _ALL_FORFEITED
    if not tied:
        return f"{leader} comes first, with {formats.percent(results.standings['score'][0])}"
    rival = _short(tied[0], names) if len(tied) == 1 else counted(len(tied), "other")
    return f"These games cannot tell {leader} from {rival}"


def _elo_title(rated: pl.DataFrame, results: Results) -> str:
    by_elo = rated.sort("elo", descending=True, maintain_order=True)
    names = by_elo["entrant"].to_list()
    if len(names) == 1:
        return f"Only {_short(names[0], names)} has a rating"
    first, second = (_short(name, names) for name in names[:2])
    upper, lower, *_ = intervals_in(by_elo, ELO)
    if not (gap := round(upper.value - lower.value)):
        return f"{first} and {second} have the same Elo"
    # Ties are judged with the forfeits, which the ratings leave out.
    is_close = upper.low <= lower.high if results.forfeited else names[1] in by_elo["tied_with"][0]
    doubt = ", which may be chance" if is_close else ""
    return f"{first} is {counted(gap, 'Elo point')} above {second}{doubt}"


def _pairings_title(matrix: Matrix, results: Results) -> str:
    """How the top row fares."""
    if results.forfeited == results.games:
        return _ALL_FORFEITED
    top = _short(matrix.rows[0], results.entrants)
    met = {other: it for (one, other), it in matrix.cells.items() if one == matrix.rows[0]}
    if len(met) == 1:
        [(other, cell)] = met.items()
        score = formats.percent(cell.value)
        return f"{top} scores {score} against {_short(other, results.entrants)}"
    won = sum((matrix.rows[0], other) in results.clear_wins for other in met)
    verb = "clearly beats" if results.sides == 2 else "takes over an even share against"
    if won == len(met):
        return f"{top} {verb} {'both' if won == 2 else f'all {won}'} opponents"
    return f"{top} {verb} {won or 'none'} of {len(met)} opponents"


def _label_matrix(axes: Axes, matrix: Matrix, size: float) -> None:
    """Columns are named where there is room, and else numbered like the rows."""
    crowded = len(matrix.rows) > formats.MOST_ROOMY_COLUMNS
    rows = formats.short_names(matrix.rows, 22) if crowded else style.axis_labels(matrix.rows)
    columns = [formats.printable(name) for name in matrix.columns]
    fits = (
        len(columns) <= _MOST_NAMED_COLUMNS
        and max(map(len, columns)) * len(columns) <= _CHARACTERS_ACROSS
    )
    if not fits and matrix.rows == matrix.columns:
        columns = [str(place + 1) for place in range(len(columns))]
        rows = [f"{name}  ({place})" for name, place in zip(rows, columns, strict=True)]
    elif not fits:
        columns = formats.short_names(columns, 20)
        axes.tick_params(axis="x", labelrotation=90)
    style.label_grid(axes, rows, columns)
    axes.tick_params(labelsize=size)


def _number_cells(axes: Axes, numbers: Mapping[tuple[int, int], str], shades: Floats) -> None:
    """Draws the numbers as one collection of outlines: hundreds of texts would take seconds."""
    is_dark = np.abs(shades - 0.5) > _DARK_CELL
    outlines = PathCollection(
        [_centred_outline(number) for number in numbers.values()],
        sizes=[1],
        offsets=np.reshape([(column + 0.5, row + 0.5) for row, column in numbers], (-1, 2)),
        offset_transform=axes.transData,
        transform=IdentityTransform(),
        facecolors=[style.CARD if is_dark[cell] else style.INK for cell in numbers],
        linewidths=0,
    )
    axes.add_collection(outlines, autolim=False)


@cache
def _centred_outline(text: str) -> Outline:
    outline = TextPath((0, 0), text, size=style.TEXT_SIZE)
    corners = np.asarray(outline.vertices)[np.asarray(outline.codes) != Outline.CLOSEPOLY]
    centre = (corners.min(axis=0) + corners.max(axis=0)) / 2
    return outline.transformed(Affine2D().translate(*-centre))
