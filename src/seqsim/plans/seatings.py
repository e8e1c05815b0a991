"""Who sits where, and how the games are numbered. Both depend only on the entrants' names."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, permutations
from typing import Any, NamedTuple, TypeVar

import numpy as np

from seqsim.errors import InputError

Member = TypeVar("Member")

MAX_ENTRANTS = 200
MAX_SEATINGS = 200_000
_MOST_SIDES_IN_EVERY_ORDER = 4

Seating = tuple[str, ...]

_IDS = re.compile(r"([0-9]{1,18})(?:[-–]([0-9]{1,18}))?")

Mask = np.ndarray[Any, np.dtype[np.bool_]]  # With a row for each deal, and a column a seating.


def pairings(names: Collection[str], against: Collection[str], sides: int) -> list[list[Seating]]:
    """The seatings of each pairing. Every pairing has as many as any other."""
    names, against = sorted(names), sorted(against)
    if len(names) + len(against) > MAX_ENTRANTS:
        raise InputError(
            f"{len(names) + len(against):,} entrants are past the limit of {MAX_ENTRANTS}. "
            "Split the field."
        )
    if against:
        _check_size(len(names) * len(against) * sides)
        return [list(_among(name, other, sides)) for name in names for other in against]
    if len(names) == 1:
        return [[(names[0],) * sides]]
    if len(names) < sides:
        return [
            [*_among(first, second, sides), *_among(second, first, sides)]
            for first, second in combinations(names, 2)
        ]
    if sides <= _MOST_SIDES_IN_EVERY_ORDER:
        _check_size(math.perm(len(names), sides))
        return [list(permutations(group)) for group in combinations(names, sides)]
    _check_size(math.comb(len(names), sides) * sides)
    return [
        [group[turn:] + group[:turn] for turn in range(sides)]
        for group in combinations(names, sides)
    ]


def has_fixed_neighbours(entrants: int, is_gauntlet: bool, sides: int) -> bool:
    """Whether each pairing plays the rotations of only one order."""
    return not is_gauntlet and entrants >= sides > _MOST_SIDES_IN_EVERY_ORDER


def _among(one: str, others: str, sides: int) -> Iterator[Seating]:
    for place in range(sides):
        yield tuple(one if side == place else others for side in range(sides))


def _check_size(seatings: int) -> None:
    if seatings > MAX_SEATINGS:
        raise InputError(
            f"This field has {seatings:,} seatings, past the limit of {MAX_SEATINGS:,}. "
            "Enter fewer, or play a gauntlet with --against."
        )


def in_seat_order(teams: Sequence[Sequence[Member]], players: int) -> list[Member]:
    """Who is in each seat, given each side's members. A single member takes all of its seats."""
    sides = (teams[seat % len(teams)] for seat in range(players))
    return [team[seat // len(teams) % len(team)] for seat, team in enumerate(sides)]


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


class Block(NamedTuple):
    """Each of some deals in each of some seatings, down to a single game."""

    deals: range
    seatings: range

    @property
    def games(self) -> int:
        """How many there are."""
        return len(self.deals) * len(self.seatings)

    def parts(self, is_wanted: Mask) -> list["Block"]:
        """Blocks for just those of its games that a mask marks."""
        changes = np.flatnonzero((is_wanted[:, 1:] != is_wanted[:, :-1]).any(axis=0)) + 1
        parts = []
        for first, last in pairwise([0, *changes.tolist(), len(self.seatings)]):
            edges = np.flatnonzero(np.diff(is_wanted[:, first], prepend=False, append=False))
            for start, stop in edges.reshape(-1, 2).tolist():
                parts.append(Block(self.deals[start:stop], self.seatings[first:last]))
        return parts
