"""What any game says of its own odds: counts, exact chances, and what a guide claims of them."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple, Protocol

from seqsim.rules.model import Rules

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


class Odds(NamedTuple):
    """All that can be worked out about one game at one table."""

    trial: str  # What one sample is, such as "hand" or "roll".
    facts: Sequence[Fact]
    tables: Sequence[OddsTable]
    lines_through: Sequence[int] = ()  # For each cell, if there is a board.
    controls: Sequence[Chance] = ()  # Of no interest but as checks on the engine.
    claims: Sequence[Claim] = ()
    remarks: Sequence[str] = ()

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
