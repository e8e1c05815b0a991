"""The compiled loop that plays a range of deals of any game."""

import random

import numpy as np

from seqsim.engine.chance import deal_key, mix_in_secret, scramble, seed_streams
from seqsim.engine.heartbeat import BEATS, GAMES_DONE, NOBODY, SEAT
from seqsim.engine.outcome import (
    END_ROW,
    FIRST_EXTRA_ROW,
    PLAYING,
    TRACE_ROW,
    TURNS_ROW,
    WINNERS_ROW,
)
from seqsim.engine.table import Table, copy_position, table_at
from seqsim.kernels.instructions import call_at
from seqsim.kernels.jit import borrowing, entry, kernel, long_running
from seqsim.kernels.numba_types import Matrix, Vector
from seqsim.kernels.records import Record, record


@record
class Routines(Record):
    """What the loop needs to play one game's deals; all but the first two are addresses."""

    seed: int
    secret: int  # The other half of a secret seed, or 0.
    fresh: int  # A table on which nothing has happened.
    deal: int
    start: int
    play: int
    seed_generators: int  # 0 unless a strategy uses `random` or `numpy.random`.
    # These are 0 until moves are stored, or views are sent. See `Entries`.
    number_of_move: int
    numbered_move: int
    is_open: int
    hide_cards: int
    follow: int
    plain_kinds: int  # A bit for each kind of event that `follow` can make.
    spare: int  # A table to work on.
    public_start: int  # The offsets between which a table holds no secret.
    public_stop: int


@entry
def reset(table: Table, routines: Routines, deal: int) -> None:
    """Clears the table and shuffles for a deal."""
    copy_position(table, table_at(routines.fresh))
    seed_streams(table, deal_key(routines.seed, deal))
    if routines.secret:
        mix_in_secret(table, deal_key(routines.secret, deal))


@entry
def generator_seed(seed: int, deal: int) -> int:
    """The even 32-bit seed that the global generators get for a deal."""
    return int(scramble(deal_key(seed, deal)) >> np.uint64(33)) * 2


@entry
def seed_both(seed: int) -> None:
    """Seeds Numba's own copies of the global generators."""
    np.random.seed(seed)
    random.seed(seed + 1)


@entry
def seed_generators(seed: int, deal: int) -> None:
    """The same for a deal."""
    seed_both(generator_seed(seed, deal))


@entry
def write_outcome(table: Table, outcomes: Matrix, game: int) -> None:
    """Writes down how a game went."""
    outcomes[END_ROW, game] = table.end
    outcomes[WINNERS_ROW, game] = table.winners
    outcomes[TURNS_ROW, game] = table.turns
    outcomes[TRACE_ROW, game] = table.event_hash
    for extra in range(outcomes.shape[0] - FIRST_EXTRA_ROW):
        outcomes[FIRST_EXTRA_ROW + extra, game] = table.extras[extra]


@kernel
def open_game(table: Table, routines: Routines, deal: int) -> None:
    """Deals a new game, and goes on to its first decision."""
    reset(table, routines, deal)
    if routines.seed_generators:
        call_at(routines.seed_generators, (routines.seed, deal))
    call_at(routines.deal, (table,))
    call_at(routines.start, (table,))


@borrowing
def think(table: Table, heartbeat: Vector) -> int:
    """What the seat's compiled chooser answers. If it fails, the heartbeat goes on naming it."""
    heartbeat[SEAT] = table.seat
    heartbeat[BEATS] += 1
    move = call_at(table.choosers[table.seat], (table,))
    if move >= 0:
        heartbeat[SEAT] = NOBODY
    return move


@kernel
def play_to_end(table: Table, routines: Routines, heartbeat: Vector) -> bool:
    """Plays on until the game is over, or a strategy gives no move."""
    while table.end == PLAYING:
        move = table.forced
        if not move:
            move = think(table, heartbeat)
            if move < 0:
                return False
        call_at(routines.play, (table, move))
    return True


@long_running
def play_deals(
    table: Table, routines: Routines, first_deal: int, outcomes: Matrix, heartbeat: Vector
) -> None:
    """Plays a deal for each column of `outcomes`, or until a strategy fails."""
    for game in range(outcomes.shape[1]):
        open_game(table, routines, first_deal + game)
        if not play_to_end(table, routines, heartbeat):
            return
        write_outcome(table, outcomes, game)
        heartbeat[GAMES_DONE] += 1
