"""The course of one side's chance, in characters."""

from seqsim.studies.review.game import GameReview

_MARGIN = 8  # The labels on the left, and the end of the last turn's number.
_FEWEST_COLUMNS = 12
_MOST_COLUMNS_A_TURN = 3
_BARS = " ▁▂▃▄▅▆▇█"
_STEPS = len(_BARS) - 1
_ROW_LABELS = ("0%", "25%", "50%", "75%")  # Each at its row's foot, from the lowest up.
_COLUMNS_A_MARK = 6


def sketch(review: GameReview, side: int, width: int) -> list[str]:
    """Bars from 0 to 100% over the turns, or nothing if the side had no turn."""
    count, room = len(review.turns), max(width - _MARGIN, _FEWEST_COLUMNS)
    own = {turn.turn: turn.win_chance for turn in review.turns if turn.side == side}
    if not own:
        return []
    columns = min(room // count, _MOST_COLUMNS_A_TURN) * count or room
    chance, chances = next(iter(own.values())), []
    for turn in range(count):
        chances.append(chance := own.get(turn, chance))
    # A column of several turns shows the last, so that the end of the game is always drawn.
    shown = (chances[((at + 1) * count - 1) // columns] for at in range(columns))
    heights = [round(chance * len(_ROW_LABELS) * _STEPS) for chance in shown]
    rows = [
        f"{label:>4} "
        + "".join(_BARS[min(max(height - row * _STEPS, 0), _STEPS)] for height in heights)
        for row, label in enumerate(_ROW_LABELS)
    ]
    return [*reversed(rows), f"Turn {_scale(count, columns)}"]


def _scale(turns: int, columns: int) -> str:
    every, line = 10 * -(-turns * _COLUMNS_A_MARK // (10 * columns)), "1"
    for turn in range(every, turns + 1, every):
        line = f"{line:<{(turn - 1) * columns // turns}}{turn}"
    return line
