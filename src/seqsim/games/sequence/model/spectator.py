"""The chances that a spectator gives, who sees every hand but not the order of the pile.

The seat to move is taken to make its best move. The network then looks at the table from each seat,
and what it makes of them all is weighed by numbers that are fitted for the table.
"""

import math
from typing import Annotated, Final

import numpy as np
from numba import types
from numpy.typing import NDArray

from seqsim.engine.board.lines import new_sequences
from seqsim.engine.board.state import DIRECTIONS, EMPTY
from seqsim.engine.board.values import fills_line, still_needed
from seqsim.engine.chance import fraction, slips_of
from seqsim.engine.limits import BOARD_SIDES
from seqsim.engine.loop import Routines, open_game
from seqsim.engine.outcome import PLAYING
from seqsim.engine.table import NONE, copy_position, next_seat
from seqsim.games.sequence.constants import CHANCE_TERMS, MAX_GOAL
from seqsim.games.sequence.model.judge import (
    ALWAYS,
    activity_at,
    corrected,
    has_won,
    judge_at,
    log_odds_seen,
    rate_moves,
    try_move,
)
from seqsim.games.sequence.play.draft import lay_face_up
from seqsim.games.sequence.play.hands import add_to_hand, add_to_pile, discard
from seqsim.games.sequence.play.heart import completes_heart
from seqsim.games.sequence.play.moves import find_options
from seqsim.games.sequence.play.state import WILD, State, is_taking, layout_at, state_at
from seqsim.kernels.instructions import call_at
from seqsim.kernels.jit import entry, kernel, long_running
from seqsim.kernels.numba_types import Matrix
from seqsim.kernels.vectors import UNITS

# A seat's outlook: its log-odds, their other terms, its side, whether its hand can finish a
# Sequence or win at once, and the network's last two layers.
LOG_ODDS: Final = 0
_FIRST_TERM: Final = 1
_FIRST_SIDE: Final = _FIRST_TERM + CHANCE_TERMS - ALWAYS
_CAN_FINISH: Final = _FIRST_SIDE + BOARD_SIDES
_CAN_WIN: Final = _CAN_FINISH + 1
_FIRST_UNIT: Final = _CAN_WIN + 1
OUTLOOK: Final = _FIRST_UNIT + 2 * UNITS
_SUREST = 8.0
_MARKED = 4.0  # Large, so that the fit is slow to pull their weights to nothing.

# What is written down with each turn of a sample.
DEAL, SIDE, WINNERS, BEST_WINS, PLAYED_WINS = range(5)
SAMPLE_FACTS: Final = 5

Row = Annotated[NDArray[np.float32], types.float32[::1]]
Rows = Annotated[NDArray[np.float32], types.float32[:, ::1]]
Blocks = Annotated[NDArray[np.float32], types.float32[:, :, ::1]]
Chances = Annotated[NDArray[np.float64], types.float64[::1]]


@kernel
def _most_finished(trial: State) -> int:
    """The most Sequences that one card of the seat's hand would finish."""
    layout, most, has_wild = layout_at(trial.layout), 0, False
    for special in range(layout.special_count):
        card = layout.specials[special]
        has_wild |= layout.power[card] == WILD and trial.in_hand[card, trial.seat] > 0
    for cell in range(layout.cells):
        card, finished = layout.card_at[cell], 0
        if (
            trial.owner[cell] == EMPTY
            and card != NONE
            and (has_wild or trial.in_hand[card, trial.seat])
        ):
            for direction in range(DIRECTIONS * fills_line(trial, cell, trial.side)):
                finished += new_sequences(trial, cell, direction, trial.side)
            finished += MAX_GOAL * completes_heart(trial, cell, trial.side)
        most = max(most, finished)
    return most


@entry
def _note_outlook(trial: State, has_drawn: bool, outlook: Row) -> None:
    log_odds = corrected(trial, log_odds_seen(trial, has_drawn))
    judge = judge_at(layout_at(trial.layout).judge)
    outlook[LOG_ODDS] = max(min(log_odds, _SUREST), -_SUREST)
    for term in range(ALWAYS, CHANCE_TERMS):
        outlook[_FIRST_TERM + term - ALWAYS] = judge.terms[term]
    for side in range(BOARD_SIDES):
        outlook[_FIRST_SIDE + side] = side == trial.side
    finished = _most_finished(trial)
    outlook[_CAN_FINISH] = _MARKED * (finished > 0)
    outlook[_CAN_WIN] = _MARKED * (finished >= still_needed(trial, trial.side))
    for unit in range(2 * UNITS):
        outlook[_FIRST_UNIT + unit] = activity_at(judge.activity).layers[
            0, unit // UNITS, unit % UNITS
        ]


@entry
def _note_outlooks(trial: State, outlooks: Rows) -> None:
    """Each seat's, from the one that has just moved on. It ends facing the last of them."""
    _note_outlook(trial, False, outlooks[0])
    for place in range(1, trial.players):
        next_seat(trial)
        _note_outlook(trial, True, outlooks[place])


@entry
def _add_chances(
    game: State, outlooks: Rows, weights: Rows, share: float, chances: Chances
) -> None:
    strengths = np.zeros(game.sides)
    for place in range(game.players):
        for number in range(OUTLOOK):
            strengths[(game.side + place) % game.sides] += (
                weights[place, number] * outlooks[place, number]
            )
    top, total = strengths.max(), 0.0
    for side in range(game.sides):
        strengths[side] = math.exp(strengths[side] - top)
        total += strengths[side]
    for side in range(game.sides):
        chances[side] += share * strengths[side] / total


@kernel
def _world(game: State, number: int) -> State:
    world = state_at(game.real + number * game.size)
    copy_position(world, game)
    return world


@kernel
def _copies_in_pile(game: State, card: int) -> int:
    copies = 0
    for place in range(game.pile_size):
        copies += game.pile[place] == card
    return copies


@kernel
def _take_back(game: State, card: int) -> None:
    discard(game, game.seat, card)
    game.discarded[card] -= 1


@entry
def watch(game: State, weights: Rows, drawn: int, now: Chances, before: Chances) -> None:
    """Adds each side's chance to `now`, and to `before` its mean over what could have been drawn.

    `drawn` is the last seat's new card, if any. The others are those of the real pile, so that a
    card's luck averages exactly zero.
    """
    world = _world(game, 1)
    find_options(world)
    trial = try_move(world, rate_moves(world, True))
    if has_won(trial):
        now[game.side] += 1
        before[game.side] += 1
        return
    outlooks = np.empty((game.players, OUTLOOK), np.float32)
    _note_outlooks(trial, outlooks)
    _add_chances(game, outlooks, weights, 1.0, now)
    if drawn == NONE:
        _add_chances(game, outlooks, weights, 1.0, before)
        return
    _take_back(trial, drawn)
    add_to_pile(trial, drawn, 1)
    for card in range(layout_at(game.layout).kinds):
        copies = _copies_in_pile(trial, card)
        if copies:
            add_to_hand(trial, trial.seat, card)
            _note_outlook(trial, True, outlooks[game.players - 1])
            _add_chances(game, outlooks, weights, copies / trial.pile_size, before)
            _take_back(trial, card)


@entry
def watch_exchange(game: State, weights: Rows, drawn: int, now: Chances, before: Chances) -> None:
    """The same where the seat to move has just drawn a card for a dead one."""
    world, chances, unused = _world(game, 2), np.zeros(game.sides), np.zeros(game.sides)
    _take_back(world, drawn)
    add_to_pile(world, drawn, 1)
    for card in range(layout_at(game.layout).kinds):
        copies = _copies_in_pile(world, card)
        if copies:
            add_to_hand(world, world.seat, card)
            chances[:] = 0.0
            watch(world, weights, NONE, chances, unused)
            for side in range(game.sides):
                before[side] += chances[side] * copies / world.pile_size
                now[side] += chances[side] * (card == drawn)
            _take_back(world, card)


@entry
def watch_turn_up(game: State, weights: Rows, card: int, now: Chances, before: Chances) -> None:
    """The same for a card that has been laid face up. The best move is chosen without it."""
    world = _world(game, 1)
    lay_face_up(world, card, -1)
    add_to_pile(world, card, 1)
    find_options(world)
    trial = try_move(world, rate_moves(world, True))
    if has_won(trial):
        now[game.side] += 1
        before[game.side] += 1
        return
    outlooks = np.empty((game.players, OUTLOOK), np.float32)
    for each in range(layout_at(game.layout).kinds):
        copies = _copies_in_pile(trial, each)
        if copies:
            lay_face_up(trial, each, 1)
            _note_outlooks(trial, outlooks)
            next_seat(trial)
            _add_chances(game, outlooks, weights, copies / trial.pile_size, before)
            _add_chances(game, outlooks, weights, 1.0 * (each == card), now)
            lay_face_up(trial, each, -1)


@kernel
def _note_terms(trial: State, terms: Row) -> None:
    corrected(trial, log_odds_seen(trial, False))
    for term in range(CHANCE_TERMS):
        terms[term] = judge_at(layout_at(trial.layout).judge).terms[term]


@long_running
def sample_games(
    game: State,
    routines: Routines,
    first_deal: int,
    deals: int,
    share: float,
    facts: Matrix,
    terms: Blocks,
    outlooks: Blocks,
) -> int:
    """Plays deals, and writes down a share of their turns while there is room. Counts those.

    `terms` gets those of the best move and of the move played.
    """
    count = 0
    for deal in range(first_deal, first_deal + deals):
        first = count
        open_game(game, routines, deal)
        while game.end == PLAYING:
            move = game.forced or call_at(game.choosers[game.seat], (game,))
            if count < len(facts) and not is_taking(game) and fraction(game, slips_of(0)) < share:
                facts[count, DEAL], facts[count, SIDE] = deal, game.side
                trial = try_move(game, move)
                facts[count, PLAYED_WINS] = has_won(trial)
                _note_terms(trial, terms[count, 1])
                trial = try_move(game, rate_moves(game, True))
                facts[count, BEST_WINS] = has_won(trial)
                _note_terms(trial, terms[count, 0])
                _note_outlooks(trial, outlooks[count])
                count += 1
            call_at(routines.play, (game, move))
        for row in range(first, count):
            facts[row, WINNERS] = game.winners
    return count
