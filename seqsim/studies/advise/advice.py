"""What the adviser answers."""

from dataclasses import dataclass, field
from typing import Any

from seqsim.games.display.board_picture import Cell
from seqsim.stats.intervals import Interval


@dataclass(frozen=True)
class RatedMove:
    """A move, and the chance of winning after it."""

    card: str | None
    cell: Cell | None
    reason: str
    chance: Interval
    games: int  # Those played on from it: none if the model rated it, or if it wins at once.
    too_close: bool = False  # Whether it cannot be told from the first move.

    def summary(self) -> dict[str, Any]:
        """The move as `--json` has it."""
        value, low, high = self.chance
        return {
            "card": self.card,
            "cell": list(self.cell) if self.cell else None,
            "win_chance": value,
            "low": low,
            "high": high,
            "games": self.games,
            "too_close": self.too_close,
            "reason": self.reason,
        }


@dataclass(frozen=True)
class Advice:
    """What to do. There are no moves if all depends on the card that replaces a dead one."""

    moves: list[RatedMove]  # Best first.
    turn_in: str | None = None
    threats: list[Cell] = field(default_factory=list)  # Gaps in fours that would lose the game.
    threats_left: int = 0  # The fewest of those that a move leaves.
    takes_risk: bool = False  # Whether the best move leaves more.
    gamble: RatedMove | None = None  # One that leaves more, and is not ranked, but may be better.
    by_model: bool = False
    untrained_for: str = ""  # Why the model was not asked, if it would have been.

    def summary(self) -> dict[str, Any]:
        """The advice as `--json` has it."""
        return {"moves": [move.summary() for move in self.moves], "turn_in": self.turn_in}
