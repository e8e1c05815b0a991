from seqsim import Move, View, finishes, gain, is_one_eyed, is_two_eyed, stops_four, strategy

from ._hand import has_two_eyed

LAST_RESORT = -1e9
URGENT = 1e6  # Less than a win, and more than any other gain.


@strategy
def jack_hoarding(
    view: View, move: Move, on_opposing_fours: bool = True, always_block: bool = False
) -> float:
    """Greedy, but saves its Jacks for four in a row.

    A two-eyed Jack goes only on the gap of a live four, and only if that gains most. Opposing
    fours count unless `on_opposing_fours` is false; with `always_block`, whoever holds one fills
    them whatever that gains. A one-eyed Jack is kept for an opposing four, and always breaks one.
    """
    score = gain(view, move)
    if finishes(view, move):
        return score
    if is_one_eyed(view, move.card):
        return score + (URGENT if stops_four(view, move) else LAST_RESORT)
    if always_block and stops_four(view, move) and has_two_eyed(view):
        return score + URGENT  # If the gap's own card is in the hand, it wins the tie.
    if is_two_eyed(view, move.card) and not (on_opposing_fours and stops_four(view, move)):
        return score + LAST_RESORT
    return score
