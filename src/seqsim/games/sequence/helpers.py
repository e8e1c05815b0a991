"""The helpers that only Sequence has: for judging moves, for cards, and for looking ahead."""

import math
from collections.abc import Callable
from typing import Any

from seqsim.engine.board.helpers import check_cell, check_line
from seqsim.engine.board.lines import cell_bit, chips_in_line, line_mask, live_lines
from seqsim.engine.board.state import grid_at
from seqsim.engine.board.tallies import is_contested
from seqsim.engine.board.values import (
    BREAKING,
    DANGER,
    FINISH,
    HOLDING,
    MOST_GAPS,
    against,
    blocked_worth,
    broken_worth,
    built_worth,
    freed_worth,
    lines_with_gaps,
    nth_rival,
    placed_worth,
    sequences_through,
    still_needed,
    worth_within,
)
from seqsim.engine.chance import CARDS, choices_of, fraction, random_bits, seed_streams
from seqsim.engine.helpers import check_seat, check_side, is_outside
from seqsim.engine.move_objects import ready_moves
from seqsim.engine.outcome import PLAYING
from seqsim.engine.table import (
    ASKED_WORLDS,
    EVENTS_KEPT,
    NONE,
    WORLDS,
    copy_position,
    event_seat,
    pack_move,
)
from seqsim.games.sequence.model.judge import chance_after, rate_moves
from seqsim.games.sequence.play.chips import is_loose, sequences_undone
from seqsim.games.sequence.play.draft import card_worth
from seqsim.games.sequence.play.hands import (
    add_to_hand,
    card_is_dead,
    redeal_unseen,
    return_hidden,
    unseen_by,
)
from seqsim.games.sequence.play.heart import (
    completes_heart,
    has_heart,
    heart_block,
    heart_gain,
    heart_gaps_of,
    is_in_heart,
)
from seqsim.games.sequence.play.moves import any_move, can_exchange, is_legal, list_moves, move_of
from seqsim.games.sequence.play.state import (
    CLAIM,
    EXCHANGE,
    ORDINARY,
    PASS,
    PLACE,
    REMOVE,
    REMOVER,
    TAKE,
    WILD,
    Move,
    State,
    View,
    has_draft,
    is_move,
    is_taking,
    layout_at,
    state_at,
    view_of,
)
from seqsim.games.sequence.play.turn import play
from seqsim.kernels.instructions import rarely
from seqsim.kernels.jit import from_python, helper, kernel
from seqsim.kernels.numba_types import Floats
from seqsim.kernels.records import address_in, owner_of

HISTORY = 32
_BAD_AGO = f"the last {HISTORY} moves are kept: ago runs from 0 to {HISTORY - 1}"

_BAD_SLOT = f"imagined games have slots from 0 to {WORLDS - 1}"


@kernel
def _adds_chip(game: State, move: Move) -> bool:
    if move.kind != PLACE and move.kind != CLAIM:
        return False
    check_cell(game, move.cell)
    return True


@kernel
def _takes_chip(game: State, move: Move) -> bool:
    if move.kind != REMOVE:
        return False
    check_cell(game, move.cell)
    if rarely(game.owner[move.cell] < 0):
        raise ValueError("that move removes a chip from a cell that has none")
    return True


@kernel
def _undone(game: State, cell: int) -> int:
    return 0 if layout_at(game.layout).locks else sequences_undone(game, cell)


@helper
def undoes(view: View, move: Move) -> int:
    """How many finished Sequences a move undoes. It is always 0 unless the rules have no locks."""
    game = state_at(view)
    return 0 if _adds_chip(game, move) or not _takes_chip(game, move) else _undone(game, move.cell)


@helper
def gain(view: View, move: Move) -> float:
    """What a move adds to my lines: 1e4 or more if it finishes one, 1e8 or more if it wins.

    For a face-up card, it is what the card could build and block, with Jacks valued highly.
    """
    game = state_at(view)
    if _adds_chip(game, move):
        worth = placed_worth(game, move.cell, game.side)
        return worth + heart_gain(game, move.cell, game.side) if has_heart(game) else worth
    if has_draft(game) and move.kind == TAKE:
        check_card(game, move.card)
        return card_worth(game, move.card)
    return freed_worth(game, move.cell, game.side) if _takes_chip(game, move) else 0.0


@helper
def block(view: View, move: Move) -> float:
    """What a move takes from opposing lines: about 1e6 if it stops a four that would win."""
    game = state_at(view)
    if _adds_chip(game, move):
        worth = blocked_worth(game, move.cell, game.side)
    elif _takes_chip(game, move):
        worth = broken_worth(game, move.cell) + FINISH * _undone(game, move.cell)
    else:
        return 0.0
    return worth + heart_block(game, move.cell) if has_heart(game) else worth


@helper
def block_within(view: View, move: Move, missing: int) -> float:
    """The part of `block` that comes from lines with at most `missing` gaps: 1 for fours."""
    game = state_at(view)
    grid = grid_at(game.layout)
    removes = _takes_chip(game, move)
    if not (removes or _adds_chip(game, move)):
        return 0.0
    # Only a removal can meet a full line, which its maker has yet to announce.
    gaps = 0 if removes else 1, min(missing + 1, grid.line, MOST_GAPS + 1)
    result = FINISH * _undone(game, move.cell) if removes and missing >= 0 else 0.0
    if has_heart(game) and missing >= 1 and heart_block(game, move.cell) >= DANGER:
        result += DANGER
    for index in range(game.sides - 1):
        rival = nth_rival(game.side, index)
        measure = against(game, BREAKING if removes else HOLDING, rival)
        result += worth_within(game, measure, move.cell, rival, gaps)
    return result


@helper
def line_gain(view: View, move: Move, line: int) -> float:
    """The part of `gain` that comes from one line; 0 if the move's cell is not in it."""
    game = state_at(view)
    check_line(game, line)
    removes = _takes_chip(game, move)
    if not (removes or _adds_chip(game, move)):
        return 0.0
    grid = grid_at(game.layout)
    ray, start = grid.line_ray[line], grid.line_start[line]
    direction = grid.ray_direction[ray]
    bit = cell_bit(grid, move.cell, direction)
    if grid.ray[move.cell, direction] != ray or not bit & line_mask(grid, start):
        return 0.0
    if not removes:
        return built_worth(game, line, game.side)
    is_freed = (live_lines(game, ray, game.side, bit) >> start) & 1
    return is_freed * grid.weights[HOLDING, chips_in_line(game, line, game.side)]


@helper
def finishes(view: View, move: Move) -> int:
    """How many Sequences a move finishes."""
    game = state_at(view)
    return sequences_through(game, move.cell, game.side) if _adds_chip(game, move) else 0


@helper
def wins(view: View, move: Move) -> bool:
    """Whether a move wins the game."""
    game = state_at(view)
    if has_heart(game) and _adds_chip(game, move) and completes_heart(game, move.cell, game.side):
        return True
    return finishes(view, move) >= max(still_needed(game, game.side), 1)


@kernel
def _has_opposing_four(game: State, cell: int, or_full_line: bool) -> bool:
    fours = 0
    for index in range(game.sides - 1):
        rival = nth_rival(game.side, index)
        fours += lines_with_gaps(game, 1, cell, rival)
        if or_full_line:  # One that its maker has yet to announce.
            fours += lines_with_gaps(game, 0, cell, rival)
    return fours > 0


@helper
def stops_four(view: View, move: Move) -> bool:
    """Whether a move fills the gap of an opposing live four, or takes a chip out of one.

    Without locks, a move that `undoes` a Sequence counts too. So does one that spoils three
    spaces of the heart.
    """
    game = state_at(view)
    if undoes(view, move):
        return True
    has_cell = _adds_chip(game, move) or _takes_chip(game, move)
    if has_heart(game) and has_cell and heart_block(game, move.cell) >= DANGER:
        return True
    # So many chips are contested that the tallies answer sooner than a test of that.
    is_quick = move.kind == REMOVE and grid_at(game.layout).is_tallied
    if not (has_cell and (is_quick or rarely(is_contested(game, move.cell)))):
        return False
    return _has_opposing_four(game, move.cell, move.kind == REMOVE)


@from_python(ready_moves(View))
@helper
def legal_moves(view: View) -> list[Move]:
    """Every move that I can make now, those that spend no Jack first."""
    game = state_at(view)
    moves = [move_of(0)] * list_moves(game)  # A list that grows is copied again and again.
    for index in range(len(moves)):
        moves[index] = move_of(game.moves[index])
    return moves


@helper
def random_move(view: View) -> Move:
    """One of my playable cards at random, on one of its cells at random."""
    if state_at(view).end != PLAYING:
        raise ValueError("the game is over, so there is no move to make")
    return any_move(state_at(view))


@helper
def exchanges(view: View) -> list[Move]:
    """The dead cards that I may still turn in this turn, as moves. See `hand.keep_dead`."""
    game = state_at(view)
    kinds = layout_at(game.layout).kinds if game.end == PLAYING else 0
    return [Move(EXCHANGE, card, NONE) for card in range(kinds) if can_exchange(game, card)]


@helper
def must_spend_jack(view: View) -> bool:
    """Whether every legal move that I have uses a Jack."""
    game = state_at(view)
    return not (game.has_plain_card or game.claim_count or game.forced or is_taking(game))


@kernel
def _past_event(view: View, ago: int) -> int:
    if not 0 <= ago < HISTORY:
        raise ValueError(_BAD_AGO)
    game = state_at(view)
    for back in range(min(game.event_count, EVENTS_KEPT)):
        event = game.events[(game.event_count - 1 - back) & (EVENTS_KEPT - 1)]
        if is_move(move_of(event).kind):
            if ago == 0:
                return event
            ago -= 1
    return NONE


@helper
def past_move(view: View, ago: int) -> Move:
    """Anyone's latest move for `ago=0`, and so back to 31; exchanges, takes and penalties count.

    From before the game began it is a PASS.
    """
    event = _past_event(view, ago)
    return move_of(pack_move(PASS, NONE, NONE) if event == NONE else event)


@helper
def past_seat(view: View, ago: int) -> int:
    """The seat that made `past_move(view, ago)`, or -1 from before the game began."""
    event = _past_event(view, ago)
    return NONE if event == NONE else event_seat(event)


@helper
def is_locked(view: View, cell: int) -> bool:
    """Whether a cell holds a chip that can no longer be removed, or is a claimed corner."""
    game = state_at(view)
    check_cell(game, cell)
    return game.owner[cell] >= 0 and not is_loose(game, cell)


@helper
def has_corner(view: View, line: int) -> bool:
    """Whether a line passes through a corner."""
    game = state_at(view)
    check_line(game, line)
    return layout_at(game.layout).corners_in[line] > 0


@helper
def chips_left(view: View, side: int) -> int:
    """How many chips a side can still place; thousands, if chips do not run out."""
    check_side(state_at(view), side)
    return state_at(view).chips_left[side]


@kernel
def check_card(game: State, card: int) -> None:
    """Refuses a card that is not in the deck."""
    if rarely(is_outside(card, layout_at(game.layout).kinds)):
        raise ValueError("no such card: cards run from 0 to card_count(view) - 1")


@kernel
def _power(view: View, card: int) -> int:
    game = state_at(view)
    if card == NONE:
        return ORDINARY
    check_card(game, card)
    return layout_at(game.layout).power[card]


@helper
def card_count(view: View) -> int:
    """How many kinds of card there are. They are numbered from 0."""
    return layout_at(state_at(view).layout).kinds


def card_name(view: View, card: int) -> str:
    """A card as people write it, such as `7H`. Plain Python only."""
    in_hand(view, card)  # Refuses a card that is not in the deck.
    name: str = owner_of(view).cards[card]
    return name


@helper
def is_jack(view: View, card: int) -> bool:
    """Whether a card is a Jack of either kind. False for -1, the card of a claim."""
    return _power(view, card) != ORDINARY


@helper
def is_two_eyed(view: View, card: int) -> bool:
    """Whether a card is wild."""
    return _power(view, card) == WILD


@helper
def is_one_eyed(view: View, card: int) -> bool:
    """Whether a card removes a chip."""
    return _power(view, card) == REMOVER


@helper
def is_dead(view: View, card: int) -> bool:
    """Whether all of a card's spaces are covered. Jacks are never dead."""
    check_card(state_at(view), card)
    return card_is_dead(state_at(view), card)


@helper
def hand(view: View) -> list[int]:
    """The cards in my hand, a card twice if I hold it twice."""
    game = state_at(view)
    cards = []
    for card in range(layout_at(game.layout).kinds):
        for _ in range(game.in_hand[card, game.seat]):
            cards.append(card)
    return cards


@helper
def in_hand(view: View, card: int) -> int:
    """How many copies of a card I hold."""
    game = state_at(view)
    check_card(game, card)
    return game.in_hand[card, game.seat]


@helper
def discarded(view: View, card: int) -> int:
    """How many copies of a card have been discarded since the last reshuffle."""
    check_card(state_at(view), card)
    return state_at(view).discarded[card]


@helper
def unseen(view: View, card: int) -> int:
    """How many copies of a card are in the pile or hidden in other hands."""
    game = state_at(view)
    check_card(game, card)
    return unseen_by(game, game.seat, card)


@helper
def face_up(view: View) -> list[int]:
    """The cards that lie face up in a draft, a card twice if both copies do."""
    game = state_at(view)
    kinds = layout_at(game.layout).kinds
    return [card for card in range(kinds) for _ in range(game.face_up[card])]


@helper
def known(view: View, seat: int, card: int) -> int:
    """How many copies of a card everyone knows a seat to hold, since it took them in a draft."""
    game = state_at(view)
    check_seat(game, seat)
    check_card(game, card)
    return game.known[card, seat]


@helper
def in_heart(view: View, cell: int) -> bool:
    """Whether a cell is one of the four centre spaces, under rules by which they win."""
    check_cell(state_at(view), cell)
    return is_in_heart(state_at(view), cell)


@helper
def heart_gaps(view: View, side: int) -> int:
    """How many of those four a side lacks; -1 if a rival holds one, or if they do not win."""
    game = state_at(view)
    check_side(game, side)
    return heart_gaps_of(game, side, NONE) if has_heart(game) else NONE


@helper
def hand_size(view: View, seat: int) -> int:
    """How many cards a seat holds."""
    check_seat(state_at(view), seat)
    return state_at(view).hand_size[seat]


@helper
def pile_size(view: View) -> int:
    """How many cards are left to draw before the next reshuffle."""
    return state_at(view).pile_size


@helper
def card_at(view: View, cell: int) -> int:
    """The card that a cell shows, or -1 on a corner."""
    game = state_at(view)
    check_cell(game, cell)
    return layout_at(game.layout).card_at[cell]


@helper
def spaces_of(view: View, card: int) -> list[int]:
    """The cells that show a card, covered or not. A Jack has none."""
    check_card(state_at(view), card)
    layout = layout_at(state_at(view).layout)
    first = layout.first_space[card]
    cells = [0] * (layout.first_space[card + 1] - first)
    for index in range(len(cells)):
        cells[index] = layout.spaces[first + index]
    return cells


@kernel
def _copy_into(game: State, slot: int) -> State:
    is_asking = state_at(game.real).is_asking
    if not 0 <= slot < (ASKED_WORLDS if is_asking else WORLDS):
        raise ValueError(_BAD_SLOT)
    world = state_at(game.real + (1 + WORLDS * is_asking + slot) * game.size)
    copy_position(world, game)
    return world


@kernel
def imagined(world: View) -> State:
    """The state behind a view, unless that is the real game."""
    if not state_at(world).is_imagined:
        raise ValueError("this works only on an imagined game: call imagine(view, slot) first")
    return state_at(world)


@helper
def imagine(view: View, slot: int) -> View:
    """A copy of the game with the unseen cards dealt at random, kept in a slot from 0 to 7.

    Every helper reads it as the seat to move there would. Nobody slips in it, and everyone turns
    in dead cards if the rules allow it.
    """
    game = state_at(view)
    key = random_bits(game, choices_of(game.seat))
    world = _copy_into(game, slot)
    seed_streams(world, key)
    redeal_unseen(world)
    return view_of(world)


@helper
def branch(world: View, slot: int) -> View:
    """An exact copy of an imagined game in another slot, down to the cards still to come."""
    return view_of(_copy_into(imagined(world), slot))


@helper
def play_on(world: View, move: Move) -> None:
    """Makes a move in an imagined game, and goes on to the next seat that has a choice."""
    game = imagined(world)
    if not is_legal(game, move):
        raise ValueError("play_on() was given a move that is not legal in that imagined game")
    play(game, pack_move(move.kind, move.card, move.cell))
    while game.forced and game.end == PLAYING:
        play(game, game.forced)


@helper
def peek(world: View, seat: int, card: int) -> int:
    """How many copies of a card a seat holds in an imagined game."""
    game = imagined(world)
    check_seat(game, seat)
    check_card(game, card)
    return game.in_hand[card, seat]


@kernel
def _check_odds(game: State, odds: Floats) -> None:
    if len(odds) != layout_at(game.layout).kinds:
        raise ValueError("redeal() needs an array of card_count(view) odds")
    for each in odds:
        if not 0 < each < math.inf:
            raise ValueError("redeal() needs odds that are finite and above 0")


@kernel
def _take_by_odds(game: State, seat: int, odds: Floats) -> None:
    total, size = 0.0, game.pile_size
    for place in range(size):
        total += odds[game.pile[place]]
    left, chosen = total * fraction(game, CARDS), 0
    for place in range(size):
        left, chosen = left - odds[game.pile[place]], place
        if left < 0:
            break
    add_to_hand(game, seat, game.pile[chosen])
    game.pile_size -= 1
    game.pile[chosen] = game.pile[game.pile_size]


@helper
def redeal(world: View, seat: int, odds: Floats) -> None:
    """Shuffles a waiting seat's imagined hand into the pile, and deals it again by given odds.

    `odds` is a NumPy array of floats, one for each card: a copy with odds of 3 is three times as
    likely to be dealt next as one with odds of 1.
    """
    game = imagined(world)
    check_seat(game, seat)
    if seat == game.seat:
        raise ValueError("redeal() cannot change the hand of the seat to move")
    _check_odds(game, odds)
    for _ in range(return_hidden(game, seat)):
        _take_by_odds(game, seat, odds)


def _with_chances_corrected(plain: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    if isinstance(view := args[0] if args else kwargs.get("view"), View):
        owner_of(view).correct_chances(State.from_address(address_in(view)))
    return plain(*args, **kwargs)


@from_python(_with_chances_corrected)
@helper
def win_chance_after(view: View, move: Move) -> float:
    """My side's chance of winning after one of `legal_moves`, if all then play well."""
    game = state_at(view)
    if not game.is_corrected:
        raise ValueError("win_chance_after() has no true chances at this table")
    if move.kind == EXCHANGE or not is_legal(game, move):
        raise ValueError("win_chance_after() takes one of legal_moves(view)")
    return chance_after(game, pack_move(move.kind, move.card, move.cell), True)


@kernel
def _chances(view: View, is_corrected: bool) -> list[float]:
    game = state_at(view)
    rate_moves(game, is_corrected)
    return [game.scores[index] for index in range(game.move_count)]


@from_python(_with_chances_corrected)
@helper
def win_chances(view: View) -> list[float]:
    """`win_chance_after` for each of `legal_moves`, in their order, and some three times sooner."""
    if not state_at(view).is_corrected:
        raise ValueError("win_chances() has no true chances at this table")
    return _chances(view, True)


@helper
def uncorrected_chances(view: View) -> list[float]:
    """The same as at the table that the model learned at. It needs no games to be played first."""
    return _chances(view, False)
