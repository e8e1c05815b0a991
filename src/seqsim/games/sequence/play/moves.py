"""Which moves are legal, and the number by which each is stored.

It is the card's place among the playable ones, plus a multiple of the cell's place among those open
to that card. A claim follows the last card, and an exchange follows that, with its card for a cell.
Both places come from counting bits, which costs far less than listing the moves. A face-up
card that is taken is stored as its own number.
"""

from seqsim.engine.board.lines import chips_in_line
from seqsim.engine.board.state import EMPTY
from seqsim.engine.chance import below, choices_of
from seqsim.engine.choosing import note_random_move
from seqsim.engine.outcome import PLAYING
from seqsim.engine.table import NONE, pack_move, unpack_move
from seqsim.games.sequence.play.draft import list_takes
from seqsim.games.sequence.play.hands import card_is_dead
from seqsim.games.sequence.play.state import (
    CLAIM,
    EXCHANGE,
    ORDINARY,
    PASS,
    PLACE,
    REMOVE,
    REMOVER,
    TAKE,
    WILD,
    Move,
    State,
    card_word,
    is_taking,
    layout_at,
)
from seqsim.kernels.instructions import (
    WORD,
    bit_of,
    bits_below,
    count_bits,
    either,
    lowest_bit,
    nth_bit,
    without_lowest,
    word_of,
)
from seqsim.kernels.jit import entry, kernel

_LEAST_CARD_PLACES = 9  # With usual hands a number then keeps its meaning, and so packs well.


@entry
def _find_claims(game: State) -> None:
    layout = layout_at(game.layout)
    game.claim_count = 0
    for index in range(layout.claimable_corners):
        corner = layout.corners[index]
        game.claims[word_of(corner)] &= ~bit_of(corner)
        for line in range(layout.lines_through[corner] * (game.owner[corner] == EMPTY)):
            if chips_in_line(game, layout.line_through[corner, line], game.side) == layout.line - 1:
                game.claims[word_of(corner)] |= bit_of(corner)
                game.claim_count += 1
                break


@kernel
def can_claim(game: State) -> bool:
    """Whether the seat to move can claim a corner."""
    return layout_at(game.layout).claimable_corners > 0 and game.claim_count > 0


@kernel
def find_options(game: State) -> None:
    """Works out which cards the seat to move can play, and which corners it can claim."""
    layout = layout_at(game.layout)
    has_chip = game.chips_left[game.side] > 0
    count = plain = spaces = chips = 0
    for word in range(layout.cell_words):
        spaces, chips = spaces | game.empty[word], chips | removable(game, word)
    has_space, has_target = spaces != 0, chips != 0
    for word in range(layout.card_words):
        placing = game.open_cards[word] | layout.cards_with[WILD, word] * has_space
        useful = placing * has_chip | layout.cards_with[REMOVER, word] * has_target
        game.playable[word] = game.hand_set[game.seat, word] & useful
        count += count_bits(game.playable[word])
        plain |= game.playable[word] & layout.cards_with[ORDINARY, word]
    game.playable_count, game.has_plain_card = count, plain != 0
    if layout.claimable_corners:
        _find_claims(game)
    game.forced = 0 if count or can_claim(game) or is_taking(game) else pack_move(PASS, NONE, NONE)


@kernel
def is_playable(game: State, card: int) -> bool:
    """Whether the seat to move holds a card and has somewhere to play it."""
    return game.playable[card_word(game, card)] & bit_of(card) != 0


@kernel
def kind_of(game: State, card: int) -> int:
    """The kind of move that a card makes on a cell. With no card, that is a claim."""
    if card == NONE:
        return CLAIM
    return REMOVE if layout_at(game.layout).power[card] == REMOVER else PLACE


@kernel
def removable(game: State, word: int) -> int:
    """One word of the set of chips that the seat to move could take."""
    return game.loose[word] & ~game.loose_of[game.side, word]


@kernel
def targets(game: State, card: int, word: int) -> int:
    """One word of the set of cells on which a playable card, or a claim, can be used."""
    layout = layout_at(game.layout)
    if layout.claimable_corners and card == NONE:
        return game.claims[word]
    cells = either(layout.power[card] == REMOVER, removable(game, word), game.empty[word])
    return cells & layout.space_set[card, word]


@kernel
def _list_targets(game: State, card: int, count: int) -> int:
    on_first_cell = pack_move(kind_of(game, card), card, 0)
    for word in range(layout_at(game.layout).cell_words):
        cells = targets(game, card, word)
        while cells:
            game.moves[count] = on_first_cell + word * WORD + lowest_bit(cells)
            count += 1
            cells = without_lowest(cells)
    return count


@kernel
def _nth_of_pair(game: State, card: int, index: int) -> int:
    """The move onto one of the empty spaces of a card that has two spaces."""
    is_covered = game.first_covered[card_word(game, card)] >> (card & (WORD - 1)) & 1
    return layout_at(game.layout).pair_moves[card, is_covered + index]


@kernel
def _list_spaces(game: State, card: int, count: int) -> int:
    """Lists a playable card's moves. One may be written and not kept, which beats a branch."""
    layout = layout_at(game.layout)
    if layout.spaces_each == 2:
        game.moves[count] = _nth_of_pair(game, card, 0)
        game.moves[count + 1] = layout.pair_moves[card, 1]
        return count + game.open_spaces[card]
    for space in range(layout.first_space[card], layout.first_space[card + 1]):
        game.moves[count] = layout.space_moves[space]
        count += game.owner[layout.spaces[space]] == EMPTY
    return count


@kernel
def list_thrifty(game: State) -> int:
    """Lists the legal moves that spend no Jack, and counts them."""
    layout = layout_at(game.layout)
    count = 0
    for word in range(layout.card_words):
        cards = game.playable[word] & layout.cards_with[ORDINARY, word]
        # The processor can predict this many turns of the loop. Those too many are for card 64,
        # which such a deck lacks, so they list nothing.
        is_padded = layout.card_words == 1
        for _ in range(game.hand_size[game.seat] if is_padded else count_bits(cards)):
            count = _list_spaces(game, word * WORD + lowest_bit(cards), count)
            cards = without_lowest(cards)
    return _list_targets(game, NONE, count) if can_claim(game) else count


@entry
def list_moves(game: State) -> int:
    """Lists the legal moves, those that spend no Jack first. Exchanges are not among them."""
    layout = layout_at(game.layout)
    count = 0
    if game.end == PLAYING and game.forced:
        game.moves[0] = game.forced
        count = 1
    elif game.end == PLAYING and is_taking(game):
        count = list_takes(game)
    elif game.end == PLAYING:
        count = game.thrifty_moves = list_thrifty(game)
        for special in range(layout.special_count):
            if is_playable(game, layout.specials[special]):
                count = _list_targets(game, layout.specials[special], count)
    game.move_count = count
    return count


@kernel
def move_of(code: int) -> Move:
    """A packed move, as strategies see it."""
    kind, card, cell = unpack_move(code)
    return Move(kind, card, cell)


@kernel
def can_exchange(game: State, card: int) -> bool:
    """Whether the seat to move may turn in a card now."""
    return game.may_exchange and game.in_hand[card, game.seat] > 0 and card_is_dead(game, card)


@entry
def is_legal(game: State, move: Move) -> bool:
    """Whether the seat to move may make a move, whatever numbers it holds."""
    layout = layout_at(game.layout)
    kind, card, cell = move
    if game.end != PLAYING or not (NONE <= card < layout.kinds and NONE <= cell < layout.cells):
        return False
    if is_taking(game):
        return kind == TAKE and cell == NONE and card != NONE and game.face_up[card] > 0
    if cell == NONE:
        if card == NONE:
            return kind == PASS and game.forced != 0
        return kind == EXCHANGE and can_exchange(game, card)
    if kind != kind_of(game, card) or not (
        can_claim(game) if card == NONE else is_playable(game, card)
    ):
        return False
    return targets(game, card, word_of(cell)) & bit_of(cell) != 0


@kernel
def nth_playable(game: State, index: int) -> int:
    """The playable card at a place. Where corners can be claimed, NONE follows the last."""
    layout = layout_at(game.layout)
    if layout.card_words == 1 and not layout.claimable_corners:
        return nth_bit(game.playable[0], index)
    for word in range(layout.card_words):
        size = count_bits(game.playable[word])
        if index < size:
            return word * WORD + nth_bit(game.playable[word], index)
        index -= size
    return NONE


@kernel
def _random_target(game: State, card: int) -> int:
    count = 0
    for word in range(layout_at(game.layout).cell_words):
        count += count_bits(targets(game, card, word))
    index = below(game, choices_of(game.seat), count)
    # Counting the words that are passed avoids a branch that no processor could predict.
    chosen_word = passed = before = 0
    for word in range(layout_at(game.layout).cell_words - 1):
        passed += count_bits(targets(game, card, word))
        chosen_word += passed <= index
        before = max(before, passed * (passed <= index))
    return chosen_word * WORD + nth_bit(targets(game, card, chosen_word), index - before)


@kernel
def any_move(game: State) -> Move:
    """A random playable card on a random one of its cells. Claiming counts as one more card."""
    if game.forced:
        return move_of(game.forced)
    if is_taking(game):
        return move_of(game.moves[below(game, choices_of(game.seat), list_takes(game))])
    options = game.playable_count + can_claim(game)
    card = nth_playable(game, below(game, choices_of(game.seat), options))
    layout = layout_at(game.layout)
    if layout.spaces_each == 2 and card != NONE and layout.power[card] == ORDINARY:
        index = below(game, choices_of(game.seat), game.open_spaces[card])
        move = Move(PLACE, card, unpack_move(_nth_of_pair(game, card, index))[2])
    else:
        move = Move(kind_of(game, card), card, _random_target(game, card))
    note_random_move(game, move.kind, move.card, move.cell)
    return move


@kernel
def _card_places(game: State) -> int:
    return max(game.playable_count + 2, _LEAST_CARD_PLACES)


@entry
def number_of_move(game: State, move: int) -> int:
    """The number of a legal move."""
    layout = layout_at(game.layout)
    kind, card, cell = unpack_move(move)
    if is_taking(game):
        return card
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
    if is_taking(game):
        return pack_move(TAKE, number, NONE) if is_legal(game, Move(TAKE, number, NONE)) else 0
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
