"""Asks the network what a move, or a card that was drawn, does to a side's chance.

Those are the cards of the real pile, so that luck averages exactly zero. A mean over all the unseen
cards would not do that, since other hands keep more than their share of the Jacks.
"""

from seqsim.engine.board.chips import occupy
from seqsim.engine.board.values import still_needed
from seqsim.engine.chance import deal_key, seed_streams
from seqsim.engine.table import NONE, copy_position, note_event, unpack_move
from seqsim.games.sequence.model.network import (
    Activity,
    Network,
    Sight,
    log_odds_of,
    logistic,
    look,
)
from seqsim.games.sequence.play.chips import (
    count_and_lock,
    place_chip,
    raised_directions,
    remove_chip,
    remove_from_sequences,
)
from seqsim.games.sequence.play.hands import (
    add_to_hand,
    add_to_pile,
    discard,
    reshuffle,
    return_hand,
    take_from_pile,
)
from seqsim.games.sequence.play.moves import find_options, list_moves
from seqsim.games.sequence.play.state import CLAIM, PLACE, REMOVE, State, layout_at, state_at
from seqsim.kernels.instructions import cast_to
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.records import Record, record

OPENING_HANDS = 256  # So many are tried in the place of a real one.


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


@kernel
def _copy_of(game: State) -> State:
    world = state_at(game.real + game.size)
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
def rate_draws(game: State, move: int) -> None:
    """Puts in `scores`, for each card that can be drawn after a move, the luck of drawing it."""
    played, kinds = unpack_move(move)[1], layout_at(game.layout).kinds
    total, cards = 0.0, 0
    for card in range(kinds):
        reshuffled = game.discarded[card] + (card == played)
        copies = _copies_in_pile(game, card) if game.pile_size else reshuffled
        game.scores[card] = chance_after(game, move, card) if copies else 0.0
        total, cards = total + copies * game.scores[card], cards + copies
    for card in range(kinds):
        game.scores[card] -= total / cards


@entry
def exchange_luck(game: State, drawn: int) -> float:
    """The luck of the card that the seat to move has just drawn for a dead one."""
    world, total = _copy_of(game), 0.0
    _take_back(world, drawn)
    add_to_pile(world, drawn, 1)
    for card in range(layout_at(game.layout).kinds):
        copies = _copies_in_pile(world, card)
        if copies:
            add_to_hand(world, world.seat, card)
            find_options(world)
            total += copies * rate_moves(world)
            _take_back(world, card)
    return rate_moves(game) - total / world.pile_size


@entry
def hand_luck(game: State) -> float:
    """The luck of the whole hand of the seat to move, which is meant for its first turn."""
    world, total = _copy_of(game), 0.0
    seed_streams(world, deal_key(game.event_hash, NONE))
    for _ in range(OPENING_HANDS):
        return_hand(world, world.seat)
        for _ in range(game.hand_size[game.seat]):
            take_from_pile(world, world.seat)
        find_options(world)
        total += rate_moves(world)
    return rate_moves(game) - total / OPENING_HANDS
