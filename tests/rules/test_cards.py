"""Cards as people type them."""

import pytest

from seqsim.errors import InputError
from seqsim.rules.cards import PLAYING_CARDS, card_face, parse_card, standard_names


@pytest.mark.parametrize("text", ["10H", "10h", "TH", "ht", "H10", "10♥", "♡10", " 10 ♥\ufe0f "])
def test_every_spelling_is_the_same_card(text):
    assert parse_card(text, PLAYING_CARDS) == "10H"


def test_named_cards_are_read_in_any_case_or_encoding():
    assert parse_card("ZOE\u0308", ["Zoë", "Ant"]) == "Zoë"


def test_a_name_that_looks_like_a_playing_card_keeps_its_meaning():
    states = ["CA", "NY", "TX"]
    assert standard_names(states) == states
    assert parse_card("ca", states) == "CA"


def test_an_unknown_card_gets_a_hint():
    with pytest.raises(InputError, match="Did you mean 'Zebra'"):
        parse_card("zebar", ["Ant", "Zebra"])
    with pytest.raises(InputError, match="rank and a suit"):
        parse_card("11H", PLAYING_CARDS)


def test_only_playing_cards_get_a_suit_symbol():
    assert [card_face(name) for name in ("7H", "10S", "SD", "**")] == ["7♥", "10♠", "SD", "**"]
