"""The course of a turn, of a round and of the game. Each step of a turn is one move."""

from seqsim.engine.chance import CARDS, random_bits
from seqsim.engine.outcome import TIE, WON
from seqsim.engine.table import NONE, declare_draw, next_seat, note_event, pack_move, unpack_move
from seqsim.games.ten_card.play.cards import deal_slots, draw_card, top_card
from seqsim.games.ten_card.play.columns import ROUNDS, SLOTS_LEFT
from seqsim.games.ten_card.play.moves import find_options
from seqsim.games.ten_card.play.state import DISCARD, DRAW, PLACE, TAKE, State
from seqsim.kernels.bits import count_bits
from seqsim.kernels.jit import entry, kernel


@kernel
def _begin_round(game: State) -> None:
    game.seat = game.side = game.rounds % game.players
    game.rounds += 1
    game.extras[ROUNDS] = game.rounds
    game.round_turns, game.first_finisher, game.held = 0, NONE, NONE
    for seat in range(game.players):
        game.slot_count[seat] = game.extras[SLOTS_LEFT + seat]
    deal_slots(game)


@entry
def deal(game: State) -> None:
    """Deals the first round."""
    game.shuffle_key[0] = random_bits(game, CARDS)
    _begin_round(game)


@entry
def start(game: State) -> None:
    """Begins the turn of the seat to move."""
    find_options(game)


@entry
def _end_round(game: State) -> None:
    for seat in range(game.players):
        game.extras[SLOTS_LEFT + seat] -= game.face_down[seat] == 0
        game.winners |= (game.extras[SLOTS_LEFT + seat] == 0) << seat
    if game.winners:
        game.end = WON if count_bits(game.winners) == 1 else TIE
    else:
        _begin_round(game)


@kernel
def _end_turn(game: State) -> None:
    game.turns += 1
    game.round_turns += 1
    if game.first_finisher == NONE and not game.face_down[game.seat]:
        game.first_finisher = game.seat
    next_seat(game)
    if game.seat == game.first_finisher:
        _end_round(game)
    elif game.round_turns == game.turn_limit:
        declare_draw(game)


@kernel
def _pick_up(game: State, kind: int) -> None:
    game.held = draw_card(game) if kind == DRAW else top_card(game)
    game.discard_count -= kind == TAKE
    note_event(game, game.seat, pack_move(kind, game.held, NONE), NONE)


@kernel
def _place(game: State, rank: int, slot: int) -> None:
    card, lifted = game.held, game.card_in[game.seat, slot]
    game.card_in[game.seat, slot], game.held = card, lifted
    game.face_down[game.seat] &= ~(1 << slot)
    game.wanting[game.seat] &= ~((rank == slot) << slot)
    note_event(game, game.seat, pack_move(PLACE, card, slot), lifted)


@kernel
def _discard(game: State) -> None:
    note_event(game, game.seat, pack_move(DISCARD, game.held, NONE), NONE)
    game.discards[game.discard_count] = game.held
    game.discard_count += 1
    game.held = NONE


@entry
def play(game: State, move: int) -> None:
    """Makes a legal move, and lists those that can follow."""
    kind, rank, slot = unpack_move(move)
    if kind == PLACE:
        _place(game, rank, slot)
    elif kind == DISCARD:
        _discard(game)
        _end_turn(game)
    else:
        _pick_up(game, kind)
    find_options(game)
