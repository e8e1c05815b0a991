"""What a review adds to a game's page."""

from collections.abc import Sequence
from typing import NamedTuple

from seqsim.games.display.board_picture import Cell


class Better(NamedTuple):
    """A move that would have been better. A claim has no card, and a pass no cell either."""

    face: str | None
    cell: Cell | None
    words: str


class Comment(NamedTuple):
    """One turn, judged."""

    side: int
    win_chance: float  # Before the move.
    loss: float
    grade: str
    is_error: bool
    words: str
    better: Better | None


class Commentary(NamedTuple):
    """The verdict on a game, and a comment on each of its turns."""

    verdict: Sequence[str]
    comments: Sequence[Comment]
