"""Sequence's exact odds, from its board and deck."""

from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from itertools import repeat
from typing import NamedTuple

from seqsim.errors import InputError
from seqsim.games.odds import (
    Cards,
    Chance,
    Deck,
    Fact,
    Odds,
    OddsTable,
    card_draws,
    lines_through_cells,
)
from seqsim.games.sequence.odds.board import board_facts, chip_facts, usable_lines
from seqsim.games.sequence.odds.claims import CLAIMS
from seqsim.games.sequence.rules import SequenceRules
from seqsim.rules.cards import playing_card
from seqsim.wording import listed

_GUIDE_EDITION = "classic"
_SHUFFLER_AT = "seqsim.games.sequence.odds.shuffling:draw_from"


class _Specials(NamedTuple):
    size: int
    wild: Cards
    removers: Cards
    jacks: Cards


def find_odds(rules: SequenceRules, players: int, sides: int) -> Odds:
    """The counts and chances of these rules, with the guide's claims if they are the classic."""
    deck, hand = _deck_of(rules), rules.hands_for(players, sides)[0]
    sizes = sorted({count for counts in tables_by_hand(rules).values() for count in counts})
    facts = [
        *board_facts(rules),
        Fact("deck", "Cards", deck.size),
        Fact("jacks", deck.jacks.heading, deck.jacks.copies),
        Fact("table-sizes", "Table sizes", len(sizes), listed(sizes, "or")),
    ]
    remarks: list[str] = []
    usual_goal = rules.goals_for(rules.table()[1])[0]
    for goal in dict.fromkeys([usual_goal, *rules.goals_for(sides)]):
        name = "fewest-chips" if goal == usual_goal else f"fewest-chips-goal-{goal}"
        found, missing = chip_facts(rules, goal, name)
        facts += found
        remarks += missing
    note = "The chance that an opening hand holds just so many."
    in_hand = deck.jacks.table("jacks-in-a-hand", "jacks-held", "hand", hand, note)
    return Odds(
        trial="hand",
        facts=facts,
        tables=[_by_hand_size(rules, deck), in_hand, _drawn_card(deck)],
        lines_through=lines_through_cells(usable_lines(rules), sum(map(len, rules.board))),
        controls=_controls(rules, deck, players, sides),
        # Rules that differ from an edition never keep its bare name.
        claims=CLAIMS if rules.name == _GUIDE_EDITION else (),
        remarks=remarks,
        deck=Deck(rules.deck, hand, _powers(rules), _SHUFFLER_AT),
    )


def tables_by_hand(rules: SequenceRules) -> dict[int, list[int]]:
    """Each size of hand that the rules deal, largest first, with the player counts that get it."""
    tables = defaultdict(list)
    for players in rules.player_counts:
        for sides in rules.sides_for(players):
            with suppress(InputError):  # Changed rules may lack the cards for a large table.
                rules.check_table(players, sides)
                for hand in set(rules.hands_for(players, sides)):
                    tables[hand].append(players)
                break
    return dict(sorted(tables.items(), reverse=True))


def _powers(rules: SequenceRules) -> dict[str, tuple[str, ...]]:
    return {"jack": rules.wild + rules.remove, "two-eyed": rules.wild, "one-eyed": rules.remove}


def _deck_of(rules: SequenceRules) -> _Specials:
    wild = sum(rules.deck[card] for card in rules.wild)
    removers = sum(rules.deck[card] for card in rules.remove)
    nouns = ("wild card", "remove card", "special card")
    if all(playing_card(card) and card[0] == "J" for card in (*rules.wild, *rules.remove)):
        nouns = ("two-eyed Jack", "one-eyed Jack", "Jack")
    size = sum(rules.deck.values())
    return _Specials(size, *map(Cards, nouns, (wild, removers, wild + removers), repeat(size)))


def _by_hand_size(rules: SequenceRules, deck: _Specials) -> OddsTable:
    tables = tables_by_hand(rules)

    def column(name: str, article: str, cards: Cards) -> tuple[str, list[Chance]]:
        what = f"{article} {cards.noun}"
        return what, [
            Chance(f"{name}-{hand}", f"{what} in a hand of {hand}", 1 - cards.chance(0, hand))
            for hand in tables
        ]

    return OddsTable(
        "jacks-by-hand-size",
        f"{deck.jacks.heading} by size of hand",
        "The chance that an opening hand holds one or more.",
        "Cards",
        [f"{hand} ({_some_counts(counts)} players)" for hand, counts in tables.items()],
        dict([column("two-eyed", "A", deck.wild), column("any-jack", "Any", deck.jacks)]),
    )


def _drawn_card(deck: _Specials) -> OddsTable:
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


def _controls(rules: SequenceRules, deck: _Specials, players: int, sides: int) -> list[Chance]:
    """A shuffle could favour a seat or an ordinary card and still get the tables right."""
    any_jack = [1 - deck.jacks.chance(0, hand) for hand in rules.hands_for(players, sides)]
    seats = [
        Chance(
            f"seat-{seat}-jack", f"Seat {seat} is dealt a {deck.jacks.noun}", any_jack[seat % sides]
        )
        for seat in range(players)
    ]
    return seats + card_draws(rules.deck)


def _some_counts(counts: list[int]) -> str:
    return listed(counts, "or") if len(counts) < 3 else f"{counts[0]} to {counts[-1]}"
