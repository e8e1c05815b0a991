"""The names of cards and cells: how people type them, and how they are shown."""

import re
import reprlib
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from string import ascii_uppercase

from seqsim.errors import InputError, suggest
from seqsim.rules.text import has_control_characters, quoted, straightened

MAX_CARD_NAME = 12
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUIT_SYMBOLS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
PLAYING_CARDS = tuple(rank + suit for suit in SUIT_SYMBOLS for rank in RANKS)

# Phones put a variation selector (U+FE0E or U+FE0F) after a suit symbol.
_PLAIN_SUITS = str.maketrans("♠♤♥♡❤♦♢♣♧", "SSHHHDDCC", "\ufe0e\ufe0f -_")
_SPELLINGS = {
    spelling: card
    for card in PLAYING_CARDS
    for rank in (card[:-1], card[:-1].replace("10", "T"))
    for spelling in (rank + card[-1], card[-1] + rank)
}

_CELL = re.compile(r"([A-Z])\s*([0-9]{1,4})")


class UnknownCardError(InputError):
    """Made from a text and the deck's names. A hint is slow to find, so it waits to be shown."""

    def __str__(self) -> str:
        text, names = self.args
        return f"The deck has no card {quoted(text)}. {_hint(quoted(text)[1:-1], names)}"


def playing_card(text: str) -> str | None:
    """The standard name of a playing card typed as 7h, 7♥, H7 or TH; None for other text."""
    return _SPELLINGS.get(folded(text).upper().translate(_PLAIN_SUITS))


def folded(name: str) -> str:
    """A name without the differences of case, spacing and typography that people do not mean."""
    return " ".join(unicodedata.normalize("NFKC", straightened(name)).casefold().split())


def standard_names(typed: Iterable[str]) -> list[str]:
    """The names of a deck's cards, in the one spelling that each goes by."""
    names = [" ".join(unicodedata.normalize("NFC", name).split()) for name in typed]
    # In a deck of states CA is California, so only a deck of mostly playing cards is respelt.
    if 2 * sum(playing_card(name) is not None for name in names) > len(names):
        names = [playing_card(name) or name for name in names]
    uses = Counter(map(folded, names))
    for name in names:
        if len(name) > MAX_CARD_NAME or has_control_characters(name):
            shown = reprlib.repr(name)
            raise InputError(f"shorten {shown} to at most {MAX_CARD_NAME} plain characters.")
        if uses[folded(name)] > 1:
            raise InputError(f"{name} is listed twice. List it once, with all its copies.")
    return names


def place_in_deck(name: str) -> tuple[int, str]:
    """Sorts playing cards by suit and rank, and named cards after them by the alphabet."""
    position = PLAYING_CARDS.index(name) if name in PLAYING_CARDS else len(PLAYING_CARDS)
    return position, folded(name)


def card_reader(names: Iterable[str]) -> Callable[[str], str]:
    """`parse_card` for one deck, for reading many cards."""
    by_folded_name = {folded(name): name for name in names}
    names = list(by_folded_name.values())

    def read(text: str) -> str:
        standard = playing_card(text) or ""
        if name := by_folded_name.get(folded(text)) or by_folded_name.get(standard.casefold()):
            return name
        raise UnknownCardError(text, names)

    return read


def _hint(typed: str, names: Iterable[str]) -> str:
    if set(names) >= set(PLAYING_CARDS):
        return "Type a rank and a suit, as in 7H, 10S or QD."
    return suggest(typed, names)


def parse_card(text: str, names: Iterable[str]) -> str:
    """The one of `names` that the text means."""
    return card_reader(names)(text)


def card_face(name: str) -> str:
    """A card as it is shown: 7♥ for 7H, and a named card as it is."""
    return name[:-1] + SUIT_SYMBOLS[name[-1]] if name in PLAYING_CARDS else name


def column_name(column: int) -> str:
    """A to Z, then AA, as in a spreadsheet."""
    rounds, letter = divmod(column, len(ascii_uppercase))
    return (column_name(rounds - 1) if rounds else "") + ascii_uppercase[letter]


def cell_name(row: int, column: int) -> str:
    """The spreadsheet name of a cell."""
    return f"{column_name(column)}{row + 1}"


def parse_cell(text: str, height: int, width: int) -> tuple[int, int]:
    """The row and column of a named cell on a board of this size."""
    extent = f"Cells run from A1 to {cell_name(height - 1, width - 1)}"
    match = _CELL.fullmatch(text.strip().upper())
    if match is None:
        raise InputError(f"'{text}' is not a cell. {extent}: the column's letter, then the row.")
    row, column = int(match[2]) - 1, ascii_uppercase.index(match[1])
    if not (0 <= row < height and column < width):
        raise InputError(f"{match[0]} is off the board. {extent}.")
    return row, column
