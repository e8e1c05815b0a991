"""An entrant as loaded: all that a game asks of whoever plays it."""

import sys
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from seqsim.games.stepper import Stepper


class StrategyFailedError(Exception):
    """A strategy gave no move. `cause` is the word that the rows store."""

    def __init__(self, cause: str, detail: str) -> None:
        super().__init__(detail)
        self.cause, self.detail = cause, detail


class Player(Protocol):
    """Something that can take a seat at a table and choose its moves."""

    compiled: bool  # Whether the engine's own loop can call it, with no Python in between.
    needs_seeding: bool  # Whether it draws on the compiled code's global generators.
    asks_about_lines: bool  # If no player does, the board need not keep their worth up.
    asks_for_chances: bool = False  # If so, they are corrected for the table first.

    def sit(self, stepper: "Stepper[Any, Any]", seat: int) -> None:
        """Takes over a seat. One player may have several."""

    def give_parameters(self, stepper: "Stepper[Any, Any]", seat: int) -> None:
        """Enough of `sit` to be asked for a move, leaving the seat's habits as they are."""

    def choose(self, stepper: "Stepper[Any, Any]") -> int:
        """The packed move for the seat whose turn it is. Raises StrategyFailedError."""

    def choose_in_python(self, stepper: "Stepper[Any, Any]") -> int:
        """The same, without the compiled form. Only this way does an error have a line."""

    def try_out(self) -> None:
        """Does whatever is left to see that it can play. Raises LoadError."""
        return

    def close(self) -> None:
        """Ends any process that it has."""
        return


def show_prints(text: str) -> None:
    """Passes on what a bot printed outside a run's games."""
    if text:
        sys.stderr.write(text)
