"""Ranks the moves of a position: by the model, or by playing them out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from seqsim.engine.table import NONE, pack_move
from seqsim.errors import InputError
from seqsim.games.display.board_picture import Cell
from seqsim.games.sequence.chances import move_chances
from seqsim.games.sequence.play.state import AFTER_EXCHANGE, EXCHANGE, TAKE, Move
from seqsim.games.sequence.reasons import reason_for
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.stats.intervals import Interval
from seqsim.studies.advise.playouts import (
    FIRST_DEALING,
    Heats,
    Rating,
    card_to_turn_in,
    imagine_on,
    losing_gaps,
    try_move,
)

_TOO_CLOSE = 0.005
_CERTAIN = Interval(1.0, 1.0, 1.0)


@dataclass(frozen=True)
class RatedMove:
    """A move, and the chance of winning after it."""

    card: str | None
    cell: Cell | None
    reason: str
    chance: Interval | None  # None where no true one can be had. Only games give it any width.
    games: int  # Those played on from it: none if the model rated it, or if it wins at once.
    too_close: bool = False  # Whether it cannot be told from the first move.

    def summary(self) -> dict[str, Any]:
        """The move as `--json` has it."""
        value, low, high = self.chance or (None, None, None)
        return {
            "card": self.card,
            "cell": list(self.cell) if self.cell else None,
            "win_chance": value,
            "low": low if self.games else None,
            "high": high if self.games else None,
            "games": self.games,
            "too_close": self.too_close,
            "reason": self.reason,
        }


@dataclass(frozen=True)
class Advice:
    """What to do. There are no moves if all depends on the card that replaces a dead one."""

    moves: list[RatedMove]  # Best first.
    turn_in: str | None = None
    threats: list[Cell] = field(default_factory=list)  # Gaps in fours that would lose the game.
    threats_left: int = 0  # The fewest of those that a move leaves.
    takes_risk: bool = False  # Whether the best move leaves more.
    gamble: RatedMove | None = None  # One that leaves more, and is not ranked, but may be better.
    take: str | None = None  # The face-up card for `turn_in`, or else for the first move.

    def summary(self) -> dict[str, Any]:
        """The advice as `--json` has it."""
        return {"moves": [move.summary() for move in self.moves], "turn_in": self.turn_in} | (
            {"take": self.take} if self.take else {}
        )


class Adviser:
    """Advises whoever is to move at a stepper's table, and leaves that table as it is."""

    def __init__(self, stepper: SequenceStepper, colours: Sequence[str]) -> None:
        self._stepper, self._game, self._colours = stepper, stepper.table, colours
        players, sides = self._game.players, self._game.sides
        self._trial = SequenceStepper(stepper.rules, players, sides, stepper.routines.seed)

    def advise(self, games: int | None, top: int) -> Advice:
        """The `top` best moves, by the model, or else by playing so many games."""
        if games is not None and self._stepper.rules.draft:
            raise InputError("In a draft only the model gives advice. Leave out --games.")
        if self._game.taking:
            chances = (
                self._before_a_move()
                if self._game.taking == AFTER_EXCHANGE
                else self._by_the_model()
            )
            return Advice(list(map(self._described, _by_chance(chances, list(chances))[:top])))
        dead = card_to_turn_in(self._game)
        turn_in = None if dead == NONE else self._stepper.cards[dead]
        if turn_in and self._stepper.rules.draft:
            best = next(iter(self._before_a_move(Move(EXCHANGE, dead, NONE))))
            return Advice([], turn_in, take=self._stepper.cards[best.card])
        if turn_in and self._game.forced:
            return Advice([], turn_in)
        chances = self._best_for_each_cell() if games is None else {}
        moves = list(chances) or self._thriftiest_for_each_cell()
        if winning := [move for move in moves if self._try(move)]:
            return Advice([self._described(Rating(move, _CERTAIN)) for move in winning[:top]])
        threats = losing_gaps(self._game, self._game.side)
        left = {move: self._threats_after(move) for move in moves}
        # Gaps differ in danger, so the chances choose between moves that leave different ones.
        safest = [move for move in moves if not any(gaps < left[move] for gaps in left.values())]
        rated = (
            _by_chance(chances, safest) if games is None else self._heats.rank(safest, games, top)
        )
        if games is not None:
            rated = self._with_the_model(rated)
        gamble = None
        if rated[0].move not in safest and not self._game.event_count:
            # The risk depends on how old the four is, which a typed position does not tell.
            gamble = self._described(rated[0])
            rated = _by_chance({move: chances[move] for move in safest}, safest)
        return Advice(
            list(map(self._described, _with_a_safe_move(rated, safest, top))),
            turn_in,
            threats=[divmod(cell, self._stepper.layout.width) for cell in threats],
            threats_left=min(map(len, left.values())),
            takes_risk=rated[0].move not in safest,
            gamble=gamble,
            take=self._card_to_take(rated[0].move) if self._stepper.rules.draft else None,
        )

    def _before_a_move(self, *exchange: Move) -> dict[Move, float]:
        """Each card that can replace a dead one, best first, by the best move that then follows."""
        chances, trial = {}, self._trial
        for card in dict.fromkeys(map(trial.cards.index, self._stepper.face_up())):
            imagine_on(trial.table, self._game, trial.routines.seed, FIRST_DEALING)
            for move in (*exchange, take := Move(TAKE, card, NONE)):
                trial.play(pack_move.function(*move))
            shared = (trial.table.winners >> self._game.side & 1) / max(
                trial.table.winners.bit_count(), 1
            )
            chances[take] = max(move_chances(trial).values(), default=shared)
        self._stepper.correct_chances(self._game)
        return dict(sorted(chances.items(), key=lambda it: -it[1]))

    def _card_to_take(self, move: Move) -> str | None:
        self._try(move)
        if not self._trial.table.taking:
            return None
        chances = move_chances(self._trial)
        best: Move = self._trial.move_of(max(chances, key=chances.__getitem__))
        return self._trial.cards[best.card]

    def _by_the_model(self) -> dict[Move, float]:
        """Best first."""
        chances = sorted(move_chances(self._stepper).items(), key=lambda it: -it[1])
        return {self._stepper.move_of(code): chance for code, chance in chances}

    @cached_property
    def _heats(self) -> Heats:
        return Heats(self._stepper, self._trial)

    def _with_the_model(self, rated: list[Rating]) -> list[Rating]:
        """Playouts are too hopeful by themselves, so all go halfway to the model's best chance."""
        chances = max(move_chances(self._stepper).values()), rated[0].chance.value
        if not (self._game.is_corrected and min(chances) > 0 and max(chances) < 1):
            return rated
        factor = math.sqrt(chances[0] / (1 - chances[0]) * (1 - chances[1]) / chances[1])
        return [
            it._replace(chance=Interval(*(p * factor / (p * factor + 1 - p) for p in it.chance)))
            for it in rated
        ]

    def _best_for_each_cell(self) -> dict[Move, float]:
        """By the model, best first."""
        by_cell: dict[int, tuple[Move, float]] = {}
        for move, chance in self._by_the_model().items():
            by_cell.setdefault(move.cell, (move, chance))
        return dict(by_cell.values())

    def _thriftiest_for_each_cell(self) -> list[Move]:
        by_cell: dict[int, Move] = {}
        for move in self._stepper.legal_moves():
            by_cell.setdefault(move.cell, move)
        return list(by_cell.values())

    def _try(self, move: Move) -> bool:
        imagine_on(self._trial.table, self._game, self._trial.routines.seed, FIRST_DEALING)
        return try_move(self._trial.table, move)

    def _threats_after(self, move: Move) -> set[int]:
        self._try(move)
        return set(losing_gaps(self._trial.table, self._game.side))

    def _described(self, rating: Rating) -> RatedMove:
        move, chance, games, too_close = rating
        card = None if move.card == NONE else self._stepper.cards[move.card]
        cell = None if move.cell == NONE else divmod(move.cell, self._stepper.layout.width)
        reason = reason_for(self._stepper, move, self._colours)
        is_known = games or chance.value == 1 or self._game.is_corrected
        return RatedMove(card, cell, reason, chance if is_known else None, games, too_close)


def _by_chance(chances: dict[Move, float], safest: list[Move]) -> list[Rating]:
    """The safest moves, and any that the model likes better than all of those."""
    first, best = next(iter(chances.items()))
    return [
        Rating(
            move,
            Interval(chance, chance, chance),
            too_close=move != first and best - chance < _TOO_CLOSE,
        )
        for move, chance in chances.items()
        if move in safest or chance > chances[safest[0]]
    ]


def _with_a_safe_move(rated: list[Rating], safest: list[Move], top: int) -> list[Rating]:
    """The first few. If those all take a risk, the last gives way to the best that does not."""
    safe = next(rating for rating in rated if rating.move in safest)
    return rated[:top] if top == 1 or safe in rated[:top] else [*rated[: top - 1], safe]
