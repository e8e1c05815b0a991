"""Makes a move on a table of its own, and asks the network what that is worth."""

from seqsim.engine.board.chips import occupy
from seqsim.engine.board.values import still_needed
from seqsim.engine.table import NONE, copy_position, note_event, unpack_move
from seqsim.games.sequence.model.network import Activity, Network, log_odds_of, logistic
from seqsim.games.sequence.model.sight import Sight, look
from seqsim.games.sequence.play.chips import (
    count_and_lock,
    place_chip,
    raised_directions,
    remove_chip,
)
from seqsim.games.sequence.play.hands import add_to_hand, discard, reshuffle
from seqsim.games.sequence.play.moves import list_moves
from seqsim.games.sequence.play.state import CLAIM, PLACE, REMOVE, State, layout_at, state_at
from seqsim.games.sequence.play.unlocking import remove_from_sequences
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.pointers import cast_to
from seqsim.kernels.records import Record, record


@record
class Judge(Record):
    """The model at one table: the addresses of its network and of its room to work."""

    network: int
    activity: int
    sight: int
    trial: int
    # Self-play leaves a network too sure of itself. These correct its log-odds.
    slope: float
    intercept: float
    slope_when_ahead: float  # Added to the slope above even odds.


judge_at = cast_to(Judge)
network_at = cast_to(Network)
activity_at = cast_to(Activity)
sight_at = cast_to(Sight)


@entry
def try_move(game: State, move: int, drawn: int) -> State:
    """A copy of the game in which a legal move is made, and a card drawn unless that is NONE."""
    trial = state_at(judge_at(layout_at(game.layout).judge).trial)
    copy_position(trial, game)
    trial.follows_lines = False
    kind, card, cell = unpack_move(move)
    if kind == REMOVE and layout_at(game.layout).locks:
        remove_chip(trial, cell)
    elif kind == REMOVE:
        remove_from_sequences(trial, cell)
    elif (kind == PLACE and place_chip(trial, cell, trial.side)) or (
        kind == CLAIM and occupy(trial, cell, trial.side)
    ):
        count_and_lock(trial, cell, trial.side, raised_directions(trial, cell, trial.side))
    if card != NONE:
        discard(trial, trial.seat, card)
    if drawn != NONE:
        if trial.pile_size == 0:
            reshuffle(trial)
        add_to_hand(trial, trial.seat, drawn)
    note_event(trial, trial.seat, move, NONE)
    return trial


@kernel
def has_won(trial: State) -> bool:
    """Whether the move that was tried wins the game."""
    return still_needed(trial, trial.side) <= 0


@entry
def chance_after(game: State, move: int, drawn: int) -> float:
    """The mover's chance after a legal move and the draw of a card; with NONE, before the draw."""
    layout, trial = layout_at(game.layout), try_move(game, move, drawn)
    if has_won(trial):
        return 1.0
    judge = judge_at(layout.judge)
    sight = sight_at(judge.sight)
    look(sight, trial, drawn != NONE or unpack_move(move)[1] == NONE)
    log_odds = log_odds_of(activity_at(judge.activity), network_at(judge.network), sight, layout)
    return logistic(
        judge.slope * log_odds + judge.intercept + judge.slope_when_ahead * max(log_odds, 0.0)
    )


@entry
def rate_moves(game: State) -> float:
    """Lists the legal moves with each one's chance in `scores`, and gives the best chance."""
    best = 0.0
    for index in range(list_moves(game)):
        game.scores[index] = chance_after(game, game.moves[index], NONE)
        best = max(best, game.scores[index])
    return best
