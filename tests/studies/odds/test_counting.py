"""Exact chances, against every hand of small decks and against icepool."""

import operator
import random
from fractions import Fraction
from itertools import combinations
from math import comb

import icepool
import pytest

from seqsim import InputError, odds_of
from seqsim.rules.cards import PLAYING_CARDS, RANKS
from seqsim.studies.odds.counting import chances_by_cards
from seqsim.studies.odds.question import Condition, Group

SIGNS = {">=": operator.ge, "<=": operator.le, "=": operator.eq, ">": operator.gt, "<": operator.lt}
SUITS = ["spades", "hearts", "diamonds", "clubs"]


def test_every_hand_of_small_decks():
    chance, between = random.Random(0), 0
    for _ in range(400):
        pile = {name: chance.randint(1, 3) for name in "abcde"[: chance.randint(1, 5)]}
        asked = [
            (set(chance.sample("abcdef", chance.randint(1, 4))), chance.choice([*SIGNS]), count)
            for count in chance.choices(range(4), k=chance.randint(1, 4))
        ]
        deck = [name for name, copies in pile.items() for _ in range(copies)]
        most = min(len(deck), 6)
        expected = [
            Fraction(
                sum(
                    all(SIGNS[sign](sum(it in of for it in hand), n) for of, sign, n in asked)
                    for hand in combinations(deck, size)
                ),
                comb(len(deck), size),
            )
            for size in range(most + 1)
        ]
        conditions = [Condition(Group("", frozenset(of)), sign, n) for of, sign, n in asked]
        assert chances_by_cards(pile, conditions, most) == expected, (pile, asked)
        between += any(0 < each < 1 for each in expected)
    assert between > 100


def cards_of(group):
    named = {
        "two-eyed": ["JD", "JC"],
        "one-eyed": ["JS", "JH"],
        "jack": ["JD", "JC", "JS", "JH"],
        **{suit: [rank + suit[0].upper() for rank in RANKS] for suit in SUITS},
        **{rank: [rank + suit for suit in "SHDC"] for rank in RANKS},
    }
    return {card for part in group.split(",") for card in named.get(part, [part])}


@pytest.mark.parametrize(
    ("asked", "cards", "seen"),
    [
        ([("two-eyed", ">=", 1), ("one-eyed", ">=", 1)], 7, []),
        ([("7H,two-eyed", ">=", 1)], 5, ["7H", "JD"]),
        ([("hearts", ">", 2), ("jack", "=", 1), ("7,Q", "<", 2)], 9, ["JH", "JH", "7S"]),
        ([("hearts,jack", "<=", 4), ("diamonds,K", ">=", 3), ("K", "=", 0)], 12, ["KD"]),
    ],
)
def test_against_icepool(asked, cards, seen):
    deck = list(PLAYING_CARDS) * 2
    for card in seen:
        deck.remove(card)
    vectors = [icepool.Vector(int(card in cards_of(it[0])) for it in asked) for card in deck]
    counts = icepool.Deck(vectors).deal(cards).sum()
    meets = counts.map(
        lambda held: all(
            SIGNS[sign](have, n) for have, (_, sign, n) in zip(held, asked, strict=True)
        ),
        star=False,
    )
    found = odds_of(
        [f"{of}{sign}{n}" for of, sign, n in asked], cards=cards, seen=seen, games=20_000
    )
    assert found.fraction == meets.probability(True)
    assert found.summary()["agrees"]


def test_every_rank_and_every_suit_at_once():
    conditions = [f"{group}>=1" for group in (*RANKS, *SUITS)]
    # Each rank once, in one of two copies, and by inclusion and exclusion no suit left out.
    ways = 2**13 * (4**13 - 4 * 3**13 + 6 * 2**13 - 4)
    assert odds_of(conditions, cards=13, games=1).fraction == Fraction(ways, comb(104, 13))


def test_a_tangle_of_groups_is_refused():
    chance = random.Random(0)
    groups = [",".join(chance.sample(PLAYING_CARDS, 20)) for _ in range(20)]
    with pytest.raises(InputError, match="too large to answer exactly"):
        odds_of([f"{group}>=8" for group in groups], cards=30)
