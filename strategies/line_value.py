import math

from seqsim import Move, View, block, finishes, gain, is_jack, must_spend_jack, stops_four, strategy

WIN = 1e8


@strategy
def line_value(
    view: View, move: Move, attack: float = 1.0, defend: float = 1.0, save_jacks: bool = False
) -> float:
    """Weighs what a move builds against what it blocks.

    The score is `attack * gain + defend * block`. With `save_jacks`, a Jack is played only on a
    live four, of either side, unless nothing else is legal.
    """
    is_saved = save_jacks and is_jack(view, move.card)
    if is_saved and not (finishes(view, move) or stops_four(view, move) or must_spend_jack(view)):
        return -math.inf
    built = gain(view, move)
    return math.inf if built >= WIN else attack * built + defend * block(view, move)
