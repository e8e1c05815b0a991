"""Asks the network what a move does to a side's chance, and corrects that for the table."""

import ctypes
import math

import numpy as np

from seqsim.engine.board.chips import occupy
from seqsim.engine.board.state import EMPTY, MAX_CELLS
from seqsim.engine.board.values import fills_line, still_needed
from seqsim.engine.table import NONE, copy_part, note_event, pack_move, unpack_move
from seqsim.games.sequence.constants import CHANCE_TERMS, MAX_GOAL
from seqsim.games.sequence.model.network import (
    Activity,
    Network,
    keep_facts,
    keep_sight,
    log_odds_in,
    log_odds_of,
    logistic,
    pool_trial,
    restore_kind,
    set_kind,
    through_layers,
)
from seqsim.games.sequence.model.sight import RECENT, Sight, kind_again, look, note_hand
from seqsim.games.sequence.play.chips import (
    count_and_lock,
    count_chip,
    place_chip,
    raised_directions,
    remove_chip,
    remove_from_sequences,
)
from seqsim.games.sequence.play.draft import take_face_up
from seqsim.games.sequence.play.hands import add_to_hand, discard
from seqsim.games.sequence.play.heart import has_heart, heart_gaps_of
from seqsim.games.sequence.play.moves import list_moves
from seqsim.games.sequence.play.state import (
    AFTER_EXCHANGE,
    AFTER_MOVE,
    CLAIM,
    ORDINARY,
    PASS,
    PLACE,
    REMOVE,
    State,
    has_draft,
    is_taking,
    layout_at,
    state_at,
)
from seqsim.kernels.instructions import cast_to
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.records import Array, Record, array, record

# The log-odds are cut into four stretches, so that each can have a slope of its own.
STRETCHES, _KNOT = 4, 2.0
ALWAYS, OWN_NEED, RIVALS_NEED, WHEN_LATE = range(STRETCHES, CHANCE_TERMS)
_FEW_CHIPS = 20
_NOT_RATED = -math.inf
ACTIVITY_BYTES = ctypes.sizeof(Activity)
_TALLIES = State.fields["line_states"].offset, State.fields["spent"].offset  # A trial needs none.


@record
class Judge(Record):
    """The model at one table: the addresses of its network and of its room to work."""

    network: int
    activities: int  # One for each side, since little changes between a side's own sights.
    activity: int  # The one last used.
    sight: int
    trial: int
    # Self-play leaves a network too sure of itself. These correct its log-odds.
    slope: float
    intercept: float
    slope_when_ahead: float  # Added to the slope above even odds.
    terms: Array[float] = array(np.float64, CHANCE_TERMS)  # Of the position last judged.
    rows: Array[int] = array(np.uint16, 2, MAX_CELLS)  # Of a turn's moves: by Jack, and by cell.


judge_at = cast_to(Judge)
network_at = cast_to(Network)
activity_at = cast_to(Activity)
sight_at = cast_to(Sight)


@entry
def try_move(game: State, move: int) -> State:
    """A copy of the game in which a legal move is made, and no card is drawn yet."""
    trial = state_at(judge_at(layout_at(game.layout).judge).trial)
    copy_part(trial, game, 0, _TALLIES[0])
    copy_part(trial, game, _TALLIES[1], game.size)
    trial.follows_lines = False
    kind, card, cell = unpack_move(move)
    if is_taking(game):
        take_face_up(trial, card)
        trial.taking *= trial.taking == AFTER_EXCHANGE  # That tells of a move still to come.
        return trial
    if kind == REMOVE and layout_at(game.layout).locks:
        remove_chip(trial, cell)
    elif kind == REMOVE:
        remove_from_sequences(trial, cell)
    elif kind in (PLACE, CLAIM):
        side = trial.side
        full = place_chip(trial, cell, side) if kind == PLACE else occupy(trial, cell, side)
        count_and_lock(trial, cell, side, raised_directions(trial, cell, side, full))
    if card != NONE:
        discard(trial, trial.seat, card)
        trial.taking = AFTER_MOVE * has_draft(game)
    note_event(trial, trial.seat, move, NONE)
    return trial


@kernel
def has_won(trial: State) -> bool:
    """Whether the move that was tried wins the game."""
    holds_heart = has_heart(trial) and heart_gaps_of(trial, trial.side, NONE) == 0
    return holds_heart or still_needed(trial, trial.side) <= 0


@kernel
def _activity_of(judge: Judge, side: int) -> Activity:
    judge.activity = judge.activities + side * ACTIVITY_BYTES
    return activity_at(judge.activity)


@kernel
def _tempered(judge: Judge, log_odds: float) -> float:
    return judge.slope * log_odds + judge.intercept + judge.slope_when_ahead * max(log_odds, 0.0)


@entry
def log_odds_seen(trial: State, has_drawn: bool) -> float:
    """The network's log-odds for the seat that has just moved, as at the table it learned at."""
    layout = layout_at(trial.layout)
    judge = judge_at(layout.judge)
    sight = sight_at(judge.sight)
    look(sight, trial, has_drawn)
    active, network = _activity_of(judge, trial.side), network_at(judge.network)
    return _tempered(judge, log_odds_of(active, network, sight, layout))


@entry
def corrected(trial: State, log_odds: float) -> float:
    """Those log-odds at this table. The judge is left with their terms."""
    terms = judge_at(layout_at(trial.layout).judge).terms
    terms[0], terms[1] = min(log_odds + _KNOT, 0.0), max(min(log_odds, 0.0), -_KNOT)
    terms[2], terms[3] = min(max(log_odds, 0.0), _KNOT), max(log_odds - _KNOT, 0.0)
    nearest = MAX_GOAL
    for side in range(trial.sides):
        nearest = nearest if side == trial.side else min(nearest, still_needed(trial, side))
    terms[ALWAYS], terms[OWN_NEED], terms[RIVALS_NEED] = 1, still_needed(trial, trial.side), nearest
    # A lead is worth less as the turns or the chips run out, since a draw shares the point.
    lateness = max(trial.turns / trial.turn_limit, 1 - trial.chips_left[trial.side] / _FEW_CHIPS)
    terms[WHEN_LATE] = lateness * lateness * (terms[1] + terms[2])
    total = 0.0
    for term in range(CHANCE_TERMS):
        total += trial.correction[trial.side, term] * terms[term]
    return total


@entry
def _log_odds_after(game: State, move: int, is_corrected: bool) -> float:
    trial = try_move(game, move)
    if has_won(trial):
        return math.inf
    log_odds = log_odds_seen(trial, unpack_move(move)[1] == NONE)
    return corrected(trial, log_odds) if is_corrected else log_odds


@kernel
def _as_chance(log_odds: float) -> float:
    return max(logistic(log_odds), 1.0 * (log_odds == math.inf))


@kernel
def chance_after(game: State, move: int, is_corrected: bool) -> float:
    """The mover's chance after a legal move, before it draws."""
    return _as_chance(_log_odds_after(game, move, is_corrected))


@kernel
def _is_quiet(game: State, move: int) -> bool:
    """Whether a move does no more than spend a card, and put a chip on or take one off."""
    kind, _, cell = unpack_move(move)
    if layout_at(game.layout).is_varied:
        return False
    if kind == PLACE:
        return not fills_line(game, cell, game.side)
    return kind == REMOVE and layout_at(game.layout).locks != 0


@kernel
def _pool_quiet(trial: State, move: int, row: int) -> None:
    """For a trial of a pass, whose sight has been kept. Only the spaces of one card change."""
    layout, (kind, card, cell) = layout_at(trial.layout), unpack_move(move)
    judge, owner = judge_at(layout.judge), trial.side if kind == PLACE else trial.owner[cell]
    active, network = activity_at(judge.activity), network_at(judge.network)
    sight, shown = sight_at(judge.sight), layout.card_at[cell]
    count_chip(trial, cell, owner, 1 if kind == PLACE else -1)
    trial.owner[cell] = owner if kind == PLACE else EMPTY
    discard(trial, trial.seat, card)
    note_hand(sight, trial)
    keep_facts(active, network, sight, layout)
    for space in range(layout.first_space[shown], layout.first_space[shown + 1]):
        at = layout.spaces[space]
        recency = RECENT * (at == cell or sight.kinds[at] >= RECENT)
        set_kind(active, layout, at, kind_again(sight, trial, at) + recency, True)
    pool_trial(active, network, layout, row)
    for space in range(layout.first_space[shown], layout.first_space[shown + 1]):
        restore_kind(active, layout, layout.spaces[space], sight.kinds[layout.spaces[space]])
    count_chip(trial, cell, owner, -1 if kind == PLACE else 1)
    trial.owner[cell] = EMPTY if kind == PLACE else owner
    add_to_hand(trial, trial.seat, card)
    trial.discarded[card] -= 1


@kernel
def _rate_quiet(game: State, is_corrected: bool) -> None:
    """Gives the listed moves that are not yet rated their log-odds, to the same last digit."""
    layout, rows = layout_at(game.layout), 1
    judge, trial = judge_at(layout.judge), try_move(game, pack_move(PASS, NONE, NONE))
    active, network = _activity_of(judge, game.side), network_at(judge.network)
    look(sight_at(judge.sight), trial, False)
    keep_sight(active, network, sight_at(judge.sight), layout)
    for cell in range(layout.cells):
        judge.rows[0, cell] = judge.rows[1, cell] = 0
    for index in range(game.move_count):
        _, card, cell = unpack_move(game.moves[index])
        if game.scores[index] == _NOT_RATED:
            is_jack = int(layout.power[card] != ORDINARY)  # The network tells no suits apart.
            if not judge.rows[is_jack, cell]:
                _pool_quiet(trial, game.moves[index], rows)
                judge.rows[is_jack, cell], rows = rows, rows + 1
    through_layers(active, network, rows)
    for index in range(game.move_count):
        kind, card, cell = unpack_move(game.moves[index])
        if game.scores[index] == _NOT_RATED:
            row = judge.rows[int(layout.power[card] != ORDINARY), cell]
            log_odds = _tempered(judge, log_odds_in(active, network, row))
            trial.chips_left[game.side] = game.chips_left[game.side] - (kind == PLACE)
            game.scores[index] = corrected(trial, log_odds) if is_corrected else log_odds


@entry
def rate_moves(game: State, is_corrected: bool) -> int:
    """Lists the legal moves with each one's `chance_after` in `scores`, and gives the best move."""
    count, has_quiet = list_moves(game), False
    for index in range(count):
        if _is_quiet(game, game.moves[index]):
            game.scores[index], has_quiet = _NOT_RATED, True
        else:
            game.scores[index] = _log_odds_after(game, game.moves[index], is_corrected)
    if has_quiet:
        _rate_quiet(game, is_corrected)
    for index in range(count):
        game.scores[index] = _as_chance(game.scores[index])
    best = 0
    for index in range(count):
        best = index if game.scores[index] > game.scores[best] else best
    return game.moves[best]
