"""Sequence's exact odds, from its board and deck."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import repeat
from typing import NamedTuple

from seqsim.errors import InputError
from seqsim.games.odds import (
    Cards,
    Chance,
    Claim,
    Deck,
    Fact,
    Odds,
    OddsTable,
    card_draws,
    lines_through_cells,
)
from seqsim.games.sequence.rules import FREE, SequenceRules
from seqsim.rules.cards import playing_card
from seqsim.wording import counted, listed

CLAIMS = (
    Claim("spaces", 100),
    Claim("card-spaces", 96, detail="48 cards, each twice"),
    Claim("free-corners", 4),
    Claim("lines", 192),
    Claim("corner-lines", 12),
    Claim("deck", 104),
    Claim("jacks", 8),
    Claim("draw-jack", Fraction(1, 13)),
    Claim("two-eyed-7", Fraction("0.25"), "percent"),
    Claim("two-eyed-6", Fraction("0.21"), "percent"),
    Claim("two-eyed-3", Fraction("0.11"), "percent"),
    Claim("any-jack-7", Fraction("0.44"), "percent"),
    Claim("any-jack-6", Fraction("0.39"), "percent"),
    Claim("any-jack-3", Fraction("0.22"), "percent"),
    Claim("table-sizes", 8, detail="2, 3, 4, 6, 8, 9, 10 or 12"),
    Claim("fewest-chips", 9),
    Claim("fewest-chips-corners", 9, "below"),
)

# About half a second. Only goals of four or more, or huge boards, come near it.
_MOST_STEPS = 1_500_000

_TIMES = {1: "once", 2: "twice"}

_GUIDE_EDITION = "classic"
_SHUFFLER_AT = "seqsim.games.sequence.sampling:draw_from"


class SearchTooLongError(Exception):
    """There are too many ways to lay the lines for all to be tried."""


class _Line(NamedTuple):
    chips: int
    spaces: int  # One bit a cell.


def fewest_chips(lines: Iterable[Sequence[int]], free: Collection[int], goal: int) -> int | None:
    """The fewest chips that fill `goal` lines, no two sharing more than one space.

    None if the board has no room for so many.
    """
    needing_chips = ~_bits(free)
    ordered = sorted(_Line((bits & needing_chips).bit_count(), bits) for bits in map(_bits, lines))
    best: int | None = None
    steps = 0

    def extend(covered: int, laid: int, candidates: list[_Line]) -> None:
        nonlocal best, steps
        so_far = (covered & needing_chips).bit_count()
        if laid == goal:
            best = so_far
            return
        for place, line in enumerate(candidates):
            # Later lines need no fewer chips, and each can borrow one from every line before it.
            later = sum(max(line.chips - before, 0) for before in range(laid + 1, goal))
            if best is not None and so_far + max(line.chips - laid, 0) + later >= best:
                return
            steps += goal
            if best is None or ((covered | line.spaces) & needing_chips).bit_count() + later < best:
                rest = _apart_from(line, candidates[place + 1 :]) if laid + 1 < goal else []
                steps += len(rest)
                extend(covered | line.spaces, laid + 1, rest)
            if steps > _MOST_STEPS:
                raise SearchTooLongError

    extend(0, 0, ordered)
    return best


def _apart_from(line: _Line, others: list[_Line]) -> list[_Line]:
    return [other for other in others if (other.spaces & line.spaces).bit_count() <= 1]


def _bits(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in cells)


def corners_of(rules: SequenceRules) -> set[int]:
    """The cells that show no card."""
    names = [name for row in rules.board for name in row]
    return {cell for cell, name in enumerate(names) if name == FREE}


def usable_lines(rules: SequenceRules) -> list[tuple[int, ...]]:
    """Every line but those through a blocked corner."""
    blocked = corners_of(rules) if rules.corners == "blocked" else set()
    return [line for line in rules.geometry.lines if blocked.isdisjoint(line)]


def board_facts(rules: SequenceRules) -> list[Fact]:
    """The spaces and the lines."""
    corners, lines = corners_of(rules), usable_lines(rules)
    shown = Counter(name for row in rules.board for name in row if name != FREE)
    cards = counted(len(shown), "card")
    if len(repeats := set(shown.values())) == 1:
        (times,) = repeats
        cards += f", each {_TIMES.get(times, f'{times} times')}"
    through_corners = sum(not corners.isdisjoint(line) for line in lines)
    return [
        Fact("spaces", "Spaces", sum(map(len, rules.board))),
        Fact("card-spaces", "Spaces that show a card", shown.total(), cards),
        Fact("free-corners", f"{rules.corners.capitalize()} corners", len(corners)),
        Fact("lines", f"Lines of {rules.line}", len(lines)),
        Fact("corner-lines", "Lines through a corner", through_corners),
    ]


def chip_facts(rules: SequenceRules, goal: int, name: str) -> tuple[list[Fact], list[str]]:
    """The fewest chips that reach a goal, and a remark on each such count that cannot be had."""
    corners, lines = corners_of(rules), usable_lines(rules)
    searches = {(name, "without corners"): [line for line in lines if corners.isdisjoint(line)]}
    most_corners = max(len(corners.intersection(line)) for line in lines)
    # Whether both corners of one line can be claimed depends on the order of play.
    if most_corners == 1 or (most_corners and rules.corners == "free"):
        searches[f"{name}-corners", "with corners"] = lines
    sequences = counted(goal, "Sequence")
    facts, remarks = [], []
    for (fact_id, how), allowed in searches.items():
        try:
            chips = fewest_chips(allowed, corners, goal)
        except SearchTooLongError:
            remarks.append(f"There are too many ways to lay {sequences} {how} to try them all.")
            continue
        if chips is None:
            remarks.append(f"The board has no room for {sequences} {how}.")
        else:
            facts.append(Fact(fact_id, f"Fewest chips for {sequences} {how}", chips))
    return facts, remarks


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
