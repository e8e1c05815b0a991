"""Ten-card sequence, as the rest of seqsim sees it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from seqsim.games.odds import Odds, Sampler
from seqsim.games.spec import Game, Transcript
from seqsim.games.ten_card.columns import ROUNDS, SLOTS_LEFT
from seqsim.games.ten_card.rules import TenCardRules

if TYPE_CHECKING:
    from rich.console import RenderableType

    from seqsim.games.stepper import Stepper

_STARTER = '''\
from seqsim.ten_card import PLACE, TAKE, Move, View, strategy, unseen


@strategy(game="ten-card")
def {name}(view: View, move: Move, appetite: float = 1.0) -> float:
    """Takes a discard that it can use, and puts a King where the right card is scarcest."""
    # Every legal move is scored, and the best is played.
    if move.kind == TAKE:
        return appetite
    if move.kind == PLACE:
        return -unseen(view, move.slot)
    return 0.0
'''


class TenCard(Game[TenCardRules]):
    """The card game."""

    name = "ten-card"
    title = "Ten-card sequence"
    engine = 1
    rules_type = TenCardRules
    bundled_folder = "ten_card"
    starter = _STARTER
    default_field = ("random", "greedy")

    def extra_columns(self, rules: TenCardRules, sides: int) -> dict[str, int]:
        slots_left = {f"slots_left{side}": SLOTS_LEFT + side for side in range(sides)}
        return {"rounds": ROUNDS} | slots_left

    def stepper_type(self) -> type["Stepper[TenCardRules, Any]"]:
        from seqsim.games.ten_card.stepper import TenCardStepper

        return TenCardStepper

    def odds(self, rules: TenCardRules, players: int, sides: int) -> Odds:
        from seqsim.games.ten_card.odds.exact import find_odds

        return find_odds(rules, players, sides)

    def sampler_type(self) -> type[Sampler]:
        from seqsim.games.ten_card.odds.sampling import TenCardSampler

        return TenCardSampler

    def draw(
        self, rules: TenCardRules, transcript: Transcript, every_move: bool
    ) -> Iterator["RenderableType"]:
        from seqsim.games.ten_card.drawing import draw_game

        return draw_game(rules, transcript, every_move)


GAME = TenCard()
