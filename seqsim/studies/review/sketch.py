"""The course of one side's chance, in characters."""

from seqsim.studies.review.game import GameReview

_MOST_COLUMNS = 72
_BARS = " ▁▂▃▄▅▆▇█"
_STEPS = len(_BARS) - 1
_ROW_LABELS = ("0%", "", "50%", "")  # Each at its row's foot, from the lowest up.
_MARKS_ON_SCALE = 12


def sketch(review: GameReview, side: int) -> list[str]:
    """Bars from 0 to 100% over the turns."""
    count = len(review.turns)
    own = {turn.turn: turn.win_chance for turn in review.turns if turn.side == side}
    if not own:
        return []
    columns = min(_MOST_COLUMNS // count, 3) * count or _MOST_COLUMNS
    chance, chances = next(iter(own.values())), []
    for turn in range(count):
        chances.append(chance := own.get(turn, chance))
    heights = [
        round(chances[at * count // columns] * len(_ROW_LABELS) * _STEPS) for at in range(columns)
    ]
    rows = [
        f"{label:>4} "
        + "".join(_BARS[min(max(height - row * _STEPS, 0), _STEPS)] for height in heights)
        for row, label in enumerate(_ROW_LABELS)
    ]
    every = 10 * -(-count // (10 * _MARKS_ON_SCALE))
    scale = {turn - 1: str(turn) for turn in (1, *range(every, count + 1, every))}
    return [*reversed(rows), f"Turn {_placed(scale, columns / count)}"]


def _placed(marks: dict[int, str], columns_a_turn: float) -> str:
    line = ""
    for turn, mark in marks.items():
        at = int(turn * columns_a_turn)
        line = line[:at].ljust(at) + mark
    return line
