"""A board drawn as a heat map, with the face of each space."""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from seqsim.games.spec import BoardPlan
from seqsim.report.charts import style
from seqsim.report.charts.style import WIDTH, chart_style, label_grid, new_chart
from seqsim.report.formats import printable
from seqsim.rules.cells import column_name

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
