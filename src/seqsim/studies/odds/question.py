"""A question about a deck, read from what was typed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from seqsim.errors import InputError, suggest
from seqsim.games.odds import Deck
from seqsim.games.spec import exact_odds, find_game
from seqsim.plans.options import TableSetup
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
from seqsim.wording import counted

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

MAX_CONDITIONS = 64
MAX_LETTERS = 5_000

_SIGNS = str.maketrans({"≥": ">=", "⩾": ">=", "≧": ">=", "≤": "<=", "⩽": "<=", "≦": "<="})
_SPELLINGS = {"=>": ">=", "=<": "<=", "==": "="}
_COMPARISON = re.compile(
    r"(?<![!<>=])([<>] ?=|= ?[<>=]|[<>=]) ?([0-9]{1,9})(?:$|[ ,;&]+(?:and )?)", re.IGNORECASE
)
_EITHER = re.compile(r"[<>=] ?[0-9]+[ ,;]*(?:or\b|\|)", re.IGNORECASE)
_QUOTES = "'\"‘’“” "  # Those that a shell does not know reach the program.
_FORM = "Write a group, one of >= <= = > <, and a whole number"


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


class BareGroupError(InputError):
    """A condition has no comparison, as when a shell has taken it for a redirection."""


class Condition(NamedTuple):
    """How many cards of a group there must be."""

    group: Group
    sign: str
    number: int

    @property
    def least(self) -> int:
        """The fewest that meet it."""
        return {">=": self.number, "=": self.number, ">": self.number + 1}.get(self.sign, 0)

    @property
    def most(self) -> int | None:
        """The most that meet it, if there is a limit."""
        return {"<=": self.number, "=": self.number, "<": self.number - 1}.get(self.sign)

    def __str__(self) -> str:
        return f"{self.group.name} {self.sign} {self.number}"


@dataclass(frozen=True)
class Question:
    """Do `cards` cards from the deck, less those seen, meet every condition?"""

    setup: TableSetup
    deck: Deck
    conditions: Sequence[Condition]
    seen: Sequence[str]
    cards: int

    @property
    def pile(self) -> Counter[str]:
        """The copies of each card that could be drawn."""
        return Counter(self.deck.copies) - Counter(self.seen)

    def copies(self, group: Group) -> int:
        """How many cards of a group could be drawn."""
        pile = self.pile
        return sum(pile[card] for card in group.cards)


def read_question(
    setup: TableSetup, conditions: Sequence[str], seen: Sequence[str], cards: int | None
) -> Question:
    """Refuses what cannot be drawn. Conditions that no cards meet are kept: their chance is 0."""
    deck = exact_odds(setup.rules, setup.players, setup.sides).deck
    if deck is None:
        raise InputError(
            f"{find_game(setup.rules.game).title} has no cards, and these odds are of cards drawn "
            "from a deck. For the chance of each roll, use seqsim verify with the same --rules."
        )
    if (letters := sum(map(len, (*conditions, *seen)))) > MAX_LETTERS:
        raise InputError(f"The question has {letters:,} characters. Keep it to {MAX_LETTERS:,}.")
    if not conditions:
        raise BareGroupError(f'There is no condition. {_FORM}, as in "jack>=1".')
    reader = GroupReader(deck)
    asked = [condition for text in conditions for condition in _conditions_in(text, reader)]
    if len(asked) > MAX_CONDITIONS:
        raise InputError(f"{len(asked)} conditions are past the limit of {MAX_CONDITIONS}.")
    gone = [card for text in seen for card in reader.cards(text)]
    question = Question(setup, deck, asked, gone, deck.hand if cards is None else cards)
    _check_counts(question)
    return question


def _conditions_in(typed: str, reader: GroupReader) -> Iterator[Condition]:
    text = " ".join(unicodedata.normalize("NFKC", typed).translate(_SIGNS).split())
    text = text.strip(_QUOTES)
    if not re.search("[<>=≠]", text):
        raise BareGroupError(f'{quoted(typed)} has no comparison. {_FORM}, as in "jack>=1".')
    if _EITHER.search(text):
        raise InputError(
            f"{quoted(typed)} asks for either of two conditions, but every condition must be met. "
            'For a card of either group, write "jack,hearts>=1". Otherwise ask for the chance of '
            "both opposites, and take that from 100%."
        )
    *parts, rest = _COMPARISON.split(text)
    if any(re.search("[<>]", group) for group in parts[::3]):
        raise InputError(
            f'{quoted(typed)} has two comparisons. Give each its own condition, as in "jack>=1" '
            '"jack<=2".'
        )
    if re.search(r"[<>=] ?\d{10}", rest):
        raise InputError(f"The count in {quoted(typed)} is far more than any deck has. Lower it.")
    if rest or not all(group.strip() for group in parts[::3]):
        raise InputError(f'{quoted(typed)} is not a condition. {_FORM}, as in "jack>=1".')
    for group, typed_sign, number in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        sign = typed_sign.replace(" ", "")
        yield Condition(reader.group(group), _SPELLINGS.get(sign, sign), int(number))


def _check_counts(question: Question) -> None:
    for card, times in Counter(question.seen).items():
        if times > (copies := question.deck.copies[card]):
            raise InputError(
                f"--seen has {card} {counted(times, 'time')}, but the deck holds {copies}. "
                "List each copy that is out just once."
            )
    if not (left := question.pile.total()):
        raise InputError("--seen takes every card out of the deck. Leave some to draw.")
    if not 1 <= question.cards <= left:
        raise InputError(
            f"{counted(question.cards, 'card')} cannot be drawn: the deck holds {left:,}"
            f"{' that are not seen' if question.seen else ''}. Give --cards from 1 to {left:,}."
        )
