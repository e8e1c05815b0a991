"""Sequence's exact odds, from its board and deck."""

from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from math import comb
from typing import NamedTuple

from seqsim.errors import InputError
from seqsim.games.odds import Chance, Fact, Odds, OddsTable, lines_through_cells
from seqsim.games.sequence.odds.board import board_facts, chip_facts, usable_lines
from seqsim.games.sequence.odds.claims import CLAIMS
from seqsim.games.sequence.rules import SequenceRules
from seqsim.rules.cards import card_face, playing_card
from seqsim.wording import counted, listed

_GUIDE_EDITION = "classic"


class _Cards(NamedTuple):
    """Some of the deck, and what one of them is called."""

    noun: str
    copies: int


class _Deck(NamedTuple):
    size: int
    wild: _Cards
    removers: _Cards
    jacks: _Cards

    def holds(self, cards: _Cards, hand: int, held: int) -> Fraction:
        """The chance that a hand has just so many of some cards."""
        ways = comb(cards.copies, held) * comb(self.size - cards.copies, hand - held)
        return Fraction(ways, comb(self.size, hand))

    def holds_any(self, cards: _Cards, hand: int) -> Fraction:
        """The chance that a hand has one or more."""
        return 1 - self.holds(cards, hand, 0)


def find_odds(rules: SequenceRules, players: int, sides: int) -> Odds:
    """The counts and chances of these rules, with the guide's claims if they are the classic."""
    deck, hand = _deck_of(rules), rules.hand_size(players)
    sizes = sorted(count for counts in tables_by_hand(rules).values() for count in counts)
    facts = [
        *board_facts(rules),
        Fact("deck", "Cards", deck.size),
        Fact("jacks", f"{_capital(deck.jacks.noun)}s", deck.jacks.copies),
        Fact("table-sizes", "Table sizes", len(sizes), listed(sizes, "or")),
    ]
    remarks: list[str] = []
    usual_goal = rules.goal_for(rules.table()[1])
    for goal in dict.fromkeys([usual_goal, rules.goal_for(sides)]):
        name = "fewest-chips" if goal == usual_goal else f"fewest-chips-goal-{goal}"
        found, missing = chip_facts(rules, goal, name)
        facts += found
        remarks += missing
    return Odds(
        trial="hand",
        facts=facts,
        tables=[_by_hand_size(rules, deck), _jacks_in_hand(deck, hand), _drawn_card(deck)],
        lines_through=lines_through_cells(usable_lines(rules), sum(map(len, rules.board))),
        controls=_controls(rules, deck, players),
        # Rules that differ from an edition never keep its bare name.
        claims=CLAIMS if rules.name == _GUIDE_EDITION else (),
        remarks=remarks,
    )


def tables_by_hand(rules: SequenceRules) -> dict[int, list[int]]:
    """Each size of hand that the rules deal, largest first, with the player counts that get it."""
    tables = defaultdict(list)
    for players in rules.player_counts:
        for sides in rules.sides_for(players):
            with suppress(InputError):  # Changed rules may lack the cards for a large table.
                rules.check_table(players, sides)
                tables[rules.hand_size(players)].append(players)
                break
    return dict(sorted(tables.items(), reverse=True))


def _deck_of(rules: SequenceRules) -> _Deck:
    wild, removers = (
        sum(rules.deck[card] for card in cards) for cards in (rules.wild, rules.remove)
    )
    nouns = ("wild card", "remove card", "special card")
    if all(playing_card(card) and card[0] == "J" for card in (*rules.wild, *rules.remove)):
        nouns = ("two-eyed Jack", "one-eyed Jack", "Jack")
    return _Deck(sum(rules.deck.values()), *map(_Cards, nouns, (wild, removers, wild + removers)))


def _by_hand_size(rules: SequenceRules, deck: _Deck) -> OddsTable:
    tables = tables_by_hand(rules)

    def column(name: str, article: str, cards: _Cards) -> tuple[str, list[Chance]]:
        what = f"{article} {cards.noun}"
        return what, [
            Chance(f"{name}-{hand}", f"{what} in a hand of {hand}", deck.holds_any(cards, hand))
            for hand in tables
        ]

    return OddsTable(
        "jacks-by-hand-size",
        f"{_capital(deck.jacks.noun)}s by size of hand",
        "The chance that an opening hand holds one or more.",
        "Cards",
        [f"{hand} ({_some_counts(counts)} players)" for hand, counts in tables.items()],
        dict([column("two-eyed", "A", deck.wild), column("any-jack", "Any", deck.jacks)]),
    )


def _jacks_in_hand(deck: _Deck, hand: int) -> OddsTable:
    noun, numbers = deck.jacks.noun, range(min(hand, deck.jacks.copies) + 1)
    chances = [
        Chance(
            f"jacks-held-{held}",
            f"Just {counted(held, noun)} in a hand of {hand}",
            deck.holds(deck.jacks, hand, held),
        )
        for held in numbers
    ]
    return OddsTable(
        "jacks-in-a-hand",
        f"{_capital(noun)}s in a hand of {hand}",
        "The chance that an opening hand holds just so many.",
        f"{_capital(noun)}s",
        [str(held) for held in numbers],
        {"Chance": chances},
    )


def _drawn_card(deck: _Deck) -> OddsTable:
    kinds = {"two-eyed": deck.wild, "one-eyed": deck.removers, "jack": deck.jacks}
    chances = [
        Chance(f"draw-{name}", f"A drawn card is a {cards.noun}", Fraction(cards.copies, deck.size))
        for name, cards in kinds.items()
    ]
    return OddsTable(
        "drawn-card",
        "A drawn card",
        "The chance of drawing each, before any card has been seen.",
        "Card",
        [f"A {deck.wild.noun}", f"A {deck.removers.noun}", f"Any {deck.jacks.noun}"],
        {"Chance": chances},
    )


def _controls(rules: SequenceRules, deck: _Deck, players: int) -> list[Chance]:
    """A shuffle could favour a seat or an ordinary card and still get the tables right."""
    any_jack = deck.holds_any(deck.jacks, rules.hand_size(players))
    seats = [
        Chance(f"seat-{seat}-jack", f"Seat {seat} is dealt a {deck.jacks.noun}", any_jack)
        for seat in range(players)
    ]
    cards = [
        Chance(
            f"draw-card-{card}", f"A drawn card is {card_face(card)}", Fraction(copies, deck.size)
        )
        for card, copies in rules.deck.items()
    ]
    return seats + cards


def _some_counts(counts: list[int]) -> str:
    return listed(counts, "or") if len(counts) < 3 else f"{counts[0]} to {counts[-1]}"


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
