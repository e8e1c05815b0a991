"""Sequence, as the rest of seqsim sees it."""

from collections.abc import Mapping
from typing import Any, ClassVar

from seqsim.games.sequence.constants import (
    JACKS_DEALT,
    JACKS_DRAWN,
    MAX_GOAL,
    MAX_HAND,
    WINNING_LINES,
)
from seqsim.games.sequence.odds import corners_of
from seqsim.games.sequence.rules import GOAL, HAND, SequenceRules, check_handicaps
from seqsim.games.spec import BoardPlan, Drawn, Game, Habit, Handicap, LuckMeasure, Seats

_STARTER = '''\
from seqsim import Move, View, block, gain, is_jack, strategy


@strategy
def {name}(view: View, move: Move, caution: float = 0.5, jack_cost: float = 20.0) -> float:
    """Builds its own lines, gets in the way of others, and spends Jacks only on good moves."""
    # Every legal move is scored, and the best is played.
    score = gain(view, move) + caution * block(view, move)
    if is_jack(view, move.card):
        score -= jack_cost
    return score
'''


class Sequence(Game[SequenceRules]):
    """The board game, in any edition."""

    name = "sequence"
    title = "Sequence"
    engine = 1
    rules_type = SequenceRules
    bundled_folder = ""
    starter = _STARTER
    default_field = ("random", "greedy", "corner-seeking", "jack-hoarding", "blocking")
    stepper_at = "seqsim.games.sequence.stepper:SequenceStepper"
    odds_at = "seqsim.games.sequence.odds:find_odds"
    sampler_at = "seqsim.games.sequence.sampling:SequenceSampler"
    drawing_at = "seqsim.games.sequence.view:draw_game"
    scenes_at = "seqsim.games.sequence.view:scenes"
    json_view_at = "seqsim.games.sequence.json_view:SequenceJsonView"
    habits: ClassVar[Mapping[str, Habit]] = {
        "hand.keep_dead": Habit(False, "Turns in a dead card only when there is no other move"),
        "slip.forget_draw": Habit(0.0, "Chance a turn of forgetting to draw"),
        "slip.table_talk": Habit(0.0, "Chance a turn of costing each teammate a card"),
        "slip.forget_announce": Habit(0.0, "Chance of not calling out a Sequence"),
    }
    handicaps: ClassVar[Mapping[str, Handicap]] = {
        HAND: Handicap(MAX_HAND, "Cards in its hand, wherever it sits"),
        GOAL: Handicap(MAX_GOAL, "Sequences that its side needs to win"),
    }
    has_spectator = True
    luck = (
        LuckMeasure("jacks_dealt", "Jacks dealt", is_dealt=True),
        LuckMeasure("jacks_drawn", "Jacks drawn", is_dealt=False),
    )

    def board(self, rules: SequenceRules) -> BoardPlan:
        return BoardPlan(rules.geometry, rules.faces(), frozenset(corners_of(rules)))

    def extra_columns(
        self, rules: SequenceRules, sides: int, players: Seats = ()
    ) -> dict[str, int]:
        goal = max(*rules.goals_for(sides), *(values.get(GOAL, 0) for values in players))
        return (
            {f"jacks_dealt{side}": JACKS_DEALT + side for side in range(sides)}
            | {f"jacks_drawn{side}": JACKS_DRAWN + side for side in range(sides)}
            | {f"line{each}": WINNING_LINES + each for each in range(goal)}
        )

    def check_seats(self, rules: SequenceRules, sides: int, seats: Seats) -> None:
        check_handicaps(rules, sides, seats)

    def idle_settings(self, rules: SequenceRules, teams: bool, habits: set[str]) -> list[str]:
        can_forget = "slip.forget_announce" in habits
        idle = {
            "announce=true changes nothing here: no entrant can forget. Give one the chance, as "
            "in greedy:slip.forget_announce=0.1.": rules.announce and not can_forget,
            "slip.forget_announce changes nothing without --set announce=true.": (
                can_forget and not rules.announce
            ),
            "slip.table_talk changes nothing without teams, such as --players 4.": (
                "slip.table_talk" in habits and not teams
            ),
            "locks=false changes nothing here: no card removes a chip.": not (
                rules.locks or any(rules.deck[card] for card in rules.remove)
            ),
        }
        return [sentence for sentence, applies in idle.items() if applies]

    def set_up(self, stepper: Any, drawn: Drawn) -> None:
        from seqsim.games.sequence.position import drawn_spec, set_up_position

        set_up_position(stepper, drawn_spec(drawn, stepper), drawn.deal)


GAME = Sequence()
