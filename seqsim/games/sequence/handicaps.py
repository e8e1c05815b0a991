"""The hand of each seat and the goal of each side, once entrants' handicaps are applied."""

from seqsim.errors import InputError
from seqsim.games.sequence.rules import SequenceRules
from seqsim.games.spec import Seats
from seqsim.wording import listed

HAND = "handicap.hand"
GOAL = "handicap.goal"


def hands_of(rules: SequenceRules, sides: int, seats: Seats) -> list[int]:
    """How many cards each seat is dealt."""
    usual = rules.hands_for(len(seats), sides)
    return [values.get(HAND, usual[seat % sides]) for seat, values in enumerate(seats)]


def goals_of(rules: SequenceRules, sides: int, seats: Seats) -> list[int]:
    """How many Sequences each side needs. One member's handicap is the whole team's."""
    usual = rules.goals_for(sides)
    return [max(_own_goals(seats[side::sides]), default=usual[side]) for side in range(sides)]


def check_handicaps(rules: SequenceRules, sides: int, seats: Seats) -> None:
    """Raises InputError if a team has two goals, or the hands take the whole deck."""
    for side in range(sides):
        if len(goals := _own_goals(seats[side::sides])) > 1:
            raise InputError(
                f"A team has one goal, but its members are given {listed(sorted(goals))}. "
                f"Keep one {GOAL}."
            )
    dealt, cards = sum(hands_of(rules, sides, seats)), sum(rules.deck.values())
    if dealt >= cards:
        raise InputError(
            f"The hands take {dealt} cards, but the deck has {cards} and one must be left to "
            f"draw. Give a smaller {HAND}."
        )


def _own_goals(team: Seats) -> set[int]:
    return {values[GOAL] for values in team if GOAL in values}
