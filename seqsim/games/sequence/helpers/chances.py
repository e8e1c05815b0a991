"""A helper that asks the learned model."""

from seqsim.engine.table import NONE, pack_move
from seqsim.games.sequence.model.judge import chance_after
from seqsim.games.sequence.play.moves import is_legal
from seqsim.games.sequence.play.state import EXCHANGE, Move, View, state_at
from seqsim.kernels.jit import helper


@helper
def win_chance_after(view: View, move: Move) -> float:
    """My side's chance of winning after one of `legal_moves`, by the model that `master` uses."""
    game = state_at(view)
    if move.kind == EXCHANGE or not is_legal(game, move):
        raise ValueError("win_chance_after() takes one of legal_moves(view)")
    return chance_after(game, pack_move(move.kind, move.card, move.cell), NONE)
