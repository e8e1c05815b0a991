"""Ranks the moves of a position by playing each out over dealings of the unseen cards."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seqsim.engine.heartbeat import HEARTBEAT_FIELDS
from seqsim.engine.table import NONE
from seqsim.games.display.board_picture import Cell
from seqsim.games.sequence.helpers.values import block, gain
from seqsim.games.sequence.play.state import ORDINARY, REMOVER, WILD, Move
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.plugins.in_process import load_player
from seqsim.stats.intervals import DealSums, Interval, wilson
from seqsim.studies.advise.playouts import (
    card_to_turn_in,
    imagine_on,
    losing_gaps,
    play_out,
    try_move,
)
from seqsim.studies.advise.reasons import reason_for

# Much faster than the strongest strategies, whose few games would rank moves mostly by luck.
_PLAYOUT_STRATEGY = "line-value:save_jacks=true"
_FINALISTS = 5
_JACK_MOVES = 6  # For each kind of Jack: its other moves would only thin out the games.
_HEATS_SHARE = 0.4
_GAMES_AT_ONCE = 2000  # Ctrl-C is noticed only between calls to compiled code.
_CERTAIN = Interval(1.0, 1.0, 1.0)

Wins = NDArray[np.int64]


@dataclass(frozen=True)
class RatedMove:
    """A move, and how the games went that were played on from it."""

    card: str | None
    cell: Cell | None
    reason: str
    chance: Interval
    games: int  # 0 for a move that wins at once.
    too_close: bool = False  # Whether the games cannot tell it from the first move.

    def summary(self) -> dict[str, Any]:
        """The move as `--json` has it."""
        value, low, high = self.chance
        return {
            "card": self.card,
            "cell": list(self.cell) if self.cell else None,
            "win_chance": value,
            "low": low,
            "high": high,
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

    def summary(self) -> dict[str, Any]:
        """The advice as `--json` has it."""
        return {"moves": [move.summary() for move in self.moves], "turn_in": self.turn_in}


class Adviser:
    """Advises whoever is to move at a stepper's table, and leaves that table as it is."""

    def __init__(self, stepper: SequenceStepper, colours: Sequence[str]) -> None:
        self._stepper, self._game, self._colours = stepper, stepper.table, colours
        players, sides = self._game.players, self._game.sides
        self._trial = SequenceStepper(stepper.rules, players, sides, stepper.routines.seed)
        self._player = load_player(_PLAYOUT_STRATEGY, stepper)
        for seat in range(players):
            self._player.sit(self._trial, seat)
        self._heartbeat = np.zeros(HEARTBEAT_FIELDS, np.int64)
        self._next_dealing = 0

    def advise(self, games: int, top: int) -> Advice:
        """The `top` best moves, found with about so many games in all."""
        self._next_dealing = 1  # Dealing 0 would share its random numbers with the real deal.
        dead = card_to_turn_in(self._game)
        turn_in = None if dead == NONE else self._stepper.cards[dead]
        if turn_in and self._game.forced:
            return Advice([], turn_in)
        moves = self._distinct_moves()
        if winning := [move for move in moves if self._try(move)]:
            return Advice([self._rated(move, _CERTAIN, 0) for move in winning[:top]])
        threats = losing_gaps(self._game, self._game.side)
        left = {move: self._threats_after(move) for move in moves}
        # Gaps differ in danger, so the games choose between moves that leave different ones.
        safest = [move for move in moves if not any(gaps < left[move] for gaps in left.values())]
        rated = self._rank(self._shortlist(safest, top), games, max(top, _FINALISTS))
        cells = [divmod(cell, self._stepper.layout.width) for cell in threats]
        return Advice(rated[:top], turn_in, cells, min(map(len, left.values())))

    def _power(self, move: Move) -> int:
        return ORDINARY if move.card == NONE else int(self._stepper.layout.power[move.card])

    def _distinct_moves(self) -> list[Move]:
        """One move for each cell, which spends no Jack if it need not; the likeliest first."""
        by_cell: dict[int, Move] = {}
        for move in self._stepper.legal_moves():
            by_cell.setdefault(move.cell, move)
        view = self._stepper.view
        return sorted(by_cell.values(), key=lambda move: -gain(view, move) - block(view, move))

    def _try(self, move: Move) -> bool:
        imagine_on(self._trial.table, self._game, self._trial.routines.seed, self._next_dealing)
        return try_move(self._trial.table, move)

    def _threats_after(self, move: Move) -> set[int]:
        self._try(move)
        return set(losing_gaps(self._trial.table, self._game.side))

    def _shortlist(self, moves: list[Move], top: int) -> list[Move]:
        shortlist = [move for move in moves if self._power(move) == ORDINARY]
        for power in (WILD, REMOVER):
            jack_moves = [move for move in moves if self._power(move) == power]
            shortlist += jack_moves[: max(top, _JACK_MOVES)]
        return shortlist

    def _rank(self, moves: list[Move], games: int, finalists: int) -> list[RatedMove]:
        """Heats pick the finalists, and new dealings rate them: luck in a heat flatters none."""
        heat_games = int(games * _HEATS_SHARE) if len(moves) > finalists else 0
        moves = self._run_heats(moves, heat_games, finalists)
        wins = self._play_round(moves, games - heat_games)
        ranking = sorted(moves, key=lambda move: -wins[move].sum())
        best = wins[ranking[0]]
        return [
            self._rated(
                move,
                wilson(float(wins[move].mean()), len(best)),
                len(best),
                too_close=move != ranking[0] and _too_close(best, wins[move]),
            )
            for move in ranking
        ]

    def _run_heats(self, moves: list[Move], games: int, finalists: int) -> list[Move]:
        """Successive halving: each heat drops the half that has won least so far."""
        heats = max(math.ceil(math.log2(len(moves) / finalists)), 0)
        won = dict.fromkeys(moves, 0)
        for _ in range(heats):
            for move, wins in self._play_round(moves, games // heats).items():
                won[move] += int(wins.sum())
            staying = max(math.ceil(len(moves) / 2), finalists)
            moves = sorted(moves, key=won.__getitem__, reverse=True)[:staying]
        return moves

    def _play_round(self, moves: list[Move], games: int) -> dict[Move, Wins]:
        """Shares games out among moves, which all meet the same new dealings."""
        dealings = max(games // len(moves), 1)
        first, trial = self._next_dealing, self._trial
        self._next_dealing += dealings
        chips = sum(self._game.owner[cell] >= 0 for cell in range(self._stepper.layout.cells))
        all_have_played = chips >= self._game.players
        wins = {move: np.zeros(dealings, np.int64) for move in moves}
        for move in moves:
            for done in range(0, dealings, _GAMES_AT_ONCE):
                part = wins[move][done : done + _GAMES_AT_ONCE]
                play_out(
                    trial.table,
                    trial.routines,
                    self._game,
                    move,
                    all_have_played,
                    first + done,
                    part,
                    self._heartbeat,
                )
        return wins

    def _rated(
        self, move: Move, chance: Interval, games: int, too_close: bool = False
    ) -> RatedMove:
        card = None if move.card == NONE else self._stepper.cards[move.card]
        cell = None if move.cell == NONE else divmod(move.cell, self._stepper.layout.width)
        reason = reason_for(self._stepper, move, self._colours)
        return RatedMove(card, cell, reason, chance, games, too_close)


def _too_close(best: Wins, other: Wins) -> bool:
    lead = DealSums()
    lead.add(best - other)
    return not lead.difference().excludes(0)
