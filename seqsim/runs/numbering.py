"""The ids of a run's games."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from seqsim.errors import InputError

_IDS = re.compile(r"([0-9]{1,18})(?:[-–]([0-9]{1,18}))?")


@dataclass(frozen=True)
class Numbering:
    """Ids count through every seating of one deal, then through those of the next."""

    seatings: int

    def game(self, deal: int, seating: int) -> int:
        """The id of a deal's game in one seating."""
        return deal * self.seatings + seating

    def games(self, deals: range) -> range:
        """The ids of some deals' games."""
        return range(self.game(deals.start, 0), self.game(deals.stop, 0))

    def deal(self, game: int) -> int:
        """The deal that a game is played with."""
        return game // self.seatings

    def seating(self, game: int) -> int:
        """The place of a game's seating among the plan's."""
        return game % self.seatings


def parse_game_ids(typed: Sequence[str | int], games: int) -> list[range]:
    """Ids and ranges such as 0-999, checked against the size of the run."""
    ranges = []
    for text in map(str, typed):
        match = _IDS.fullmatch(text.strip().replace("_", ""))
        ids = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not ids:
            raise InputError(f"'{text}' is not a game. Give an id such as 17, or a range: 0-999.")
        if ids.stop > games:
            raise InputError(f"The run has no game {ids[-1]}. Its ids run from 0 to {games - 1}.")
        ranges.append(ids)
    return ranges
