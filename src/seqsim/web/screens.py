"""What a person sees of their game, and what each thing on it does when it is tapped.

Only what their own seat may know is put on a screen. An action is a few words, such as `move 123`.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from seqsim.engine.table import NONE, pack_move
from seqsim.games.display.board_picture import Cell
from seqsim.games.display.scenes import Card, Tabletop
from seqsim.games.sequence import helpers
from seqsim.games.sequence.chances import chance_text
from seqsim.games.sequence.play.state import EXCHANGE, PASS, PLACE, REMOVE, TAKE, Move
from seqsim.games.sequence.view import (
    corner_lines,
    deed,
    heart_of,
    move_text,
    shown_card,
    used_corners,
)
from seqsim.report.viewer import Looks, space_looks
from seqsim.rules.cards import PLAYING_CARDS, card_face
from seqsim.studies.advise.asking import threat_words
from seqsim.studies.play import PersonsGame, board_of
from seqsim.studies.real_table import RealTable

_HINTS = 3
_MOST_NEWS = 2  # More lines would push the hand off a phone.


class Offer(NamedTuple):
    """A card or some words. With no action, it cannot be tapped."""

    look: Any
    action: str = ""
    is_chosen: bool = False


class Hint(NamedTuple):
    """A move that is advised."""

    move: str
    chance: str
    reason: str
    action: str


class Told(NamedTuple):
    """What somebody did."""

    colour: str
    name: str
    words: str


@dataclass
class Screen:
    """The rows of cards are by their headings."""

    prompt: str = ""
    note: str = ""
    spaces: Looks = field(default_factory=dict)
    on_spaces: dict[str, str] = field(default_factory=dict)  # The action of each, by its name.
    lit: set[str] = field(default_factory=set)  # The spaces that are pointed out.
    deck: list[Offer] = field(default_factory=list)  # In place of the board, if a card is wanted.
    rows: dict[str, list[Offer]] = field(default_factory=dict)
    chips: list[Offer] = field(default_factory=list)
    buttons: list[Offer] = field(default_factory=list)
    rare: list[Offer] = field(default_factory=list)
    hints: list[Hint] = field(default_factory=list)
    told: list[Told] = field(default_factory=list)  # The latest first.
    known: list[str] = field(default_factory=list)  # What others took in a draft, in sentences.
    news: int = 0  # How many of those have come since the person's last move.


def screen_of(game: PersonsGame, chosen: int, wants_hints: bool) -> Screen:
    """`chosen` is a card that has been tapped, or the place of a chip, or NONE."""
    screen, stepper = Screen(), game.stepper
    is_own_turn, moves = stepper.table.seat == game.seat and not game.is_over, list[Move]()
    hand, row = [
        [stepper.cards.index(it) for it in names]
        for names in (stepper.hand_of(game.seat), stepper.face_up())
    ]
    if isinstance(game, RealTable):
        hand, row, moves = game.hand, game.row, game.possible_moves()
        _ask_at_table(screen, game, moves, chosen)
        wants_hints = game.wanted == "move"
    elif is_own_turn:
        moves = stepper.legal_moves() + helpers.exchanges(stepper.view)
    if moves:
        _offer_moves(screen, game, moves, chosen)
    if game.is_over:
        screen.prompt, screen.deck = game.ending(), []
    if row:
        screen.rows["Face up"] = _cards(game, row, [it for it in moves if it.kind == TAKE], NONE)
    if hand:
        plays = [it for it in moves if it.kind != TAKE and is_own_turn]
        screen.rows["Your hand"] = _cards(game, hand, plays, chosen)
    for seat in range(game.setup.players):
        if seat != game.seat and (cards := " ".join(map(card_face, stepper.known_of(seat)))):
            screen.known.append(f"{game.name_of(seat).capitalize()} is known to hold {cards}.")
    best = _advise(screen, game, moves) if wants_hints and is_own_turn else None
    _draw_board(screen, game, best)
    return screen


def _action(move: Move) -> str:
    return f"move {pack_move.function(*move)}"


def _look(game: PersonsGame, card: int) -> Card:
    return shown_card(game.stepper.rules, game.stepper.cards[card])


def _cards(game: PersonsGame, cards: list[int], moves: list[Move], chosen: int) -> list[Offer]:
    """A card that needs no space is played at a tap. Any other is chosen, or put back."""
    offers, drawn = [], _last_drawn(game)
    for card in sorted(cards):
        look, own = _look(game, card), [move for move in moves if move.card == card]
        look = look._replace(is_new=game.stepper.cards[card] == drawn)
        if helpers.is_dead(game.stepper.view, card):
            look = look._replace(note="dead")
        action = f"choose {NONE if card == chosen else card}" if own else ""
        action = _action(own[0]) if own and own[0].cell == NONE else action
        offers.append(Offer(look, action, bool(own) and card == chosen))
    return offers


def _last_drawn(game: PersonsGame) -> str | None:
    own = [turn for turn in game.turns if turn.seat == game.seat]
    return own[-1].events[-1].get("draw") if own else None


def _offer_moves(screen: Screen, game: PersonsGame, moves: list[Move], chosen: int) -> None:
    """A space alone means its own card. One's own Jack has to be chosen first."""
    stepper, is_own = game.stepper, game.stepper.table.seat == game.seat
    chosen = chosen if any(move.card == chosen for move in moves) else NONE
    for move in (it for it in moves if it.cell != NONE and chosen in (NONE, it.card)):
        name, is_jack = stepper.cell_name(move.cell), helpers.is_jack(stepper.view, move.card)
        if chosen != NONE or not is_jack or not is_own:
            screen.on_spaces.setdefault(name, _action(move))
        if is_own and (not is_jack or (chosen != NONE and move.kind == REMOVE)):
            screen.lit.add(name)
    if not is_own:
        return
    screen.buttons += [Offer("Pass", _action(move)) for move in moves if move.kind == PASS]
    if stepper.table.taking:
        screen.prompt = "Take a face-up card."
    elif chosen != NONE:
        is_removing = helpers.is_one_eyed(stepper.view, chosen)
        where = "a chip to remove with" if is_removing else "a space for"
        screen.prompt = f"Tap {where} {card_face(stepper.cards[chosen])}."
    else:
        screen.prompt = "Tap a card, or a lit space."
        if any(move.kind == EXCHANGE for move in moves):
            screen.note = "You may first tap a dead card, to turn it in."


def _ask_at_table(screen: Screen, table: RealTable, moves: list[Move], chosen: int) -> None:
    stepper, players, sides = table.stepper, table.setup.players, table.setup.sides
    if table.wanted == "chips":
        screen.prompt, place = "Whose turn is it?", chosen if chosen in range(sides) else 0
        screen.buttons = [Offer(_place_name(table, it), f"first {it}") for it in range(players)]
        screen.chips = [
            Offer(table.colours[it], f"choose {it}", it == place) for it in range(sides)
        ]
        screen.on_spaces = {
            stepper.cell_name(cell): f"chip {cell} {place}"
            for cell in range(stepper.layout.cells)
            if stepper.layout.card_at[cell] != NONE or stepper.rules.corners == "claimed"
        }
    elif table.wanted != "move":
        dealt = stepper.table.opening_size[table.seat]
        screen.prompt = {
            "hand": f"Tap your cards: {dealt - len(table.hand)} to go.",
            "row": f"Tap the face-up cards: {stepper.rules.draft - len(table.row)} to go.",
            "draw": "Which card did you draw?",
            "turn_up": "Which card was turned up?",
        }[table.wanted]
        possible = table.possible_cards()
        screen.deck = [
            Offer(_look(table, card), f"card {card}" * (card in possible))
            for card in sorted(range(len(stepper.cards)), key=lambda it: _order(stepper.cards[it]))
        ]
    elif moves and stepper.table.seat != table.seat:
        _ask_about_another(screen, table, moves, chosen)
    if table.wanted == "move" and stepper.rules.reshuffle and not table.is_over:
        screen.rare.append(Offer("The discards were shuffled", "reshuffle"))


def _ask_about_another(screen: Screen, table: RealTable, moves: list[Move], chosen: int) -> None:
    stepper, name = table.stepper, table.name_of(table.stepper.table.seat)
    if stepper.table.taking:
        screen.prompt = f"Tap the face-up card that {name} took."
        return
    screen.prompt = f"Tap the space that {name} played."
    jacks = [it.card for it in moves if it.kind == PLACE and helpers.is_jack(stepper.view, it.card)]
    for jack in jacks[:1]:
        action = f"choose {NONE if jack == chosen else jack}"
        screen.buttons.append(Offer("With a wild card", action, jack == chosen))
    for move in moves:
        if move.cell == NONE:
            words = "passed" if move.card == NONE else f"turned in {_look(table, move.card).face}"
            screen.rare.append(Offer(f"{name.capitalize()} {words}", _action(move)))


def _place_name(table: RealTable, place: int) -> str:
    if not place or table.setup.players == table.setup.sides:
        return f"{table.colours[place].capitalize()}'s" if place else "Mine"
    return f"{table.colours[place % table.setup.sides].capitalize()}, {place} to my left"


def _order(card: str) -> tuple[str, int]:
    """By suit, and then by rank. Other decks keep their own order."""
    return (card[-1], PLAYING_CARDS.index(card)) if card in PLAYING_CARDS else ("~", 0)


def _advise(screen: Screen, game: PersonsGame, moves: list[Move]) -> Cell | None:
    """Gives the best move's space."""
    advice, stepper = game.advise(_HINTS), game.stepper
    by_words = {_words(game, move): move for move in moves if move.kind != EXCHANGE}
    for move in moves if advice.turn_in else ():
        if move.kind == EXCHANGE and stepper.cards[move.card] == advice.turn_in:
            screen.hints.append(
                Hint(
                    f"Turn in {card_face(advice.turn_in)}",
                    "",
                    f"and take {card_face(advice.take)}" if advice.take else "it is dead",
                    _action(move),
                )
            )
    for rated in advice.moves:
        words, chance = move_text(rated.card, rated.cell), rated.chance
        wins = f"wins {chance_text(chance.value)}" if chance else ""
        screen.hints.append(Hint(words, wins, rated.reason, _action(by_words[words])))
    screen.note = threat_words(advice) if advice.threats else screen.note
    return advice.moves[0].cell if advice.moves else None


def _words(game: PersonsGame, move: Move) -> str:
    card = None if move.card == NONE else game.stepper.cards[move.card]
    return move_text(
        card, None if move.cell == NONE else divmod(move.cell, game.stepper.layout.width)
    )


def _draw_board(screen: Screen, game: PersonsGame, best: Cell | None) -> None:
    stepper, marks = game.stepper, dict[Cell, str]()
    for age, turn in enumerate(reversed(game.turns)):
        words = ", and ".join(map(deed, turn.events))
        colour = game.colours[turn.seat % game.setup.sides]
        name = f"{colour} (you)" if turn.seat == game.seat else game.name_of(turn.seat)
        screen.told.append(Told(colour, name.capitalize(), words))
        if age < game.setup.players - 1:
            marks |= {(it["cell"][0], it["cell"][1]): "last" for it in turn.events if "cell" in it}
            screen.news = min(screen.news + 1, _MOST_NEWS)
    board = board_of(stepper, game.colours, {})
    corners = used_corners(corner_lines(stepper.rules), board) if board.locked else {}
    marks |= {best: "better"} if best else {}
    screen.spaces = space_looks(
        Tabletop(board, heart=heart_of(stepper.rules), used_corners=corners), marks
    )
