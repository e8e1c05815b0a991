"""What a sheet says of a game of ten-card sequence after each event."""

from typing import Final

from seqsim.engine.sheet import FIRST_MEASURE, KIND, TURN
from seqsim.games.ten_card.play.state import DEAL, DISCARD, State
from seqsim.kernels.bits import count_bits
from seqsim.kernels.jit import entry
from seqsim.kernels.numba_types import Matrix

ROUND: Final = FIRST_MEASURE
FACE_DOWN: Final = ROUND + 1  # One row a side.


@entry
def measure(game: State, sheet: Matrix, column: int, _number: int) -> None:
    """Writes the round, and how many cards each player has face down."""
    if sheet[KIND, column] == DISCARD:  # It changes neither, but the next round may be dealt.
        for row in range(ROUND, FACE_DOWN + game.players):
            sheet[row, column] = sheet[row, column - 1]
        return
    if sheet[KIND, column] == DEAL:
        sheet[TURN, column] = game.turns
    sheet[ROUND, column] = game.rounds
    for seat in range(game.players):
        sheet[FACE_DOWN + seat, column] = count_bits(game.face_down[seat])
