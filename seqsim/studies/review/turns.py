"""Judges one turn: what its move gave up, and why another was better."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from seqsim.engine.table import NONE
from seqsim.games.display.board_picture import Cell
from seqsim.games.sequence.play.state import ORDINARY, Move
from seqsim.games.sequence.reasons import reason_for
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.rules.cards import card_face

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
