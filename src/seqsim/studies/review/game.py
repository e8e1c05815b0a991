"""Reviews one game, turn by turn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, cast

from seqsim.engine.outcome import PLAYING
from seqsim.engine.table import NONE
from seqsim.games.display.board_picture import Cell
from seqsim.games.sequence.chances import move_chances, untrained_for
from seqsim.games.sequence.model.judge import exchange_luck, hand_luck, rate_draws
from seqsim.games.sequence.play.state import EXCHANGE, ORDINARY, Move
from seqsim.games.sequence.reasons import reason_for
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.rules.cards import card_face
from seqsim.runs.looking import StoredGame

# The least loss that earns each grade. Below the last, a move is as good as the best.
GRADES = {"blunder": 0.15, "mistake": 0.10, "inaccuracy": 0.05, "good": 0.0005}
ERRORS = ("inaccuracy", "mistake", "blunder")


class Play(NamedTuple):
    """A move in the words of the game. A claim has no card, and a pass no cell either."""

    card: str | None
    cell: Cell | None
    reason: str

    def summary(self) -> dict[str, Any]:
        """As JSON has it."""
        return {"card": self.card, "cell": self.cell and list(self.cell), "reason": self.reason}


class JudgedTurn(NamedTuple):
    """A turn, with its chances as the mover could know them."""

    turn: int
    seat: int
    side: int
    played: Play
    best: Play
    win_chance: float  # Before the move.
    loss: float
    luck: float = 0.0  # Of the card drawn after the move,
    exchange_luck: float = 0.0  # of one drawn for a dead card before it,
    hand_luck: float = 0.0  # and on a seat's first turn, of its opening hand.

    @property
    def grade(self) -> str:
        """From "best" to "blunder"."""
        return next((name for name, least in GRADES.items() if self.loss >= least), "best")

    def judgement(self) -> dict[str, Any]:
        """As JSON has it, but for the luck."""
        return {
            "turn": self.turn,
            "seat": self.seat,
            "side": self.side,
            **self.played.summary(),
            "win_chance": self.win_chance,
            "best": self.best.summary(),
            "loss": self.loss,
            "grade": self.grade,
        }

    def summary(self) -> dict[str, Any]:
        """Its row in `review --json`."""
        lucks = ("luck", "exchange_luck", "hand_luck")
        return self.judgement() | {name: getattr(self, name) for name in lucks}


def judge_turn(
    stepper: SequenceStepper, move: int, chances: Mapping[int, float], colours: Sequence[str]
) -> JudgedTurn:
    """A packed move that is about to be made, beside the `chances` of all the legal ones."""
    game, top = stepper.table, max(chances.values())
    best = move if chances[move] == top else max(chances, key=chances.__getitem__)
    played, better = stepper.move_of(move), stepper.move_of(best)
    described = _described(stepper, better, colours)
    if top < 1 and _is_jack(stepper, played) and not _is_jack(stepper, better):
        jack = card_face(stepper.cards[played.card])
        described = described._replace(reason=f"{described.reason} without spending the {jack}")
    turn = game.turns, game.seat, game.side
    return JudgedTurn(
        *turn, _described(stepper, played, colours), described, top, top - chances[move]
    )


def _is_jack(stepper: SequenceStepper, move: Move) -> bool:
    return move.card != NONE and stepper.layout.power[move.card] != ORDINARY


def _described(stepper: SequenceStepper, move: Move, colours: Sequence[str]) -> Play:
    return Play(
        None if move.card == NONE else stepper.cards[move.card],
        None if move.cell == NONE else divmod(move.cell, stepper.layout.width),
        reason_for(stepper, move, colours, whose="the"),
    )


class SideAccount(NamedTuple):
    """What the cards gave a side and what its play gave up, as sums of chances."""

    side: int
    entrant: str
    hand_luck: float
    draw_luck: float
    loss: float
    errors: int  # Inaccuracies, mistakes and blunders.

    @property
    def cards(self) -> float:
        """All its luck."""
        return self.hand_luck + self.draw_luck


@dataclass(frozen=True)
class GameReview:
    """A game's turns, each judged."""

    game: int
    entrants: tuple[str, ...]  # By side.
    players: Sequence[str]  # By seat.
    colours: Sequence[str]
    winner: int | None  # None for a draw or a forfeit.
    forfeited_by: int | None  # A seat.
    turns: list[JudgedTurn]
    untrained_for: str

    @cached_property
    def sides(self) -> list[SideAccount]:
        """Each side's account."""
        return list(map(self._account, range(len(self.entrants))))

    def _account(self, side: int) -> SideAccount:
        own = [turn for turn in self.turns if turn.side == side]
        return SideAccount(
            side,
            self.entrants[side],
            sum((turn.hand_luck for turn in own), 0.0),
            sum((turn.luck + turn.exchange_luck for turn in own), 0.0),
            sum((turn.loss for turn in own), 0.0),
            sum(turn.grade in ERRORS for turn in own),
        )

    def edges(self, side: int) -> tuple[float, float]:
        """How much more a side had than its average rival: from the cards, and from the play."""
        own, rivals = self.sides[side], [each for each in self.sides if each.side != side]
        cards = sum(own.cards - rival.cards for rival in rivals) / len(rivals)
        return cards, sum(rival.loss - own.loss for rival in rivals) / len(rivals)

    def summary(self) -> dict[str, Any]:
        """The object of `review --json`."""
        return {
            "game": self.game,
            "winner": self.winner,
            "untrained_for": self.untrained_for or None,
            "sides": [side._asdict() for side in self.sides],
            "moves": [turn.summary() for turn in self.turns],
        }


def review_game(stored: StoredGame) -> GameReview:
    """Steps through a game of Sequence."""
    stepper = cast(SequenceStepper, stored.begun())
    turns, events, colours = [], stepper.news(), stored.colours
    for move in stored.moves:
        if stepper.move_of(move).kind == EXCHANGE:
            stepper.play(move)
            events = stepper.news()
            continue
        turn = judge_turn(stepper, move, move_chances(stepper), colours)
        turn = turn._replace(**_luck_so_far(stepper, events))
        if turn.played.card:
            rate_draws.for_shape(stepper.shape).call(stepper.table, move)
        stepper.play(move)
        events = stepper.news()
        if drawn := events[0].get("draw"):
            turn = turn._replace(luck=float(stepper.table.scores[stepper.cards.index(drawn)]))
        turns.append(turn)
    return GameReview(
        stored.game,
        stored.entrants,
        [member.name for member in stored.plan.seated(stored.entrants)],
        colours,
        stepper.result()["winner"],
        stepper.table.seat if stepper.table.end == PLAYING else None,
        turns,
        untrained_for(stepper),
    )


def _luck_so_far(stepper: SequenceStepper, events: list[dict[str, Any]]) -> dict[str, Any]:
    """That of the cards which the seat to move has had since its last turn."""
    game, shape = stepper.table, stepper.shape
    if game.turns < game.players:
        return {"hand_luck": hand_luck.for_shape(shape).call(game)}
    if events[-1]["do"] != "exchange":
        return {}
    drawn = stepper.cards.index(events[-1]["draw"])
    return {"exchange_luck": exchange_luck.for_shape(shape).call(game, drawn)}
