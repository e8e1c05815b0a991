"""Sequence Dice, as the rest of seqsim sees it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from seqsim.games.dice.columns import WINNING_LINE
from seqsim.games.dice.rules import DiceRules
from seqsim.games.odds import Odds, Sampler
from seqsim.games.spec import BoardPlan, Game, Transcript

if TYPE_CHECKING:
    from rich.console import RenderableType

    from seqsim.games.stepper import Stepper

_STARTER = '''\
from seqsim.dice import Move, View, block, gain, is_safe, strategy


@strategy(game="dice")
def {name}(view: View, move: Move, caution: float = 0.5, safety: float = 2.0) -> float:
    """Builds its own lines, gets in the way of others, and likes spaces that a 10 cannot clear."""
    # Every move that the roll allows is scored, and the best is played.
    score = gain(view, move) + caution * block(view, move)
    if move.cell >= 0 and is_safe(view, move.cell):
        score += safety
    return score
'''


class Dice(Game[DiceRules]):
    """The dice game."""

    name = "dice"
    title = "Sequence Dice"
    engine = 1
    rules_type = DiceRules
    bundled_folder = "dice"
    starter = _STARTER
    default_field = ("random", "greedy", "blocking")

    def board(self, rules: DiceRules) -> BoardPlan:
        return BoardPlan(rules.geometry, rules.faces(), frozenset())

    def extra_columns(self, rules: DiceRules, sides: int) -> dict[str, int]:
        return {"line0": WINNING_LINE}

    def stepper_type(self) -> type["Stepper[DiceRules, Any]"]:
        from seqsim.games.dice.stepper import DiceStepper

        return DiceStepper

    def odds(self, rules: DiceRules, players: int, sides: int) -> Odds:
        from seqsim.games.dice.odds.exact import find_odds

        return find_odds(rules, players, sides)

    def sampler_type(self) -> type[Sampler]:
        from seqsim.games.dice.odds.sampling import DiceSampler

        return DiceSampler

    def draw(
        self, rules: DiceRules, transcript: Transcript, every_move: bool
    ) -> Iterator["RenderableType"]:
        from seqsim.games.dice.drawing import draw_game

        return draw_game(rules, transcript, every_move)


GAME = Dice()
