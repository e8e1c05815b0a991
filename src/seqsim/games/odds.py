"""What any game says of its own odds: counts, exact chances, and what a guide claims of them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import comb
from typing import Literal, NamedTuple, Protocol

from seqsim.rules.cards import card_face
from seqsim.rules.model import Rules
from seqsim.wording import counted

_HALF_A_PERCENT = Fraction(1, 200)


class Fact(NamedTuple):
    """Something counted on the board or in the deck."""

    id: str
    meaning: str
    exact: int
    detail: str = ""


class Chance(NamedTuple):
    """Something that either happens in a deal or does not."""

    id: str
    meaning: str
    exact: Fraction


class Claim(NamedTuple):
    """What a guide says of the fact or chance with the same id."""

    id: str
    figure: Fraction | int
    reading: Literal["exactly", "percent", "below"] = "exactly"
    detail: str = ""

    def fits(self, truth: Fact | Chance) -> bool:
        """Whether the exact value bears the claim out."""
        if self.detail and not (isinstance(truth, Fact) and truth.detail == self.detail):
            return False
        if self.reading == "percent":
            return -_HALF_A_PERCENT <= truth.exact - self.figure < _HALF_A_PERCENT
        return truth.exact < self.figure if self.reading == "below" else truth.exact == self.figure


class OddsTable(NamedTuple):
    """Chances that are shown together. Each column has one for every row."""

    name: str  # For its files.
    title: str
    note: str
    heading: str  # Over the rows' labels.
    rows: Sequence[str]
    columns: dict[str, list[Chance]]


class Deck(NamedTuple):
    """A game's cards, for questions about any of them."""

    copies: Mapping[str, int]  # Of each card, in the order in which the engine numbers them.
    hand: int  # The cards that a player starts with.
    groups: Mapping[str, Sequence[str]]  # Cards that the rules give a power, by a name for it.
    shuffler_at: str  # The "module:name" of the kernel that draws from any pile.


class Odds(NamedTuple):
    """All that can be worked out about one game at one table."""

    trial: str  # What one sample is, such as "hand" or "roll".
    facts: Sequence[Fact]
    tables: Sequence[OddsTable]
    lines_through: Sequence[int] = ()  # For each cell, if there is a board.
    controls: Sequence[Chance] = ()  # Of no interest but as checks on the engine.
    claims: Sequence[Claim] = ()
    remarks: Sequence[str] = ()
    deck: Deck | None = None

    @property
    def chances(self) -> list[Chance]:
        """Everything that can be sampled."""
        columns = [column for table in self.tables for column in table.columns.values()]
        return [*(chance for column in columns for chance in column), *self.controls]


class Sampler(Protocol):
    """Deals through the engine, on tables of its own."""

    def __init__(self, rules: Rules, players: int, sides: int, seed: int) -> None: ...

    def count(self, deals: range) -> Counter[str]:
        """In how many of these deals each chance came up, by its id."""


def lines_through_cells(lines: Sequence[Sequence[int]], cells: int) -> list[int]:
    """How many of the lines pass through each cell."""
    crossings = Counter(cell for line in lines for cell in line)
    return [crossings[cell] for cell in range(cells)]


class Cards(NamedTuple):
    """Some of a deck, and what one of them is called."""

    noun: str
    copies: int
    deck_size: int

    @property
    def heading(self) -> str:
        """'Two-eyed Jacks'."""
        return f"{self.noun[0].upper()}{self.noun[1:]}s"

    def chance(self, held: int, dealt: int) -> Fraction:
        """The chance that some dealt cards hold just so many of these."""
        ways = comb(self.copies, held) * comb(self.deck_size - self.copies, dealt - held)
        return Fraction(ways, comb(self.deck_size, dealt))

    def table(self, name: str, ids: str, holder: str, dealt: int, note: str) -> OddsTable:
        """The chance of each number of them in a `holder`, such as a hand. Ids are `<ids>-0`, …."""
        where, numbers = f"in a {holder} of {dealt}", range(min(dealt, self.copies) + 1)
        chances = [
            Chance(
                f"{ids}-{held}",
                f"Just {counted(held, self.noun)} {where}",
                self.chance(held, dealt),
            )
            for held in numbers
        ]
        title, rows = f"{self.heading} {where}", [str(held) for held in numbers]
        return OddsTable(name, title, note, self.heading, rows, {"Chance": chances})


def card_draws(deck: Mapping[str, int]) -> list[Chance]:
    """The chance of drawing each card, from how many copies a deck has of it."""
    size = sum(deck.values())
    return [
        Chance(f"draw-card-{card}", f"A drawn card is {card_face(card)}", Fraction(copies, size))
        for card, copies in deck.items()
    ]
