"""The cards that lie face up in a draft, and the one to take for a player who does not choose."""

from seqsim.engine.board.state import EMPTY
from seqsim.engine.board.values import DANGER, blocked_worth, placed_worth
from seqsim.engine.table import NONE, pack_move
from seqsim.games.sequence.play.hands import add_to_hand, can_draw, pull_from_pile
from seqsim.games.sequence.play.heart import heart_block, heart_gain
from seqsim.games.sequence.play.state import REMOVER, TAKE, WILD, State, is_taking, layout_at
from seqsim.kernels.jit import entry, kernel

# On the scale of `gain`: a Jack is worth more than any card but one that decides the game.
_TWO_EYED, _ONE_EYED = DANGER / 2, 200.0


@kernel
def lay_face_up(game: State, card: int, copies: int) -> None:
    """Adds to the row, or takes from it."""
    game.face_up[card] += copies
    game.face_up_count += copies


@entry
def turn_up(game: State) -> int:
    """Adds a card of the pile to the row, if there is one, and says which."""
    if not can_draw(game):
        return NONE
    card = pull_from_pile(game)
    lay_face_up(game, card, 1)
    return card


@kernel
def take_face_up(game: State, card: int) -> None:
    """Moves a card to the hand of the seat to move, in everyone's sight."""
    lay_face_up(game, card, -1)
    add_to_hand(game, game.seat, card)
    game.known[card, game.seat] += 1


@entry
def list_takes(game: State) -> int:
    """Lists a move for each kind of card in the row, and counts them."""
    count = 0
    for card in range(layout_at(game.layout).kinds):
        game.moves[count] = pack_move(TAKE, card, NONE)
        count += game.face_up[card] > 0
    game.move_count = game.thrifty_moves = count
    return count


@entry
def card_worth(game: State, card: int) -> float:
    """What a card could build and block on its better space. A dead one is worth least."""
    layout, best = layout_at(game.layout), -1.0
    if layout.power[card] == WILD:
        return _TWO_EYED
    if layout.power[card] == REMOVER:
        return _ONE_EYED
    for space in range(layout.first_space[card], layout.first_space[card + 1]):
        cell = layout.spaces[space]
        if game.owner[cell] == EMPTY:
            built = placed_worth(game, cell, game.side) + heart_gain(game, cell, game.side)
            best = max(best, built + blocked_worth(game, cell, game.side) + heart_block(game, cell))
    return best if game.in_hand[card, game.seat] < game.open_spaces[card] else min(best, 0.0)


@entry
def _best_take(game: State) -> int:
    best, most = NONE, -2.0
    for card in range(layout_at(game.layout).kinds):
        if game.face_up[card] and card_worth(game, card) > most:
            best, most = card, card_worth(game, card)
    return pack_move(TAKE, best, NONE)


@kernel
def sensible_take(game: State) -> int:
    """The packed move that takes the card which is worth most, or 0 if none is to be taken."""
    return _best_take(game) if is_taking(game) else 0
