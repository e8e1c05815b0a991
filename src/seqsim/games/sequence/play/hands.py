"""How cards move between the pile, the hands and the discards."""

from seqsim.engine.chance import CARDS, below, slips_of
from seqsim.engine.table import NONE
from seqsim.games.sequence.constants import JACKS_DEALT, JACKS_DRAWN
from seqsim.games.sequence.play.state import ORDINARY, State, card_word, has_draft, layout_at
from seqsim.kernels.instructions import WORD, bit_of, lowest_bit
from seqsim.kernels.jit import entry, kernel


@kernel
def add_to_hand(game: State, seat: int, card: int) -> None:
    """Gives a seat a card."""
    game.in_hand[card, seat] += 1
    game.hand_set[seat, card_word(game, card)] |= bit_of(card)
    game.hand_size[seat] += 1


@kernel
def discard(game: State, seat: int, card: int) -> None:
    """Moves a card from a hand to the discards."""
    game.in_hand[card, seat] -= 1
    game.hand_set[seat, card_word(game, card)] ^= bit_of(card) * (game.in_hand[card, seat] == 0)
    game.hand_size[seat] -= 1
    game.discarded[card] += 1
    if (
        has_draft(game) and game.known[card, seat]
    ):  # For all that the others know, it was that copy.
        game.known[card, seat] -= 1


@kernel
def add_to_pile(game: State, card: int, copies: int) -> None:
    """Shuffles copies of a card into the pile."""
    for _ in range(copies):
        game.pile[game.pile_size] = card
        game.pile_size += 1


@entry
def reshuffle(game: State) -> None:
    """Makes a new pile of the discards."""
    for card in range(layout_at(game.layout).kinds):
        add_to_pile(game, card, game.discarded[card])
        game.discarded[card] = 0


@kernel
def can_draw(game: State) -> bool:
    """Whether the pile has a card, once any discards that may be have been shuffled into it."""
    layout = layout_at(game.layout)
    if game.pile_size == 0 and (not layout.is_varied or layout.reshuffle):
        reshuffle(game)
    return not layout.is_varied or game.pile_size > 0


@kernel
def pull_from_pile(game: State) -> int:
    """A random card of the pile, which leaves it. The nth depends only on the deal."""
    position = below(game, CARDS, game.pile_size)
    card = game.pile[position]
    game.pile_size -= 1
    game.pile[position] = game.pile[game.pile_size]
    return card


@kernel
def take_from_pile(game: State, seat: int) -> int:
    """Moves such a card into a hand."""
    card = pull_from_pile(game)
    add_to_hand(game, seat, card)
    return card


@kernel
def draw_card(game: State) -> int:
    """Draws for the seat whose turn it is, or gives NONE if no card is left."""
    if not can_draw(game):
        return NONE
    card = take_from_pile(game, game.seat)
    game.extras[JACKS_DRAWN + game.side] += layout_at(game.layout).power[card] != ORDINARY
    return card


@entry
def deal(game: State) -> None:
    """Deals the opening hands, one card at a time round the table."""
    layout = layout_at(game.layout)
    for held in range(game.dealing_rounds):
        side = 0
        for seat in range(game.players):
            if held < game.opening_size[seat]:
                card = take_from_pile(game, seat)
                game.extras[JACKS_DEALT + side] += layout.power[card] != ORDINARY
            side = (side + 1) * (side + 1 < game.sides)
    for _ in range(layout.draft * has_draft(game)):
        game.face_up[pull_from_pile(game)] += 1
        game.face_up_count += 1


@kernel
def empty_hand(game: State, seat: int) -> None:
    """Forgets which cards a seat holds, but not how many."""
    layout = layout_at(game.layout)
    for card in range(layout.kinds):
        game.in_hand[card, seat] = 0
    for word in range(layout.card_words):
        game.hand_set[seat, word] = 0


@kernel
def unseen_by(game: State, seat: int, card: int) -> int:
    """How many copies of a card a seat cannot place."""
    seen = game.discarded[card] + game.in_hand[card, seat]
    if has_draft(game):
        seen += game.face_up[card] - game.known[card, seat]
        for each in range(game.players):
            seen += game.known[card, each]
    return layout_at(game.layout).copies[card] - seen


@kernel
def _keep_known(game: State, seat: int) -> int:
    """Leaves a seat the cards that everyone knows it to hold, and says how many it then lacks."""
    size, game.hand_size[seat] = game.hand_size[seat], 0
    empty_hand(game, seat)
    for card in range(layout_at(game.layout).kinds * has_draft(game)):
        for _ in range(game.known[card, seat]):
            add_to_hand(game, seat, card)
    return size - game.hand_size[seat]


@kernel
def return_hidden(game: State, seat: int) -> int:
    """Shuffles a seat's other cards into the pile, and counts them."""
    for card in range(layout_at(game.layout).kinds):
        add_to_pile(game, card, game.in_hand[card, seat] - has_draft(game) * game.known[card, seat])
    return _keep_known(game, seat)


@entry
def redeal_unseen(game: State) -> None:
    """Deals again every card that the seat to move cannot see.

    The cards are gathered by counting, so where they really were makes no difference.
    """
    game.pile_size = 0
    for card in range(layout_at(game.layout).kinds):
        add_to_pile(game, card, unseen_by(game, game.seat, card))
    for seat in range(game.players):
        if seat != game.seat:
            for _ in range(_keep_known(game, seat)):
                take_from_pile(game, seat)


@entry
def hide_cards(game: State) -> None:
    """Wipes all that the seat to move cannot see. Only `redeal_unseen` makes it a game again."""
    layout = layout_at(game.layout)
    for seat in range(game.players):
        if seat != game.seat:
            empty_hand(game, seat)
    for place in range(layout.deck_size):
        game.pile[place] = 0
    game.move_count = game.thrifty_moves = 0  # Another seat may have listed them.


@kernel
def card_is_dead(game: State, card: int) -> bool:
    """Whether all of an ordinary card's spaces are covered."""
    return layout_at(game.layout).power[card] == ORDINARY and game.open_spaces[card] == 0


@kernel
def first_dead_card(game: State, seat: int) -> int:
    """The lowest dead card in a hand, or NONE."""
    layout = layout_at(game.layout)
    for word in range(layout.card_words):
        dead = game.hand_set[seat, word] & layout.cards_with[ORDINARY, word]
        dead &= ~game.open_cards[word]
        if dead:
            return word * WORD + lowest_bit(dead)
    return NONE


@entry
def penalty_card(game: State, seat: int) -> int:
    """The card that a seat gives up: a dead one, else any but a Jack, else any."""
    dead = first_dead_card(game, seat)
    if dead != NONE:
        return dead
    layout = layout_at(game.layout)
    ordinary: int = game.hand_size[seat]
    for special in range(layout.special_count):
        ordinary -= game.in_hand[layout.specials[special], seat]
    chosen = below(game, slips_of(seat), ordinary or game.hand_size[seat])
    for card in range(layout.kinds):
        if not ordinary or layout.power[card] == ORDINARY:
            chosen -= game.in_hand[card, seat]
            if chosen < 0:
                return card
    return NONE
