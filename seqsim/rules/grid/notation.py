"""What the cells of one kind of grid may hold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from seqsim.errors import InputError

Value = TypeVar("Value")


class MisplacedCardError(InputError):
    """A cell names a card of the deck that can have no space."""


@dataclass(frozen=True)
class Notation(Generic[Value]):
    """The cells of a board, which may have any shape, or of a position, which has its board's."""

    read: Callable[[str], Value]  # Raises InputError for text that is not a cell.
    shape: tuple[int, int] | None = None  # Rows and columns. Any cell may then be left blank.
    _known: dict[str, bool] = field(default_factory=dict, init=False, compare=False)

    def knows(self, text: str) -> bool:
        """Whether the text is a cell."""
        if text not in self._known:
            try:
                self.read(text)
                self._known[text] = True
            except InputError:
                self._known[text] = False
        return self._known[text]

    def count(self, texts: Sequence[str]) -> int:
        """How many of the texts are cells."""
        return sum(map(self.knows, texts))

    def knows_most(self, texts: Sequence[str]) -> bool:
        """Whether over half of the texts are cells."""
        return 2 * self.count(texts) > len(texts)
