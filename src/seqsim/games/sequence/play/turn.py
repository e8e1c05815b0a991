"""The course of a turn: a dead card, the move, the draw, the slips, and what a sheet then says."""

from seqsim.engine.board.chips import occupy
from seqsim.engine.board.lines import BOARD_MEASURES, measure_board
from seqsim.engine.board.values import still_needed
from seqsim.engine.chance import fraction, slips_of
from seqsim.engine.outcome import CARD, DRAWN, FIRST_MEASURE, KIND, PLAYING, SEAT, TIE, WON
from seqsim.engine.table import (
    NONE,
    declare_draw,
    declare_winner,
    next_seat,
    note_event,
    pack_move,
    unpack_move,
)
from seqsim.games.sequence.constants import (
    JACKS_DEALT,
    JACKS_DRAWN,
    KEEP_DEAD,
    SLIP_FORGET_ANNOUNCE,
    SLIP_FORGET_DRAW,
    SLIP_TABLE_TALK,
    WINNING_LINES,
)
from seqsim.games.sequence.play.chips import (
    count_and_lock,
    place_chip,
    raised_directions,
    remove_chip,
    remove_from_sequences,
)
from seqsim.games.sequence.play.draft import take_face_up, turn_up
from seqsim.games.sequence.play.hands import (
    discard,
    draw_card,
    first_dead_card,
    penalty_card,
)
from seqsim.games.sequence.play.heart import completes_heart
from seqsim.games.sequence.play.moves import find_options
from seqsim.games.sequence.play.state import (
    AFTER_EXCHANGE,
    AFTER_MOVE,
    ANNOUNCE,
    CLAIM,
    DISCARD,
    EXCHANGE,
    FORGET_ANNOUNCE,
    FORGET_DRAW,
    ORDINARY,
    PASS,
    PLACE,
    REMOVE,
    TABLE_TALK,
    TAKE,
    State,
    has_draft,
    is_taking,
    layout_at,
)
from seqsim.kernels.instructions import count_bits
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.numba_types import Matrix

MEASURES = (*BOARD_MEASURES, "jacks")
_JACKS = MEASURES.index("jacks")


@kernel
def _slips(game: State, slip: int) -> bool:
    risk = game.habits[game.seat, slip]
    return risk > 0 and fraction(game, slips_of(game.seat)) < risk


@kernel
def _note(game: State, kind: int) -> None:
    note_event(game, game.seat, pack_move(kind, NONE, NONE), NONE)


@kernel
def _check_for_win(game: State) -> None:
    goal = game.goals[game.side]
    if game.sequences[game.side] >= goal:
        declare_winner(game, game.side)
        for number in range(goal):
            game.extras[WINNING_LINES + number] = game.sequence_lines[game.side, number]


@entry
def _call_out(game: State, cell: int, full_directions: int) -> bool:
    """Counts any Sequence that a new chip made. False if its maker forgot to say so."""
    directions = raised_directions(game, cell, game.side, full_directions)
    if directions and layout_at(game.layout).announce and _slips(game, SLIP_FORGET_ANNOUNCE):
        game.silent_cell[game.seat] = cell
        game.silent_directions[game.seat] = directions
        return False
    count_and_lock(game, cell, game.side, directions)
    _check_for_win(game)
    return True


@entry
def _call_out_late(game: State) -> None:
    before = game.sequences[game.side]
    count_and_lock(game, game.silent_cell[game.seat], game.side, game.silent_directions[game.seat])
    game.silent_directions[game.seat] = 0
    if game.sequences[game.side] > before:
        _note(game, ANNOUNCE)
        _check_for_win(game)


@entry
def _punish_table_talk(game: State) -> None:
    _note(game, TABLE_TALK)
    for seat in range(game.side, game.players, game.sides):
        if game.hand_size[seat] > 1:
            card = penalty_card(game, seat)
            discard(game, seat, card)
            note_event(game, seat, pack_move(DISCARD, card, NONE), NONE)


@kernel
def _replace(game: State, when: int) -> int:
    """Draws a card, or in a draft leaves the seat to take one."""
    if has_draft(game):
        game.taking, game.may_exchange = when, False
        return NONE
    return draw_card(game)


@entry
def _exchange(game: State, card: int) -> None:
    discard(game, game.seat, card)
    note_event(game, game.seat, pack_move(EXCHANGE, card, NONE), _replace(game, AFTER_EXCHANGE))
    game.may_exchange = False
    find_options(game)


@entry
def _take(game: State, card: int) -> None:
    take_face_up(game, card)
    game.extras[JACKS_DRAWN + game.side] += layout_at(game.layout).power[card] != ORDINARY
    note_event(game, game.seat, pack_move(TAKE, card, NONE), turn_up(game))
    game.taking = 0
    if game.face_up_count == 0:
        _end_by_count(game)


@entry
def _end_by_count(game: State) -> None:
    """The sides that are nearest to their goals share the game."""
    fewest = still_needed(game, 0)
    for side in range(game.sides):
        fewest = min(fewest, still_needed(game, side))
    for side in range(game.sides):
        game.winners |= (still_needed(game, side) == fewest) << side
    game.end = WON if count_bits(game.winners) == 1 else TIE


@entry
def _count_passes(game: State, kind: int) -> None:
    """With no reshuffle, a game ends after a round in which nobody could move or turn a card in."""
    has_exchanged = layout_at(game.layout).exchange and not game.may_exchange
    game.passes = (game.passes + 1) * (kind == PASS and not has_exchanged)
    if game.passes == game.players:
        _end_by_count(game)


@kernel
def _begin_turn(game: State) -> None:
    if game.silent_directions[game.seat]:
        _call_out_late(game)
        if game.end != PLAYING:
            return
    game.may_exchange = layout_at(game.layout).exchange
    find_options(game)
    dead = first_dead_card(game, game.seat)
    if (
        dead != NONE
        and game.may_exchange
        and (game.forced or not game.habits[game.seat, KEEP_DEAD])
    ):
        _exchange(game, dead)


@entry
def start(game: State) -> None:
    """Begins the turn of the seat to move."""
    _begin_turn(game)


@kernel
def _make_move(game: State, move: int) -> None:
    kind, card, cell = unpack_move(move)
    full_directions = 0
    if kind == PLACE:
        full_directions = place_chip(game, cell, game.side)
    elif kind == REMOVE and layout_at(game.layout).locks:
        remove_chip(game, cell)
    elif kind == REMOVE:
        remove_from_sequences(game, cell)
    elif kind == CLAIM:
        full_directions = occupy(game, cell, game.side)
    announced = not full_directions or _call_out(game, cell, full_directions)
    if kind == PLACE and completes_heart(game, cell, game.side):
        declare_winner(game, game.side)

    drawn, forgot_to_draw = NONE, False
    if card != NONE:
        discard(game, game.seat, card)
        if game.end == PLAYING:
            forgot_to_draw = game.hand_size[game.seat] > 0 and _slips(game, SLIP_FORGET_DRAW)
            if not forgot_to_draw:
                drawn = _replace(game, AFTER_MOVE)
    note_event(game, game.seat, move, drawn)

    if not announced:
        _note(game, FORGET_ANNOUNCE)
    if forgot_to_draw:
        _note(game, FORGET_DRAW)
    can_talk = game.players > game.sides and game.end == PLAYING and kind != PASS
    if can_talk and _slips(game, SLIP_TABLE_TALK):
        _punish_table_talk(game)


@kernel
def step(game: State, move: int) -> int:
    """Makes a legal move. Gives 1 if the next seat's turn is then to begin, and else 0."""
    kind, card, _ = unpack_move(move)
    if kind == EXCHANGE:
        _exchange(game, card)
        return 0
    if is_taking(game):
        is_turn_over = game.taking == AFTER_MOVE
        _take(game, card)
    else:
        _make_move(game, move)
        is_turn_over = not is_taking(game)
        if layout_at(game.layout).is_varied and not layout_at(game.layout).reshuffle:
            _count_passes(game, kind)
    if not is_turn_over and game.end == PLAYING:
        find_options(game)
        return 0
    game.turns += 1
    if game.end != PLAYING:
        return 0
    if game.turns == game.turn_limit:
        declare_draw(game)
        return 0
    next_seat(game)
    return 1


@entry
def play(game: State, move: int) -> None:
    """Makes a legal move, and goes on to the next decision."""
    if step(game, move):
        _begin_turn(game)


@kernel
def _jacks_in(game: State, card: int) -> int:
    return card != NONE and layout_at(game.layout).power[card] != ORDINARY


@entry
def measure(game: State, sheet: Matrix, column: int, number: int) -> None:
    """Writes the board's measures, and each side's Jacks."""
    measure_board(game, sheet, column, number)
    # Counted from the events, since the hands may already show later ones.
    jacks = FIRST_MEASURE + _JACKS * game.sides
    for side in range(game.sides):
        held = sheet[jacks + side, column - 1] if number else game.extras[JACKS_DEALT + side]
        sheet[jacks + side, column] = held
    gained = _jacks_in(game, sheet[DRAWN, column]) - _jacks_in(game, sheet[CARD, column])
    if sheet[KIND, column] == TAKE:
        gained = _jacks_in(game, sheet[CARD, column])
    sheet[jacks + sheet[SEAT, column] % game.sides, column] += gained
