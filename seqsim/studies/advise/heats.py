"""Ranks moves by playing each out over dealings of the unseen cards."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seqsim.engine.heartbeat import HEARTBEAT_FIELDS
from seqsim.engine.table import NONE
from seqsim.games.sequence.helpers.values import block, gain
from seqsim.games.sequence.play.state import ORDINARY, REMOVER, WILD, Move
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.plugins.in_process import load_player
from seqsim.stats.intervals import DealSums, Interval, wilson
from seqsim.studies.advise.playouts import play_out

FIRST_DEALING = 1  # Dealing 0 would share its random numbers with the real deal.

# Much faster than the strongest strategies, whose few games would rank moves mostly by luck.
_PLAYOUT_STRATEGY = "line-value:save_jacks=true"
_FINALISTS = 5
_JACK_MOVES = 6  # For each kind of Jack: its other moves would only thin out the games.
_HEATS_SHARE = 0.4
_GAMES_AT_ONCE = 2000  # Ctrl-C is noticed only between calls to compiled code.

Wins = NDArray[np.int64]


class Rating(NamedTuple):
    """A move's chance of winning."""

    move: Move
    chance: Interval
    games: int = 0
    too_close: bool = False


class Heats:
    """Plays on a `trial` table, from the position on a stepper's."""

    def __init__(self, stepper: SequenceStepper, trial: SequenceStepper) -> None:
        self._stepper, self._game, self._trial = stepper, stepper.table, trial
        self._player = load_player(_PLAYOUT_STRATEGY, stepper)
        for seat in range(self._game.players):
            self._player.sit(trial, seat)
        self._heartbeat = np.zeros(HEARTBEAT_FIELDS, np.int64)
        self._next_dealing = FIRST_DEALING

    def rank(self, moves: list[Move], games: int, top: int) -> list[Rating]:
        """Heats pick the finalists, and new dealings rate them: luck in a heat flatters none."""
        self._next_dealing = FIRST_DEALING
        moves, finalists = self._shortlist(moves, top), max(top, _FINALISTS)
        heat_games = int(games * _HEATS_SHARE) if len(moves) > finalists else 0
        moves = self._run_heats(moves, heat_games, finalists)
        wins = self._play_round(moves, games - heat_games)
        ranking = sorted(moves, key=lambda move: -wins[move].sum())
        best = wins[ranking[0]]
        return [
            Rating(
                move,
                wilson(float(wins[move].mean()), len(best)),
                len(best),
                too_close=move != ranking[0] and _too_close(best, wins[move]),
            )
            for move in ranking
        ]

    def _shortlist(self, moves: list[Move], top: int) -> list[Move]:
        view, powers = self._stepper.view, self._stepper.layout.power
        by_power: dict[int, list[Move]] = {ORDINARY: [], WILD: [], REMOVER: []}
        for move in sorted(moves, key=lambda move: -gain(view, move) - block(view, move)):
            by_power[ORDINARY if move.card == NONE else powers[move.card]].append(move)
        most = max(top, _JACK_MOVES)
        return by_power[ORDINARY] + by_power[WILD][:most] + by_power[REMOVER][:most]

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


def _too_close(best: Wins, other: Wins) -> bool:
    lead = DealSums()
    lead.add(best - other)
    return not lead.difference().excludes(0)
