"""What a sheet says of a game of Sequence after each event."""

from seqsim.engine.board.measures import BOARD_MEASURES, measure_board
from seqsim.engine.sheet import CARD, DRAWN, FIRST_MEASURE, SEAT
from seqsim.engine.table import NONE
from seqsim.games.sequence.play.columns import JACKS_DEALT
from seqsim.games.sequence.play.state import ORDINARY, State, layout_at
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.numba_types import Matrix

MEASURES = (*BOARD_MEASURES, "jacks")
_JACKS = MEASURES.index("jacks")


@kernel
def _jacks_in(game: State, card: int) -> int:
    return card != NONE and layout_at(game.layout).power[card] != ORDINARY


@entry
def measure(game: State, sheet: Matrix, column: int, number: int) -> None:
    """Writes the board's measures, and each side's Jacks."""
    measure_board(game, sheet, column, number)
    # Counted from the events, since the hands may already show later ones.
    jacks = FIRST_MEASURE + _JACKS * game.sides
    for side in range(game.sides):
        held = sheet[jacks + side, column - 1] if number else game.extras[JACKS_DEALT + side]
        sheet[jacks + side, column] = held
    gained = _jacks_in(game, sheet[DRAWN, column]) - _jacks_in(game, sheet[CARD, column])
    sheet[jacks + sheet[SEAT, column] % game.sides, column] += gained
