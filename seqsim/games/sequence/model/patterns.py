"""Sorts lines into patterns: whose chips they hold, and which cards would fill their gaps.

Each kind of cell has a code, made of small counters. The sum of a line's codes tells its pattern.
"""

from typing import Final

import numpy as np

from seqsim.games.sequence.model.sight import (
    BLOCKED_SPACE,
    CELL_KINDS,
    CHIP,
    GAP_KINDS,
    HELD_COPY,
    LOCKED_CHIP,
    OTHER_SPACE,
    OWNERS,
    RECENT,
)
from seqsim.kernels.jit import kernel

MOST_GAPS: Final = 5  # A line with more is left out.
# A gap's card is not in my hand, with 0, 1 or 2 copies unseen; or it is, with none or some unseen.
GAP_SORTS: Final = 5
# How many gaps of each sort a line can have. A mix's place here is its number.
_EVERY_COUNT = np.indices((MOST_GAPS + 1,) * GAP_SORTS).reshape(GAP_SORTS, -1)[::-1].T
_IS_POSSIBLE = _EVERY_COUNT.sum(axis=1) <= MOST_GAPS
GAP_MIXES = _EVERY_COUNT[_IS_POSSIBLE]
MIXES: Final = len(GAP_MIXES)
# Pattern 0 is a dead line. The rest go by owner (nobody first), by recency, and then by mix.
PATTERNS: Final = 1 + (1 + OWNERS) * 2 * MIXES

_MIX_OF = (np.cumsum(_IS_POSSIBLE) - 1).astype(np.uint8)
_MIX_BITS = 16
_COUNTER_BITS = 6
_GAPS, _LOCKS, _RECENT, _CHIPS = (_MIX_BITS + _COUNTER_BITS * place for place in range(4))


def _code(cell_kind: int) -> int:
    recency, kind = divmod(cell_kind, RECENT)
    code = recency << _RECENT
    if kind < GAP_KINDS:
        held, unseen = divmod(kind % OTHER_SPACE, HELD_COPY)
        sort = 3 + min(unseen, 1) if held else unseen
        return int(code + (1 << _GAPS) + (MOST_GAPS + 1) ** sort)
    if kind >= CHIP:
        code += 1 << _CHIPS + _COUNTER_BITS * ((kind - CHIP) % OWNERS)
    return code + ((kind >= LOCKED_CHIP) + 2 * (kind == BLOCKED_SPACE) << _LOCKS)


_CODES = np.array([_code(kind) for kind in range(CELL_KINDS)], np.int64)


@kernel
def code_of(cell_kind: int) -> int:
    """What a cell adds to the code of each line through it."""
    return int(_CODES[np.uint64(cell_kind)])


@kernel
def _counter(code: int, first_bit: int) -> int:
    return (code >> first_bit) & ((1 << _COUNTER_BITS) - 1)


@kernel
def pattern_of(code: int) -> int:
    """The pattern of a line. One with two locked chips is dead, as it runs along a Sequence."""
    owner = holders = 0
    for each in range(OWNERS):
        has_chips = _counter(code, _CHIPS + _COUNTER_BITS * each) > 0
        owner, holders = owner + (1 + each) * has_chips, holders + has_chips
    is_live = (holders <= 1) & (_counter(code, _LOCKS) <= 1) & (_counter(code, _GAPS) <= MOST_GAPS)
    mix = int(_MIX_OF[np.uint64((code & ((1 << _MIX_BITS) - 1)) * is_live)])
    return is_live * (1 + (2 * owner + (_counter(code, _RECENT) > 0)) * MIXES + mix)
