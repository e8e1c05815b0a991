"""Conditions, cards and claims are read as people type them."""

from fractions import Fraction

import pytest

from seqsim import InputError
from seqsim.plans.options import TableOptions
from seqsim.studies.odds.answer import read_claim
from seqsim.studies.odds.question import read_question


def ask(*conditions, seen=(), cards=None, **table):
    return read_question(TableOptions(**table).setup(), conditions, seen, cards)


@pytest.mark.parametrize(
    ("spellings", "understood", "copies"),
    [
        ("jack>=1; Jacks ≥ 1; JACK => 1; jack > = 1;  jack＞＝１ ", "jack >= 1", 8),
        ("'jack=1'; “jack=1”", "jack = 1", 8),
        ("two-eyed=2; Two eyed Jacks == 2; two_eyed=2; wilds=2; two–eyed=2", "two-eyed = 2", 4),
        ("hearts<3; Heart<3; ♥<3; ♥\ufe0f < 3; ♡<3; h<3", "hearts < 3", 26),
        ("7h≤1; 7♥<=1; 7 H =< 1; H7<=1; seven of hearts<=1; 7 of ♥<=1", "7♥ <= 1", 2),
        ("6>0; sixes>0; Six>0; 6's>0", "rank 6 > 0", 8),
        ("10>0; t>0; tens>0", "rank 10 > 0", 8),
        ("7s>0; 7♠>0", "7♠ > 0", 2),
        ("7H,JD>0; 7h jd>0; 7 ♥ J ♦>0; 7H or JD>0; 7H, JD, 7H,>0", "7♥ or J♦ > 0", 4),
        ("hearts,jack>0", "hearts or jack > 0", 32),
    ],
)
def test_spellings(spellings, understood, copies):
    for typed in spellings.split(";"):
        question = ask(typed)
        [condition] = question.conditions
        assert (str(condition), question.copies(condition.group)) == (understood, copies), typed


def test_several_conditions_in_one_text():
    for typed in ("jack>=1 7>2", "jack>=1, 7>2", "jack >= 1 and 7 > 2"):
        assert list(map(str, ask(typed).conditions)) == ["jack >= 1", "rank 7 > 2"]


def test_seen_cards():
    question = ask("jack>0", seen=["7h,J♦", "10 ♠ jack of diamonds", ""])
    assert question.seen == ["7H", "JD", "10S", "JD"]
    assert question.copies(question.conditions[0].group) == 6


@pytest.mark.parametrize(
    ("rules", "group", "cards", "hand"),
    [
        ("kids", "lion,two-eyed", {"Lion", "Wild"}, 3),
        ("numbers", "1+1,jack", {"1+1", "Wild", "Remove"}, 5),
        ("states", "sd", {"SD"}, 7),
        ("ten-card", "wild", {"KS", "KH", "KD", "KC"}, 10),
        ("ten-card", "jacks", {"JS", "JH", "JD", "JC"}, 10),
    ],
)
def test_other_decks(rules, group, cards, hand):
    question = ask(f"{group}>=1", rules=rules)
    assert (question.conditions[0].group.cards, question.cards) == (cards, hand)


@pytest.mark.parametrize(
    ("typed", "options", "words"),
    [
        ("jack", {}, "has no comparison"),
        *((typed, {}, "not a condition") for typed in (">=1", "jack>=", "J>=-1", "J>1.5", "J!=1")),
        *((f"J>=1{word}7>2", {}, "either of two") for word in (" or ", ", OR ", "|", " || ")),
        ("1 ≤ jack ≤ 2", {}, "two comparisons"),
        ("jack>=1,2", {}, "not a condition"),
        ("heart jack>=1", {}, "no card or group 'heart jack'"),
        (",>=1", {}, "no card or group"),
        ("hearts>=1", {"rules": "kids"}, "no card or group 'hearts'"),
        ("lyon>=1", {"rules": "kids"}, "Did you mean 'Lion'"),
        ("6>=1", {"rules": "dice"}, "Dice has no cards"),
        ("J>=1", {"seen": ["7H 7H 7h"]}, "7H 3 times, but the deck holds 2"),
        ("J>=1", {"seen": ["hearts"]}, "no card 'hearts'"),
        ("J>=1", {"seen": ["7H"], "cards": 104}, "holds 103 that are not seen"),
        ("J>=1", {"cards": 0}, "from 1 to 104"),
        ("J>=1 " * 65, {}, "limit of 64"),
        ("7H," * 9999 + ">1", {}, "characters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals(typed, options, words):
    with pytest.raises(InputError, match=words):
        ask(typed, **options)


@pytest.mark.parametrize(
    ("exact", "true", "false"),
    [
        ("0.43962", "44%; 44.0 %; 43,96%; .44; 0.4; 1 in 2; 1 in 2.3", "43%; 43.9%; 44.00%; 0.40"),
        ("1/8", "13%; 12.5%; 1/8; 2/16; One in 8", "12%; 1/7; 1 in 9"),
        ("1/147321", "1 in 147,000; 1 in 147321; 7e-06; 0%", "1 in 100,000; 1 in 147,322"),
        ("0", "0; 0%; 0/5", "1 in 1000; 1%"),
        ("0.001", "0%; 0.00", "0"),
        ("0.6", "0.6", "1"),
        ("1", "1; 100%; 1 in 1", "99%"),
    ],
)
def test_a_claim_is_judged_to_its_own_digits(exact, true, false):
    for claims, holds in ((true, True), (false, False)):
        for claim in claims.split(";"):
            assert read_claim(claim).holds(Fraction(exact)) == holds, claim


@pytest.mark.parametrize("claim", ["44", "101%", "-1%", "", "often", "1 in 0", "1/0", "3/2", "nan"])
def test_what_is_no_chance_is_refused(claim):
    with pytest.raises(InputError, match="must be a chance"):
        read_claim(claim)
