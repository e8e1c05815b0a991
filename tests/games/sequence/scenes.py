"""Positions from a few words."""

from seqsim.games.rulebook import load_rules
from seqsim.games.sequence.dealer import SequenceDealer
from seqsim.games.sequence.staging import arrange
from seqsim.studies.advice_position import TypedPosition, read_position


def table(hand, mine="", theirs="", third="", rules="classic", settings=None, **typed):
    """A dealer at whose table blue is to move."""
    loaded = load_rules(rules, None, settings)
    position = TypedPosition(hand, (mine, theirs, third), **typed)
    scene, players = read_position(position, loaded, None, None)
    dealer = SequenceDealer(loaded, players, len(scene.colours), 0)
    arrange(dealer, scene)
    return dealer
