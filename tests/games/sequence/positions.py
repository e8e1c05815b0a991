"""Positions from a few words."""

from seqsim.games.rulebook import load_rules
from seqsim.games.sequence.position.setup import arrange
from seqsim.games.sequence.stepper import SequenceDealer
from seqsim.studies.advise.typed_position import TypedPosition, read_position


def table(hand, mine="", theirs="", third="", rules="classic", settings=None, **typed):
    """A dealer at whose table blue is to move."""
    loaded = load_rules(rules, None, settings)
    position = TypedPosition(hand, (mine, theirs, third), **typed)
    scene, players = read_position(position, loaded, None, None)
    dealer = SequenceDealer(loaded, players, len(scene.colours), 0)
    arrange(dealer, scene)
    return dealer
