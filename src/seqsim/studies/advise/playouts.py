"""Ranks moves by playing each out, over dealings of the cards that the seat cannot see."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seqsim.bots.by_hand import load_player
from seqsim.engine.board.state import EMPTY
from seqsim.engine.board.values import sequences_through, still_needed
from seqsim.engine.chance import deal_key, seed_streams
from seqsim.engine.heartbeat import HEARTBEAT_FIELDS
from seqsim.engine.loop import Routines, play_to_end
from seqsim.engine.outcome import WON
from seqsim.engine.table import NONE, copy_position, next_seat, pack_move, unpack_move
from seqsim.games.sequence.helpers import block, gain
from seqsim.games.sequence.play.hands import (
    add_to_pile,
    discard,
    first_dead_card,
    redeal_unseen,
    take_from_pile,
)
from seqsim.games.sequence.play.heart import completes_heart
from seqsim.games.sequence.play.moves import find_options
from seqsim.games.sequence.play.state import (
    EXCHANGE,
    ORDINARY,
    PASS,
    REMOVER,
    WILD,
    Move,
    State,
    has_draft,
    layout_at,
)
from seqsim.games.sequence.play.turn import play
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.kernels.instructions import address_of, call_at
from seqsim.kernels.jit import entry, long_running
from seqsim.kernels.numba_types import Vector
from seqsim.stats.intervals import DealSums, Interval, shared_confidence, wilson

FIRST_DEALING = 1  # Dealing 0 would share its random numbers with the real deal.

# Much faster than the strongest strategies, whose few games would rank moves mostly by luck.
_PLAYOUT_STRATEGY = "line-value:save_jacks=true"
_FINALISTS = 5
_JACK_MOVES = 6  # For each kind of Jack: its other moves would only thin out the games.
_HEATS_SHARE = 0.4
_GAMES_AT_ONCE = 2000  # Ctrl-C is noticed only between calls to compiled code.

Wins = NDArray[np.int64]


@entry
def imagine_on(trial: State, game: State, seed: int, dealing: int) -> None:
    """Copies a game to another stepper's table, with the unseen cards dealt afresh."""
    copy_position(trial, game)
    trial.real = address_of(trial)
    trial.remembering = 0
    seed_streams(trial, deal_key(seed, dealing))
    redeal_unseen(trial)


@entry
def _pick_over(trial: State) -> None:
    """Swaps the best card of each other hand for a new one.

    A real hand is what is left after its best cards were played, so a fresh one would be too good.
    """
    for _ in range(trial.players - 1):
        next_seat(trial)
        find_options(trial)
        card = unpack_move(trial.forced or call_at(trial.choosers[trial.seat], (trial,)))[1]
        if card != NONE:
            discard(trial, trial.seat, card)
            trial.discarded[card] -= 1
            add_to_pile(trial, card, 1)
            take_from_pile(trial, trial.seat)
    next_seat(trial)
    find_options(trial)


@entry
def card_to_turn_in(game: State) -> int:
    """A dead card that the seat to move may still turn in, or NONE."""
    return first_dead_card(game, game.seat) if game.may_exchange else NONE


@entry
def try_move(trial: State, move: Move) -> bool:
    """Turns in any dead card and makes a move. Says whether that won the game."""
    side, dead = trial.side, card_to_turn_in(trial)
    if dead != NONE and move.kind != PASS and not has_draft(trial):
        play(trial, pack_move(EXCHANGE, dead, NONE))
    play(trial, pack_move(move.kind, move.card, move.cell))
    return trial.end == WON and trial.winners == 1 << side


@entry
def losing_gaps(game: State, side: int) -> list[int]:
    """The empty cells on which one more chip would win the game for a rival of a side."""
    gaps = []
    for cell in range(layout_at(game.layout).cells):
        for rival in range(game.sides * (game.owner[cell] == EMPTY)):
            is_enough = sequences_through(game, cell, rival) >= still_needed(game, rival)
            if rival != side and (is_enough or completes_heart(game, cell, rival)):
                gaps.append(cell)
                break
    return gaps


@long_running
def play_out(
    trial: State,
    routines: Routines,
    game: State,
    move: Move,
    all_have_played: bool,
    first_dealing: int,
    wins: Vector,
    heartbeat: Vector,
) -> None:
    """Plays to the end after a move, once for each of `wins`, which gets 1 if the mover won."""
    for index in range(len(wins)):
        dealing = first_dealing + index
        imagine_on(trial, game, routines.seed, dealing)
        # Against games between experts, never doing so is too gloomy, and always too hopeful.
        if all_have_played and dealing % 2:
            _pick_over(trial)
        try_move(trial, move)
        if not play_to_end(trial, routines, heartbeat):
            raise RuntimeError("the strategy that plays the games out gave no move")
        wins[index] = trial.end == WON and trial.winners == 1 << game.side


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
                too_close=move != ranking[0] and too_close(best, wins[move], len(moves)),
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


def too_close(best: Wins, other: Wins, moves: int) -> bool:
    """Any two of the moves could have come out as these, so all such pairs are allowed for."""
    lead = DealSums()
    lead.add(best - other)
    return not lead.difference(shared_confidence(math.comb(moves, 2))).excludes(0)
