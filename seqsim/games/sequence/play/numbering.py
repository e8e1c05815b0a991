"""The number by which a move is stored.

It is the card's place among the playable ones, plus a multiple of the cell's place among those open
to that card. A claim follows the last card, and an exchange follows that, with its card for a cell.
Both places come from counting bits, which costs far less than listing the moves.
"""

from seqsim.engine.table import NONE, pack_move, unpack_move
from seqsim.games.sequence.play.moves import is_legal, kind_of, move_of, nth_playable, targets
from seqsim.games.sequence.play.state import EXCHANGE, Move, State, layout_at
from seqsim.kernels.bits import WORD, bits_below, count_bits, nth_bit
from seqsim.kernels.jit import entry, kernel

_LEAST_CARD_PLACES = 9  # With usual hands a number then keeps its meaning, and so packs well.


@kernel
def _card_places(game: State) -> int:
    return max(game.playable_count + 2, _LEAST_CARD_PLACES)


@entry
def number_of_move(game: State, move: int) -> int:
    """The number of a legal move."""
    layout = layout_at(game.layout)
    kind, card, cell = unpack_move(move)
    if kind == EXCHANGE:
        return game.playable_count + 1 + card * _card_places(game)
    card_place = cell_place = 0
    for word in range(layout.card_words):
        card_place += bits_below(game.playable[word], card - word * WORD)
    for word in range(layout.cell_words):
        cell_place += bits_below(targets(game, card, word), cell - word * WORD)
    return (game.playable_count if card == NONE else card_place) + cell_place * _card_places(game)


@entry
def numbered_move(game: State, number: int) -> int:
    """The packed move that any number from 0 up stands for, or 0 if there is none."""
    layout = layout_at(game.layout)
    place, card_place = divmod(number, _card_places(game))
    if card_place == game.playable_count + 1 and is_legal(game, Move(EXCHANGE, place, NONE)):
        return pack_move(EXCHANGE, place, NONE)
    if card_place >= game.playable_count + (layout.claimable_corners > 0):
        return 0
    card = nth_playable(game, card_place)
    for word in range(layout.cell_words):
        cells = targets(game, card, word)
        if place < count_bits(cells):
            return pack_move(kind_of(game, card), card, word * WORD + nth_bit(cells, place))
        place -= count_bits(cells)
    return 0


@entry
def is_open(game: State, code: int) -> bool:
    """Whether any number at all is a legal packed move."""
    move = move_of(code)
    return code == pack_move(move.kind, move.card, move.cell) and is_legal(game, move)
