"""A question about the hand that several strategies ask."""

from seqsim import View, hand, is_two_eyed


def has_two_eyed(view: View) -> bool:
    """Whether I hold a two-eyed Jack."""
    return max([is_two_eyed(view, card) for card in hand(view)])
