"""Reads cards, and groups of them, as people type them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from seqsim.errors import InputError, suggest
from seqsim.games.odds import Deck
from seqsim.rules.cards import (
    PLAYING_CARDS,
    RANKS,
    SUIT_SYMBOLS,
    UnknownCardError,
    card_face,
    card_reader,
    folded,
)
from seqsim.rules.text import quoted

_RANK_WORDS = ("ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_RANKS = dict(zip(RANKS, (*_RANK_WORDS, "jack", "queen", "king"), strict=True))
_SUITS = {"S": "spade", "H": "heart", "D": "diamond", "C": "club"}
_OUTLINED_SUITS = {"S": "♤", "H": "♡", "D": "♢", "C": "♧"}
_OTHER_NAMES = {
    "two-eyed": ("two-eyed jack", "2-eyed", "2-eyed jack", "wild", "wild card"),
    "one-eyed": ("one-eyed jack", "1-eyed", "1-eyed jack", "remove", "remove card"),
}
_MOST_WORDS_IN_A_NAME = 3
_COMMAS = re.compile("[,;|]")


class Group(NamedTuple):
    """Some kinds of card, and what the answer calls them."""

    name: str
    cards: frozenset[str]


class GroupReader:
    """Knows the names of one deck. A card's own name comes before any other reading."""

    def __init__(self, deck: Deck) -> None:
        self._read_card, self._cards = card_reader(deck.copies), list(deck.copies)
        self._groups: dict[str, Group] = {}
        # In a deck of states KS is Kansas, which has no rank or suit.
        self._has_suits = 2 * len(deck.copies.keys() & PLAYING_CARDS) > len(deck.copies)
        if self._has_suits:
            self._add_ranks_and_suits()
        for name, cards in deck.groups.items():
            self._add(name, cards, name, *_OTHER_NAMES.get(name, ()))
        self._powers = list(deck.groups)

    def _add(self, name: str, cards: Iterable[str], *spellings: str) -> None:
        group = Group(name, frozenset(cards).intersection(self._cards))
        for spelling in spellings:
            for ending in ("", "s", "es", "'s"):
                self._groups[_key(spelling + ending)] = group

    def _add_ranks_and_suits(self) -> None:
        for rank, word in _RANKS.items():
            cards = [rank + suit for suit in _SUITS]
            self._add(f"rank {rank}", cards, word, rank, rank.replace("10", "T"))
        for suit, word in _SUITS.items():
            cards = [rank + suit for rank in RANKS]
            self._add(f"{word}s", cards, word, suit, SUIT_SYMBOLS[suit], _OUTLINED_SUITS[suit])

    def group(self, text: str) -> Group:
        """A card, a rank, a suit or a power, or several with commas between."""
        if whole := self._one(text):
            return whole
        parts = []
        for part in filter(str.strip, re.split(rf"{_COMMAS.pattern}|(?i: or )", text)):
            found = self._one(part)
            parts += [found] if found else self._spaced_cards(part)
        if not parts:
            raise self._unknown(text)
        names = dict.fromkeys(part.name for part in parts)
        return Group(" or ".join(names), frozenset().union(*(part.cards for part in parts)))

    def cards(self, text: str) -> list[str]:
        """Cards with commas or spaces between. A name may itself have spaces, as in '7 ♥'."""
        if card := self._card(text):
            return [card]
        return [card for part in _COMMAS.split(text) for card in self._cards_in(part.split())]

    def _cards_in(self, words: list[str]) -> Iterator[str]:
        while words:
            for length in range(_MOST_WORDS_IN_A_NAME, 0, -1):
                if card := self._card(" ".join(words[:length])):
                    break
            else:
                raise UnknownCardError(words[0], self._cards)
            yield card
            words = words[length:]

    def _card(self, text: str) -> str | None:
        with suppress(UnknownCardError):
            return self._read_card(text)
        rank, _, suit = (self._groups.get(_key(it)) for it in folded(text).partition(" of "))
        shared = rank.cards & suit.cards if rank and suit else ()
        return next(iter(shared)) if len(shared) == 1 else None

    def _one(self, text: str) -> Group | None:
        card = self._card(text)
        return self._alone(card) if card else self._groups.get(_key(text))

    def _alone(self, card: str) -> Group:
        return Group(card_face(card) if self._has_suits else card, frozenset([card]))

    def _spaced_cards(self, text: str) -> list[Group]:
        """Only cards may do without commas: 'heart jack' would not mean hearts or Jacks."""
        try:
            return list(map(self._alone, self.cards(text)))
        except UnknownCardError:
            raise self._unknown(text) from None

    def _unknown(self, text: str) -> InputError:
        hint = suggest(text.strip()[:40], [*self._powers, *self._cards])
        if self._has_suits:
            hint = (
                f"Give a card (7H), a rank (7, queen), a suit (hearts), {', '.join(self._powers)}, "
                "or several with commas between."
            )
        return InputError(f"This deck has no card or group {quoted(text)}. {hint}")


def _key(name: str) -> str:
    # Phones put a variation selector after a suit symbol.
    return re.sub("[- _\ufe0e\ufe0f]", "", folded(name))
