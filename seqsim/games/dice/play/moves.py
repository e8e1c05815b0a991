"""Which moves a roll allows."""

from seqsim.engine.board.state import EMPTY
from seqsim.engine.listed_moves import is_listed
from seqsim.engine.table import NONE, pack_move, unpack_move
from seqsim.games.dice.play.rolls import REMOVING_ROLL
from seqsim.games.dice.play.state import PASS, PLACE, REMOVE, REPLACE, Move, State, layout_at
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
def find_options(game: State) -> None:
    """Lists the moves for the roll on the table. A single one is forced."""
    if game.roll == REMOVING_ROLL:
        count = _list_kind(game, REMOVE)
    else:
        count = _list_kind(game, PLACE) or _list_kind(game, REPLACE)
    if count == 0:
        game.moves[0] = pack_move(PASS, game.roll, NONE)
    game.move_count = max(count, 1)
    game.forced = game.moves[0] * (count <= 1)


@kernel
def move_of(code: int) -> Move:
    """A packed move, as strategies see it."""
    kind, roll, cell = unpack_move(code)
    return Move(kind, roll, cell)


@entry
def is_legal(game: State, move: Move) -> bool:
    """Whether the seat to move may make a move, whatever numbers it holds."""
    return is_listed(game, move.kind, move.roll, move.cell)
