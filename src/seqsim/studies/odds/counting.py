"""Counts, exactly, the hands that meet some conditions.

Cards that are in just the same groups make a block. Blocks are taken in turn, and hands that have
the same counts so far are added together. A group's count is kept only until its last block.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seqsim.errors import InputError
from seqsim.studies.odds.question import Condition

# About a second. A step is the time of one product, and each way to extend a hand costs some more.
_MOST_STEPS = 20_000_000
_STEPS_TO_EXTEND = 60

# By the count of each group so far: the ways to choose 0, 1, 2… cards, as Python's own integers.
_Ways = dict[tuple[int, ...], NDArray[np.object_]]


class TooLargeError(InputError):
    """A question would take too long to answer exactly."""


class _Limits(NamedTuple):
    """All that the conditions ask of one group."""

    cards: frozenset[str]
    least: int
    most: int | None


def chances_by_cards(
    pile: Mapping[str, int], conditions: Sequence[Condition], most_cards: int
) -> list[Fraction]:
    """The chance that every condition is met by 0, 1, 2… cards of a pile, up to `most_cards`."""
    limits = _limits(pile, conditions)
    blocks = _blocks(pile, limits)
    to_come = [sum(pile[card] for card in each.cards) for each in limits]
    if any(
        each.least > left or (each.most or 0) < 0
        for each, left in zip(limits, to_come, strict=True)
    ):
        return [Fraction(0)] * (most_cards + 1)
    ways: _Ways = {(0,) * len(limits): np.array([1] + [0] * most_cards, object)}
    steps = 0
    for groups, copies in blocks:
        steps += len(ways) * (min(copies, most_cards) + 1) * (most_cards + _STEPS_TO_EXTEND)
        if steps > _MOST_STEPS:
            raise TooLargeError(
                "This question is too large to answer exactly: its groups overlap in too many "
                "ways. Ask about fewer groups, smaller counts or fewer cards."
            )
        for group in groups:
            to_come[group] -= copies
        ways = _with_block(ways, groups, copies, limits, to_come)
    hands = sum(ways.values(), np.zeros(most_cards + 1, object))
    return [Fraction(count, comb(sum(pile.values()), size)) for size, count in enumerate(hands)]


def _limits(pile: Mapping[str, int], conditions: Sequence[Condition]) -> list[_Limits]:
    """One for each group, the smallest first, so that few counts are kept at once."""
    by_group = defaultdict(list)
    for condition in conditions:
        by_group[condition.group.cards.intersection(pile)].append(condition)
    limits = [
        _Limits(
            cards,
            max(each.least for each in alike),
            min((each.most for each in alike if each.most is not None), default=None),
        )
        for cards, alike in by_group.items()
    ]
    return sorted(limits, key=lambda each: len(each.cards))


def _blocks(
    pile: Mapping[str, int], limits: Sequence[_Limits]
) -> list[tuple[tuple[int, ...], int]]:
    """The groups and the copies of each block. The cards that are in no group come first."""
    copies: Counter[tuple[int, ...]] = Counter()
    for card in pile:
        copies[tuple(at for at, each in enumerate(limits) if card in each.cards)] += pile[card]
    return sorted(copies.items())


def _with_block(
    ways: _Ways,
    groups: Sequence[int],
    copies: int,
    limits: Sequence[_Limits],
    to_come: Sequence[int],
) -> _Ways:
    extended: _Ways = {}
    for counts, by_size in ways.items():
        room = len(by_size) - int(by_size.nonzero()[0][0])
        for taken in range(min(copies + 1, room)):
            after = _counts_after(counts, taken, groups, limits, to_come)
            if after is None:
                continue
            if after not in extended:
                extended[after] = np.zeros_like(by_size)
            extended[after][taken:] += by_size[: len(by_size) - taken] * comb(copies, taken)
    return extended


def _counts_after(
    counts: Sequence[int],
    taken: int,
    groups: Sequence[int],
    limits: Sequence[_Limits],
    to_come: Sequence[int],
) -> tuple[int, ...] | None:
    """The counts with so many more of a block, or None if a condition can no longer be met."""
    after = list(counts)
    for group in groups:
        (_, least, most), count = limits[group], counts[group] + taken
        if count + to_come[group] < least or (most is not None and count > most):
            return None
        is_sure = count >= least and (most is None or count + to_come[group] <= most)
        after[group] = least if is_sure else count  # Which count it is no longer matters.
    return tuple(after)
