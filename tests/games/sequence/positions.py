"""Positions from a few words."""

from seqsim.games.rulebook import load_rules
from seqsim.games.sequence.position import arrange
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.studies.advise.asking import TypedPosition, read_position


def table(hand, mine="", theirs="", third="", rules="classic", settings=None, **typed):
    """A stepper at whose table blue is to move."""
    loaded = load_rules(rules, None, settings)
    position = TypedPosition(hand, (mine, theirs, third), **typed)
    spec, players = read_position(position, loaded, None, None)
    stepper = SequenceStepper(loaded, players, len(spec.colours), 0)
    arrange(stepper, spec)
    return stepper
