"""Sequence Dice, as the rest of seqsim sees it."""

from seqsim.games.dice.constants import WINNING_LINE
from seqsim.games.dice.rules import DiceRules
from seqsim.games.spec import BoardPlan, Game, Seats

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
    stepper_at = "seqsim.games.dice.stepper:DiceStepper"
    odds_at = "seqsim.games.dice.odds:find_odds"
    sampler_at = "seqsim.games.dice.sampling:DiceSampler"
    drawing_at = "seqsim.games.dice.view:draw_game"
    scenes_at = "seqsim.games.dice.view:scenes"
    json_view_at = "seqsim.games.dice.stepper:DiceJsonView"

    def board(self, rules: DiceRules) -> BoardPlan:
        return BoardPlan(rules.geometry, rules.faces(), frozenset())

    def extra_columns(self, rules: DiceRules, sides: int, players: Seats = ()) -> dict[str, int]:
        return {"line0": WINNING_LINE}


GAME = Dice()
