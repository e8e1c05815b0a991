"""Ten-card sequence, as the rest of seqsim sees it."""

from seqsim.games.spec import Game, Seats
from seqsim.games.ten_card.constants import ROUNDS, SLOTS_LEFT
from seqsim.games.ten_card.rules import TenCardRules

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
    stepper_at = "seqsim.games.ten_card.stepper:TenCardStepper"
    odds_at = "seqsim.games.ten_card.odds:find_odds"
    sampler_at = "seqsim.games.ten_card.sampling:TenCardSampler"
    drawing_at = "seqsim.games.ten_card.view:draw_game"
    scenes_at = "seqsim.games.ten_card.view:scenes"
    json_view_at = "seqsim.games.ten_card.stepper:TenCardJsonView"

    def extra_columns(self, rules: TenCardRules, sides: int, players: Seats = ()) -> dict[str, int]:
        slots_left = {f"slots_left{side}": SLOTS_LEFT + side for side in range(sides)}
        return {"rounds": ROUNDS} | slots_left


GAME = TenCard()
