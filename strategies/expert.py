from seqsim import Move, View, strategy

from ._evaluation import best_move, look
from ._move_weights import MOVE_WEIGHTS
from ._tactics import candidates


@strategy
def expert(
    view: View,
    corners: bool = True,
    save_two_eyed: bool = True,
    break_fours: bool = True,
    crossings: bool = True,
    watch_discards: bool = True,
) -> Move:
    """Weighs each move together with the cards that stay in its hand.

    It takes a win, and stops a four that would lose the game. Each switch turns off one habit.
    Without `corners`, a corner is valued like any gap. Without `save_two_eyed`, a two-eyed Jack is
    spent like any card. Without `break_fours`, a one-eyed Jack is used on an opposing four only if
    nothing else is legal. Without `crossings`, only the best direction through a space counts.
    Without `watch_discards`, a discarded card is taken to be still in play.
    """
    outlook = look(view, corners, save_two_eyed, crossings, watch_discards)
    return best_move(view, outlook, MOVE_WEIGHTS, candidates(view, save_two_eyed, break_fours))
