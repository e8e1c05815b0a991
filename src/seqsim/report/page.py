"""A report or a screen of results as plain data. `render` has a module for each medium.

All text is plain. Each renderer escapes it, so callers pass users' labels as they are.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Tone = Literal["plain", "good", "bad", "faint"]
CHARTS_FOLDER = "charts"
INTERVAL = "95% interval"  # The heading of a column that belongs to the one before it.


@dataclass(frozen=True)
class Paragraph:
    """Some sentences."""

    text: str


class Note(Paragraph):
    """Sentences on how to read a table, which the terminal dims."""


@dataclass(frozen=True)
class Bullets:
    """A list."""

    items: Sequence[str]


@dataclass(frozen=True)
class TextTable:
    """Rows of cells. The `left` columns hold text and wrap; the rest are numbers."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    left: Sequence[int] = (0,)
    tones: Mapping[tuple[int, int], Tone] = field(default_factory=dict)  # By row and column.


@dataclass(frozen=True)
class Crosstable(TextTable):
    """Entrants against opponents. The terminal numbers or splits the columns to fit them in."""

    # By row and column, for HTML: a score's bounds, and its distance from even, from -1 to 1.
    details: Mapping[tuple[int, int], tuple[str, float]] = field(default_factory=dict)


class Pairs(TextTable):
    """Rows of a label and its value, which the terminal lists without the headers."""


class Definitions(TextTable):
    """Rows of a label, a term and its meaning, which the terminal runs together."""


@dataclass(frozen=True)
class Chart:
    """A figure, drawn only if the medium shows it, and words for a reader who cannot see it."""

    name: str
    draw: Callable[[], "Figure"]
    description: str
    sketch: Sequence[str] = ()  # Lines that stand for it on the terminal.

    @property
    def path(self) -> str:
        """Where it is saved, from the page's folder."""
        return f"{CHARTS_FOLDER}/{self.name}.png"


@dataclass(frozen=True)
class Code:
    """Lines to copy as they are."""

    text: str


@dataclass(frozen=True)
class Link:
    """A line that opens one of the page's games at a turn, and perhaps shows its better move."""

    text: str
    game: int
    turn: int = 0
    shows_better: bool = False

    @property
    def address(self) -> str:
        """What follows the # in the HTML file's address."""
        return f"game-{self.game}&move={self.turn}{'&better' * self.shows_better}"


@dataclass(frozen=True)
class Fold:
    """Details that are a click away. The terminal, which has no clicks, shows them."""

    title: str
    blocks: Sequence["Block"]


Block = Paragraph | Bullets | TextTable | Chart | Code | Link | Fold


def unfolded(blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks, with those of each fold in its place."""
    for block in blocks:
        yield from unfolded(block.blocks) if isinstance(block, Fold) else [block]


@dataclass(frozen=True)
class Section:
    """A heading, unless the title is empty, and what stands under it."""

    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Page:
    """Sections, and in `lead` the findings, which open a file and end a screen."""

    title: str
    lead: Sequence[str]
    sections: Sequence[Section]
    subtitle: str = ""
    lead_title: str = "Findings"
    games: Sequence[str] = ()  # The markup of those that its links open; see `viewer.py`.

    @property
    def charts(self) -> list[Chart]:
        """The charts of all its sections."""
        blocks = unfolded(block for section in self.sections for block in section.blocks)
        return [block for block in blocks if isinstance(block, Chart)]
