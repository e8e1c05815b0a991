"""A position as planes of small numbers, and a move as one action. See docs/learning.md."""

from typing import Annotated

import numpy as np
from numba import types
from numpy.typing import NDArray

from seqsim.engine.board.state import EMPTY, FREE
from seqsim.engine.board.tallies import COUNT_WIDTH, FIRST_COUNT, tallied
from seqsim.engine.board.values import lines_with_gaps, still_needed
from seqsim.engine.outcome import PLAYING
from seqsim.engine.table import NONE, pack_move, unpack_move
from seqsim.games.sequence.play.hands import first_dead_card, unseen_by
from seqsim.games.sequence.play.moves import is_legal, kind_of, list_moves
from seqsim.games.sequence.play.state import (
    EXCHANGE,
    PASS,
    TAKE,
    WILD,
    Move,
    State,
    View,
    has_draft,
    is_taking,
    layout_at,
    state_at,
)
from seqsim.kernels.instructions import WORD, lowest_bit, lowest_bits, without_lowest
from seqsim.kernels.jit import entry, helper, kernel

Planes = Annotated[NDArray[np.int8], types.int8[:, :, ::1]]  # By plane, row and column.
FlatPlanes = Annotated[NDArray[np.int8], types.int8[:, ::1]]  # By plane and cell.
Mask = Annotated[NDArray[np.bool_], types.boolean[::1]]

# The planes that every table has.
IS_EMPTY, IS_FREE, IS_LOCKED, HELD, UNSEEN = range(5)
TWO_EYED_HELD, ONE_EYED_HELD, TWO_EYED_UNSEEN, ONE_EYED_UNSEEN = range(5, 9)
COMMON_PLANES = 9
# Then these for each side in turn order, the observer's first.
CHIPS, ONE_GAP, TWO_GAPS, THREE_GAPS, NEEDED = range(5)
SIDE_PLANES = 5
# In a draft these come last: for the face-up cards, and then for those known to be with rivals.
BY_SPACE, TWO_EYED, ONE_EYED = range(3)
IS_TAKING = 6
DRAFT_PLANES = 7
LARGEST_COUNT = 127
_GAP_COUNTS = FIRST_COUNT + COUNT_WIDTH, 3 * COUNT_WIDTH

# The actions that follow those of the cells. In a draft there is then one for each card.
PASSING, EXCHANGING = range(2)
OTHER_ACTIONS = 2


@kernel
def plane_count(sides: int) -> int:
    """How many planes an observation has, but for those of a draft."""
    return COMMON_PLANES + SIDE_PLANES * sides


@entry
def sizes(game: State) -> tuple[int, int]:
    """How many planes and actions a table has in all."""
    layout = layout_at(game.layout)
    planes = plane_count(game.sides) + DRAFT_PLANES * has_draft(game)
    return planes, layout.cells + OTHER_ACTIONS + layout.kinds * has_draft(game)


@kernel
def _fill(game: State, planes: FlatPlanes, plane: int, count: int) -> None:
    for cell in range(layout_at(game.layout).cells):
        planes[plane, cell] = min(count, LARGEST_COUNT)


@kernel
def _mark(game: State, owner: int, planes: FlatPlanes, plane: int) -> None:
    for cell in range(layout_at(game.layout).cells):
        planes[plane, cell] = np.int8(game.owner[cell]) == np.int8(owner)  # As bytes, 32 at once.


@kernel
def _write_spaces(game: State, planes: FlatPlanes) -> None:
    _mark(game, EMPTY, planes, IS_EMPTY)
    _mark(game, FREE, planes, IS_FREE)
    _fill(game, planes, IS_LOCKED, 0)
    layout = layout_at(game.layout)
    for word in range(layout.cell_words):
        cells = lowest_bits(layout.cells - word * WORD) & ~(game.empty[word] | game.loose[word])
        while cells:
            cell = word * WORD + lowest_bit(cells)
            planes[IS_LOCKED, cell], cells = game.owner[cell] >= 0, without_lowest(cells)


@kernel
def _write_cards(game: State, seat: int, planes: FlatPlanes) -> None:
    layout = layout_at(game.layout)
    game.workspace[0] = 0  # For a corner, whose card is -1.
    for card in range(layout.kinds):
        game.workspace[1 + card] = min(unseen_by(game, seat, card), LARGEST_COUNT)
    for cell in range(layout.cells):
        planes[UNSEEN, cell] = game.workspace[1 + layout.card_at[cell]]
    _fill(game, planes, HELD, 0)
    for word in range(layout.card_words):
        cards = game.hand_set[seat, word]
        while cards:
            card, cards = word * WORD + lowest_bit(cards), without_lowest(cards)
            for space in range(layout.first_space[card], layout.first_space[card + 1]):
                planes[HELD, layout.spaces[space]] = game.in_hand[card, seat]
    for kind in range(2):  # Two-eyed, then one-eyed.
        held = unseen = 0
        for special in range(layout.special_count):
            card = layout.specials[special]
            if (layout.power[card] == WILD) == (kind == 0):
                held += game.in_hand[card, seat]
                unseen += unseen_by(game, seat, card)
        _fill(game, planes, TWO_EYED_HELD + kind, held)
        _fill(game, planes, TWO_EYED_UNSEEN + kind, unseen)


@kernel
def _write_side(game: State, side: int, planes: FlatPlanes) -> None:
    _mark(game, side, planes, CHIPS)
    layout, counts = layout_at(game.layout), game.workspace
    for cell in range(layout.cells * layout.is_tallied):  # Narrowed, more of them fit in a vector.
        counts[cell] = tallied(game, _GAP_COUNTS, cell, side)
    for more in range(THREE_GAPS + 1 - ONE_GAP):
        for cell in range(layout.cells):
            planes[ONE_GAP + more, cell] = (
                counts[cell] >> COUNT_WIDTH * more & (1 << COUNT_WIDTH) - 1
                if layout.is_tallied
                else lines_with_gaps(game, 1 + more, cell, side)
            )
    _fill(game, planes, NEEDED, max(still_needed(game, side), 0))


@entry
def _write_draft(game: State, seat: int, planes: FlatPlanes) -> None:
    layout = layout_at(game.layout)
    planes[:] = 0
    for card in range(layout.kinds):
        rivals = 0
        for other in range(game.players):
            rivals += game.known[card, other] * ((other - seat) % game.sides != 0)
        for first, copies in ((0, int(game.face_up[card])), (ONE_EYED + 1, rivals)):
            for space in range(layout.first_space[card], layout.first_space[card + 1]):
                planes[first + BY_SPACE, layout.spaces[space]] = copies
            if layout.power[card] >= WILD:
                plane = first + (TWO_EYED if layout.power[card] == WILD else ONE_EYED)
                _fill(game, planes, plane, planes[plane, 0] + copies)
    _fill(game, planes, IS_TAKING, int(is_taking(game)))


@entry
def write_planes(game: State, seat: int, planes: FlatPlanes) -> None:
    """Fills in all that a seat observes, whether or not it is to move."""
    _write_spaces(game, planes)
    _write_cards(game, seat, planes)
    for later in range(game.sides):
        _write_side(game, (seat + later) % game.sides, planes[plane_count(later) :])
    if has_draft(game):
        _write_draft(game, seat, planes[plane_count(game.sides) :])


@kernel
def _card_to_exchange(game: State) -> int:
    return first_dead_card(game, game.seat) if game.may_exchange else NONE


@kernel
def _can_only_pass(game: State) -> bool:
    """True at the end too: a policy that is asked there would divide by an empty mask."""
    return game.end != PLAYING or game.forced != 0


@kernel
def _action_of(game: State, move: int) -> int:
    _, card, cell = unpack_move(move)
    return layout_at(game.layout).cells + OTHER_ACTIONS + card if is_taking(game) else cell


@entry
def write_mask(game: State, mask: Mask) -> None:
    """Marks the actions of the seat to move."""
    cells = layout_at(game.layout).cells
    mask[:] = False
    if _can_only_pass(game):
        mask[cells + PASSING] = True
        return
    for index in range(list_moves(game)):
        mask[_action_of(game, game.moves[index])] = True
    mask[cells + EXCHANGING] = _card_to_exchange(game) != NONE


@entry
def packed_move(game: State, action: int) -> int:
    """The move that an action stands for, or 0 if it is not legal."""
    layout = layout_at(game.layout)
    cells = layout.cells
    if _can_only_pass(game):
        return pack_move(PASS, NONE, NONE) if action == cells + PASSING else 0
    if action == cells + EXCHANGING and _card_to_exchange(game) != NONE:
        return pack_move(EXCHANGE, _card_to_exchange(game), NONE)
    if is_taking(game):
        card = action - cells - OTHER_ACTIONS
        return pack_move(TAKE, card, NONE) if is_legal(game, Move(TAKE, card, NONE)) else 0
    for special in range(-1, layout.special_count if 0 <= action < cells else -1):
        card = layout.specials[special] if special >= 0 else layout.card_at[action]  # Jacks last.
        if is_legal(game, Move(kind_of(game, card), card, action)):
            return pack_move(kind_of(game, card), card, action)
    return 0


@helper
def observe(view: View) -> Planes:
    """What I know, as an array of planes, rows and columns."""
    game = state_at(view)
    layout, count = layout_at(game.layout), sizes(game)[0]
    planes = np.empty((count, layout.cells), np.int8)
    write_planes(game, game.seat, planes)
    return planes.reshape((count, layout.cells // layout.width, layout.width))


@helper
def action_mask(view: View) -> Mask:
    """Which actions are legal: one for each cell, passing, turning in, and in a draft each card."""
    game = state_at(view)
    mask = np.empty(sizes(game)[1], np.bool_)
    write_mask(game, mask)
    return mask


@helper
def move_of(view: View, action: int) -> Move:
    """The move that a legal action stands for. It spends a Jack only if no other card will do."""
    move = packed_move(state_at(view), action)
    if not move:
        raise ValueError("that action is not legal here: choose one that action_mask(view) allows")
    kind, card, cell = unpack_move(move)
    return Move(kind, card, cell)
