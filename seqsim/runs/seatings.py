"""Who sits where. The order of seatings depends on the entrants' names and on nothing else."""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, permutations
from typing import TypeVar

from seqsim.errors import InputError

Member = TypeVar("Member")

MAX_ENTRANTS = 200
MAX_SEATINGS = 200_000
_MOST_SIDES_IN_EVERY_ORDER = 4

Seating = tuple[str, ...]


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
