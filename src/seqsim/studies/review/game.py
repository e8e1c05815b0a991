"""Reviews one game, turn by turn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, cast

from seqsim.engine.outcome import PLAYING
from seqsim.engine.table import NONE
from seqsim.games.display.board_picture import Cell
from seqsim.games.sequence.chances import check_true_chances, move_chances
from seqsim.games.sequence.course import Chances, Luck, Spectator
from seqsim.games.sequence.play.state import EXCHANGE, REMOVE, TAKE, Move
from seqsim.games.sequence.reasons import reason_for, use_of, what_follows
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.plans.plan import shown_members, shown_names
from seqsim.runs.looking import StoredGame

# The least loss that earns each grade. Below the last, a move is as good as the best.
GRADES = {"blunder": 0.15, "mistake": 0.10, "inaccuracy": 0.05, "good": 0.0005}
ERRORS = ("inaccuracy", "mistake", "blunder")


class Play(NamedTuple):
    """A move in the words of the game. A claim has no card, and a pass no cell either."""

    card: str | None
    cell: Cell | None
    reason: str
    removes: bool = False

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
    hand_luck: float = 0.0  # and on a side's first turn, of the deal.

    @property
    def missed_win(self) -> bool:
        """Whether another move would have won at once."""
        return self.win_chance == 1 and self.loss > 0

    @property
    def grade(self) -> str:
        """From "best" to "blunder"."""
        if self.missed_win:
            return "blunder"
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
            "missed_win": self.missed_win,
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
    if chances[move] < top < 1:
        described = described._replace(
            reason=described.reason + what_follows(stepper, better, played)
        )
    turn = game.turns, game.seat, game.side
    return JudgedTurn(
        *turn, _described(stepper, played, colours), described, top, top - chances[move]
    )


def _described(stepper: SequenceStepper, move: Move, colours: Sequence[str]) -> Play:
    return Play(
        None if move.card == NONE else stepper.cards[move.card],
        None if move.cell == NONE else divmod(move.cell, stepper.layout.width),
        reason_for(stepper, move, colours, whose="the"),
        move.kind == REMOVE,
    )


class SideAccount(NamedTuple):
    """A side's score is its `start`, with what the `cards` and the `play` of all sides added."""

    side: int
    entrant: str
    start: float
    cards: float
    play: float
    hand_luck: float
    draw_luck: float  # Of its own draws.
    loss: float  # Of its own moves, by what it knew.
    errors: int  # Inaccuracies, mistakes and blunders.


@dataclass(frozen=True)
class GameReview:
    """A game's turns, each judged, and its course for a spectator."""

    game: int
    entrants: tuple[str, ...]  # By side.
    shown: Sequence[str]  # The same, as results call them.
    players: Sequence[str]  # By seat.
    colours: Sequence[str]
    winner: int | None  # None for a draw or a forfeit.
    forfeited_by: int | None  # A seat.
    turns: list[JudgedTurn]
    course: list[Chances]
    luck: list[Luck]  # The deal comes first.
    uses: dict[tuple[int, str], str]  # What a drawn card was good for, by turn and kind of luck.
    has_draft: bool = False

    @cached_property
    def sides(self) -> list[SideAccount]:
        """Each side's account."""
        return list(map(self._account, range(len(self.entrants))))

    def _account(self, side: int) -> SideAccount:
        own = [turn for turn in self.turns if turn.side == side]
        start, cards = float(self.luck[0].before[side]), sum(luck.of(side) for luck in self.luck)
        return SideAccount(
            side,
            self.entrants[side],
            start,
            cards,
            float(self.course[-1][side]) - start - cards,
            self.luck[0].of(side),
            sum((turn.luck + turn.exchange_luck for turn in own), 0.0),
            sum((turn.loss for turn in own), 0.0),
            sum(turn.grade in ERRORS for turn in own),
        )

    def course_rows(self) -> list[dict[str, Any]]:
        """One for each turn and side."""
        return [
            {"turn": turn, "side": side, "chance": chance}
            for turn, chances in enumerate(self.course)
            for side, chance in enumerate(chances.tolist())
        ]

    def summary(self) -> dict[str, Any]:
        """The object of `review --json`."""
        return {
            "game": self.game,
            "winner": self.winner,
            "sides": [side._asdict() for side in self.sides],
            "moves": [turn.summary() for turn in self.turns],
            "course": self.course_rows(),
        }


def review_game(stored: StoredGame) -> GameReview:
    """Steps through a game of Sequence."""
    stepper = cast(SequenceStepper, stored.begun())
    check_true_chances(stepper)
    spectator, turns, uses = (
        Spectator(stepper, stored.deal),
        list[JudgedTurn](),
        dict[tuple[int, str], str](),
    )
    for move in stored.moves:
        if (kind := stepper.move_of(move).kind) != EXCHANGE:
            judged = judge_turn(stepper, move, move_chances(stepper), stored.colours)
            if len(turns) == judged.turn:
                turns += [judged] * (kind != TAKE)
            elif judged.loss > turns[-1].loss and not turns[-1].missed_win:
                turns[-1] = judged  # A turn of a draft is known by the worse of its two choices.
        spectator.play(move)
        for luck in spectator.luck[1 + len(uses) :]:
            uses[luck.turn, str(luck.kind)] = use_of(stepper, luck.seat, luck.card or "")
    spectator.finish([stored.row[f"score{side}"] for side in range(len(stored.entrants))])
    return GameReview(
        stored.game,
        stored.entrants,
        [shown_names(stored.plan)[name] for name in stored.entrants],
        [shown_members(stored.plan)[it.name] for it in stored.plan.seated(stored.entrants)],
        stored.colours,
        stepper.result()["winner"],
        stepper.table.seat if stepper.table.end == PLAYING else None,
        [_with_luck(turn, spectator.luck, len(stored.entrants)) for turn in turns],
        spectator.course,
        spectator.luck,
        uses,
        bool(stepper.rules.draft),
    )


def _with_luck(turn: JudgedTurn, luck: list[Luck], sides: int) -> JudgedTurn:
    own = {each.kind: each.of(turn.side) for each in luck[1:] if each.turn == turn.turn}
    return turn._replace(
        luck=own.get("draw", 0.0),
        exchange_luck=own.get("exchange", 0.0),
        hand_luck=luck[0].of(turn.side) if turn.turn < sides else 0.0,
    )
