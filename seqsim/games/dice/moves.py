"""Which moves a roll allows."""

from seqsim.games.board import EMPTY
from seqsim.games.dice.rules import REMOVING_ROLL
from seqsim.games.dice.state import PASS, PLACE, REMOVE, REPLACE, Move, State, layout_at
from seqsim.games.outcome import PLAYING
from seqsim.games.table import NONE, pack_move, unpack_move
from seqsim.kernels.jit import entry, kernel


@kernel
def _list_kind(game: State, kind: int) -> int:
    layout = layout_at(game.layout)
    count = 0
    for space in range(layout.space_count[game.roll]):
        cell = layout.spaces[game.roll, space]
        is_empty = game.owner[cell] == EMPTY
        is_opposing = (game.owner[cell] != game.side) > is_empty
        # Always written and only sometimes kept, which is faster than a branch.
        game.moves[count] = pack_move(kind, game.roll, cell)
        count += is_empty if kind == PLACE else is_opposing
    return count


@kernel
def survey(game: State) -> None:
    """Lists the moves for the roll on the table. A single one is forced."""
    if game.roll == REMOVING_ROLL:
        count = _list_kind(game, REMOVE)
    else:
        count = _list_kind(game, PLACE) or _list_kind(game, REPLACE)
    if count == 0:
        game.moves[0] = pack_move(PASS, game.roll, NONE)
    game.move_count = max(count, 1)
    game.forced = game.moves[0] * (count <= 1)


@entry
def list_moves(game: State) -> int:
    """Counts the legal moves, which were listed when the dice fell."""
    return game.move_count if game.end == PLAYING else 0


@kernel
def move_of(code: int) -> Move:
    """A packed move, as strategies see it."""
    kind, roll, cell = unpack_move(code)
    return Move(kind, roll, cell)


@entry
def is_legal(game: State, move: Move) -> bool:
    """Whether the seat to move may make a move, whatever numbers it holds."""
    index, count = 0, list_moves(game)
    while index < count and move_of(game.moves[index]) != move:
        index += 1
    return index < count
