"""Which moves are legal."""

from seqsim.engine.listed_moves import is_listed
from seqsim.engine.table import NONE, pack_move, unpack_move
from seqsim.games.ten_card.play.cards import rank_of, top_card
from seqsim.games.ten_card.play.state import DISCARD, DRAW, KING, PLACE, TAKE, Move, State
from seqsim.kernels.bits import lowest_bit, without_lowest
from seqsim.kernels.jit import entry, kernel


@kernel
def slots_for(game: State, seat: int, rank: int) -> int:
    """The set of a seat's slots that a rank can go into."""
    face_down = game.face_down[seat]
    # A King gives way only if it has somewhere to go.
    if rank == KING or not face_down:
        return face_down
    return game.wanting[seat] & (1 << rank)


@kernel
def _list_sources(game: State) -> int:
    game.moves[0] = pack_move(DRAW, NONE, NONE)
    top = top_card(game)
    if top == NONE:
        return 1
    game.moves[1] = pack_move(TAKE, rank_of(top), NONE)
    return 1 + (slots_for(game, game.seat, rank_of(top)) != 0)


@kernel
def _list_uses(game: State) -> int:
    rank = rank_of(game.held)
    slots, count = slots_for(game, game.seat, rank), 0
    game.moves[0] = pack_move(DISCARD, rank, NONE)
    while slots:
        game.moves[count] = pack_move(PLACE, rank, lowest_bit(slots))
        count += 1
        slots = without_lowest(slots)
    return max(count, 1)


@kernel
def find_options(game: State) -> None:
    """Lists the moves of the seat to move. A single one is forced."""
    game.move_count = _list_sources(game) if game.held == NONE else _list_uses(game)
    game.forced = game.moves[0] * (game.move_count == 1)


@kernel
def move_of(code: int) -> Move:
    """A packed move, as strategies see it."""
    kind, rank, slot = unpack_move(code)
    return Move(kind, rank, slot)


@entry
def is_legal(game: State, move: Move) -> bool:
    """Whether the seat to move may make a move, whatever numbers it holds."""
    return is_listed(game, move.kind, move.rank, move.slot)
