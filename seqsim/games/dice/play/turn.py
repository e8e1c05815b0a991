"""The course of a turn: the roll, the chip, and who rolls next."""

from seqsim.engine.board.chips import occupy, vacate
from seqsim.engine.board.lines import chips_in_line
from seqsim.engine.chance import CARDS, below
from seqsim.engine.table import declare_draw, declare_winner, next_seat, note_event, unpack_move
from seqsim.games.dice.play.columns import WINNING_LINE
from seqsim.games.dice.play.moves import find_options
from seqsim.games.dice.play.rolls import DIE_FACES, LUCKY_ROLLS
from seqsim.games.dice.play.state import PLACE, REMOVE, REPLACE, State, layout_at
from seqsim.kernels.jit import entry, kernel


@kernel
def roll_dice(game: State) -> tuple[int, int]:
    """Two dice. A deal's rolls come in one order, whatever is done with them."""
    return 1 + below(game, CARDS, DIE_FACES), 1 + below(game, CARDS, DIE_FACES)


@kernel
def _begin_turn(game: State) -> None:
    first, second = roll_dice(game)
    game.first_die, game.roll = first, first + second
    find_options(game)


@entry
def deal(game: State) -> None:
    """Does nothing, since the game has no cards."""


@entry
def hide_cards(game: State) -> None:
    """Does nothing either."""


@entry
def start(game: State) -> None:
    """Rolls for the seat to move."""
    _begin_turn(game)


@entry
def _win(game: State, cell: int) -> None:
    layout = layout_at(game.layout)
    declare_winner(game, game.side)
    game.sequences[game.side] = 1
    for index in range(layout.lines_through[cell]):
        line = layout.line_through[cell, index]
        if chips_in_line(game, line, game.side) == layout.line:
            game.extras[WINNING_LINE] = line
            return


@entry
def play(game: State, move: int) -> None:
    """Makes a legal move, and rolls for the next."""
    kind, roll, cell = unpack_move(move)
    note_event(game, game.seat, move, game.first_die)
    game.turns += 1
    if kind in (REMOVE, REPLACE):
        vacate(game, cell)
    if kind in (PLACE, REPLACE) and occupy(game, cell, game.side):
        _win(game, cell)
    elif game.turns == game.turn_limit:
        declare_draw(game)
    else:
        if roll not in LUCKY_ROLLS:
            next_seat(game)
        _begin_turn(game)
