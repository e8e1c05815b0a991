from seqsim import Move, View, finishes, gain, is_jack, is_one_eyed, stops_four, strategy

LAST_RESORT = -1e9
URGENT = 1e6  # Less than a win, and more than any other gain.


@strategy
def jack_hoarding(
    view: View, move: Move, on_opposing_fours: bool = True, always_block: bool = False
) -> float:
    """Greedy, but saves its Jacks for four in a row.

    A two-eyed Jack goes only on the gap of a live four, and only if that gains most. Opposing
    fours count unless `on_opposing_fours` is false; with `always_block` they are filled whatever
    that gains. A one-eyed Jack is kept for an opposing four, and always breaks one.
    """
    score = gain(view, move)
    if not is_jack(view, move.card) or finishes(view, move):
        return score
    if stops_four(view, move):
        if always_block or is_one_eyed(view, move.card):
            return URGENT + score
        if on_opposing_fours:
            return score
    return LAST_RESORT + score
