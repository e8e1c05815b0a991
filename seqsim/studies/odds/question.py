"""A question about a deck, read from what was typed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from seqsim.errors import InputError
from seqsim.games.odds import Deck
from seqsim.games.spec import exact_odds, find_game
from seqsim.rules.text import quoted
from seqsim.runs.options import TableSetup
from seqsim.studies.odds.groups import Group, GroupReader
from seqsim.wording import counted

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
