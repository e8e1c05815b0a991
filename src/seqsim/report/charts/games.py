"""Charts of the games themselves, whoever played them: turn order, length, endings and luck."""

import math
import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator

from seqsim.games.spec import BoardPlan
from seqsim.report.charts import style
from seqsim.report.charts.style import (
    GREEN,
    INK,
    NEUTRAL,
    WIDTH,
    as_percent,
    chart_style,
    dot_chart,
    label_grid,
    new_chart,
)
from seqsim.report.formats import percent, printable
from seqsim.report.run.screen import luck_verdict, usual_lengths
from seqsim.rules.cards import column_name
from seqsim.stats.intervals import Interval
from seqsim.stats.luck import Luck
from seqsim.stats.results import Results, intervals_in, length_quantile
from seqsim.wording import counted

_RED_SUITS = ("♥", "♦")
_MOST_RINGED = 4
_DARK_CELL = 0.7  # How far up the colour scale a cell needs white text.
_PALE_CELL = 0.45  # And below which it can take red.
_BESIDE_BOARD = 0.6  # Inches, as are the other lengths.
_ABOVE_BOARD = 0.4
_LARGEST_CELL = 0.9
_TALLEST_BOARD = 7.5
_LEAST_HEIGHT = 2.0
_LONGEST_UNBROKEN = 8  # Characters.
_WIDEST_NUMBER = "88.8"
_CELL_FILLED = 0.86
_POINTS_PER_INCH = 72

_PLACES = ("First", "Second", "Third", "Fourth", "Fifth", "Sixth")
_LENGTHS_HEIGHT = 2.5  # Inches.
_MOST_BARS = 60
_SHARE_DRAWN = 0.995  # A few games at the turn limit would squeeze the rest into one bar.
_LONGEST_TAIL = 1.25  # But a tail that ends within this multiple of them is drawn whole.


@chart_style()
def board_map(board: BoardPlan, values: Sequence[float], *, title: str, note: str) -> Figure:
    """Shades and numbers each cell by its value, and rings the highest if they are few.

    Values are written as they are given, so pass a share as a percentage.
    """
    height, width = board.geometry.height, board.geometry.width
    grid = np.array(values, dtype=float).reshape(height, width)
    faces = [[_face_lines(face) for face in row] for row in board.faces]
    lines = {_WIDEST_NUMBER, *(line for row in faces for face in row for line in face)}
    needed = max(map(_inches_a_point, lines)) / _CELL_FILLED
    roomy = min((WIDTH - _BESIDE_BOARD) / width, _TALLEST_BOARD / height, _LARGEST_CELL)
    cell = max(roomy, needed * style.TEXT_SIZE)
    figure, axes = new_chart(
        title,
        note,
        height=max(_ABOVE_BOARD + cell * height, _LEAST_HEIGHT),
        width=max(WIDTH, _BESIDE_BOARD + cell * width),
    )
    scale = Normalize(0, float(np.nanmax(grid, initial=0)) or 1)
    axes.pcolormesh(grid, cmap=style.SHADES, norm=scale, edgecolors=style.CARD, linewidth=2)
    if len(highest := np.argwhere(grid == scale.vmax)) <= _MOST_RINGED:
        for row, column in highest:
            style.outline(axes, row, column)
    decimals = _decimals(grid)
    for row, column in np.ndindex(height, width):
        value, face = grid[row, column], "\n".join(faces[row][column])
        shade = scale(value)
        number = "" if np.isnan(value) else f"{value:,.{decimals}f}"
        for text, down, weight in ((face, 0.34, "bold"), (number, 0.76, "normal")):
            is_red = text.endswith(_RED_SUITS) and shade < _PALE_CELL
            colour = style.CARD if shade > _DARK_CELL else style.SUIT_RED if is_red else style.INK
            label = axes.text(column + 0.5, row + down, text, ha="center", va="center")
            label.set(color=colour, weight=weight, linespacing=1, in_layout=False)
    label_grid(axes, [str(row + 1) for row in range(height)], list(map(column_name, range(width))))
    # A fixed aspect can push the row numbers off the figure, so it is kept for narrow boards.
    if cell * width < WIDTH - _BESIDE_BOARD - cell or cell * height < _LEAST_HEIGHT:
        axes.set_aspect("equal")
    return figure


def _face_lines(face: str) -> list[str]:
    """A name on one line, or on two if it is long."""
    name = printable(face)
    if len(name) <= _LONGEST_UNBROKEN:
        return [name]
    words = textwrap.wrap(name, _LONGEST_UNBROKEN, break_long_words=False)
    if len(words) == 2 and max(map(len, words)) <= _LONGEST_UNBROKEN:
        return words
    middle = len(name) // 2
    return [f"{name[:middle]}-", name[middle:]]


def _inches_a_point(text: str) -> float:
    """How wide bold text is for each point of its size."""
    font = FontProperties(size=_POINTS_PER_INCH, weight="bold")
    points, _, _ = text_to_path.get_text_width_height_descent(text, font, ismath=False)
    return points / _POINTS_PER_INCH**2


def _decimals(grid: np.ndarray[tuple[int, ...], np.dtype[np.float64]]) -> int:
    """None for counts, and else enough to give the largest value two or three figures."""
    known = np.abs(grid[~np.isnan(grid)])
    if np.all(known == np.rint(known)):
        return 0
    return sum(int(known.max() < limit) for limit in (100, 1, 0.1))


def turn_order_chart(results: Results) -> Figure:
    """Each side's score, in the order of play."""
    scores = intervals_in(results.turn_order)
    by_place = {f"{place} to move": score for place, score in zip(_PLACES, scores, strict=False)}
    edge = 100 * (results.first_mover.value - results.even)
    title = f"Moving first {'is worth' if edge > 0 else 'costs'} {abs(edge):.1f} games in 100"
    if not results.first_mover.excludes(results.even):
        title = "Moving first makes no clear difference"
    return _sides_chart(by_place, results, title, "Share of the points won", accents=[0])


@chart_style()
def lengths_chart(results: Results) -> Figure:
    """A histogram of the games' turns. At least one game must have been played out."""
    turns, games = (results.lengths[column].to_numpy() for column in ("turns", "games"))
    longest = math.ceil(length_quantile(results.lengths, _SHARE_DRAWN) or 0)
    if turns[-1] <= _LONGEST_TAIL * longest:
        longest = turns[-1]
    # Whole rounds to a bar, or the bars would rise and fall with whose turn it is.
    step = results.sides * math.ceil((longest - turns[0] + 1) / (_MOST_BARS * results.sides))
    edges = np.arange((turns[0] - 1) // step * step, longest + step, step) + 0.5
    bars, _ = np.histogram(turns, edges, weights=games)
    note = f"{_played(results)}; {step} turns to a bar. The dashed line is the median."
    if beyond := int(games.sum() - bars.sum()):
        note += f" Off the chart: {counted(beyond, 'game')} of up to {turns[-1]:,} turns."
    short, long = usual_lengths(results)
    span = f"{short:,} to {long:,} turns" if short < long else counted(short, "turn")
    figure, axes = new_chart(f"Nine games in ten take {span}", note, _LENGTHS_HEIGHT)
    colours = [GREEN if short - step < edge < long else NEUTRAL for edge in edges[:-1]]
    axes.bar(edges[:-1] + step / 2, bars / games.sum(), 0.86 * step, color=colours)
    axes.axvline(results.median_turns or 0, color=INK, linewidth=1, linestyle="--")
    axes.set_xlim(edges[0] - 2 * step, edges[-1] + 2 * step)
    axes.set(xlabel="Turns in a game, counting every player's", ylabel="Share of the games")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(as_percent)
    axes.grid(axis="y")
    return figure


def endings_chart(shares: Mapping[str, Interval], games: int) -> Figure:
    """The share of the games that ended in each of the ways named."""
    commonest = max(shares, key=lambda ending: shares[ending].value)
    return dot_chart(
        list(shares),
        list(shares.values()),
        title=f"{percent(shares[commonest].value)} of the games were {commonest.lower()}",
        note=f"{counted(games, 'game')}. Lines are 95% intervals.",
        unit="Share of the games",
        accents=[list(shares).index(commonest)],
    )


@chart_style()
def luck_chart(luck: Luck, results: Results) -> Figure:
    """A side's score for each count of one kind of luck."""
    caution = "" if luck.is_dealt else " Longer games have higher counts: this is not luck alone."
    scores = {group.label: group.score for group in luck.groups}
    unit = "Share of the points won by such a side"
    title, accents = luck_verdict(luck)
    figure = _sides_chart(scores, results, title, unit, accents, caution)
    figure.axes[0].set_ylabel(printable(luck.title))
    return figure


def _played(results: Results) -> str:
    games = counted(int(results.lengths["games"].sum()), "game")
    return games if results.forfeits.is_empty() else f"{games} that were not forfeited"


def _sides_chart(
    scores: Mapping[str, Interval],
    results: Results,
    title: str,
    unit: str,
    accents: list[int],
    caution: str = "",
) -> Figure:
    return dot_chart(
        list(scores),
        list(scores.values()),
        title=title,
        note=f"{_played(results)}. Lines are 95% intervals; "
        f"an even share is {percent(results.even)} (dashed).{caution}",
        unit=unit,
        accents=accents,
        reference=results.even,
    )
