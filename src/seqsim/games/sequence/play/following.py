"""How a bot's process keeps its own view of a game up, from the events that it is sent."""

from seqsim.engine.board.chips import retire_lines, start_following
from seqsim.engine.table import (
    EVENTS_KEPT,
    NONE,
    WITHOUT_DRAW,
    event_draw,
    event_seat,
    unpack_move,
)
from seqsim.games.sequence.play.chips import (
    count_and_lock,
    overlapping_lines,
    place_chip,
    raised_directions,
    remove_chip,
)
from seqsim.games.sequence.play.hands import add_to_hand, can_draw, discard
from seqsim.games.sequence.play.moves import find_options
from seqsim.games.sequence.play.state import EXCHANGE, LOCK, PLACE, REMOVE, State, layout_at
from seqsim.kernels.jit import entry


@entry
def _work_out_lines(view: State, fresh: State) -> None:
    layout = layout_at(view.layout)
    start_following(view, fresh)
    for side in range(view.sides):
        for ray in range((layout.line_ray[layout.line_count - 1] + 1) * (view.sequences[side] > 0)):
            retire_lines(view, ray, side, overlapping_lines(view, ray, side))


@entry
def follow(view: State, fresh: State, events: int) -> None:
    """Takes a view on to its seat's next decision. The referee need not have kept up its lines."""
    if not view.follows_lines:
        _work_out_lines(view, fresh)
    if view.event_count == events:
        return
    own, exchange = view.seat, layout_at(view.layout).exchange
    for number in range(view.event_count, events):
        event = view.events[number & (EVENTS_KEPT - 1)]
        kind, card, cell = unpack_move(event)
        if kind == LOCK:  # The chip that follows brings it about again.
            continue
        view.seat, side = event_seat(event), event_seat(event) % view.sides
        full = place_chip(view, cell, side) if kind == PLACE else 0
        if full:
            count_and_lock(view, cell, side, raised_directions(view, cell, side, full))
        elif kind == REMOVE:
            remove_chip(view, cell)
        if card != NONE and view.seat == own:
            discard(view, own, card)
            add_to_hand(view, own, event_draw(event))
        elif card != NONE:
            view.discarded[card] += 1
        if card != NONE and can_draw(view):
            view.pile_size -= 1
        view.events[number & (EVENTS_KEPT - 1)], view.event_count = event & WITHOUT_DRAW, number + 1
        view.turns += kind != EXCHANGE
        view.may_exchange = exchange and not (kind == EXCHANGE and view.seat == own)
    view.seat, view.event_hash, view.move_count, view.thrifty_moves = own, 0, 0, 0
    find_options(view)
