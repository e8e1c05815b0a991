"""From what a seat sees to its side's chance of winning.

Each kind of cell has a code, made of small counters. The sum of a line's codes tells its pattern.

Each pattern of a line has learned units. A cell takes the largest along each direction, since
overlapping lines can seldom both be finished, and adds up the directions. The cells are pooled, and
two small layers make a chance of that. Only what a change of sight touches is worked out again.
"""

from typing import Final

import numpy as np

from seqsim.engine.board.state import (
    CELL_WORDS,
    DIRECTIONS,
    MARGIN,
    MAX_CELLS,
    MAX_LINES,
    MAX_RAYS,
)
from seqsim.engine.limits import MAX_BOARD_SIDE
from seqsim.games.sequence.model.sight import (
    BLOCKED_SPACE,
    CELL_KINDS,
    CHIP,
    FACTS,
    GAP_KINDS,
    HELD_COPY,
    LOCKED_CHIP,
    OTHER_SPACE,
    OWNERS,
    RECENT,
    Sight,
)
from seqsim.games.sequence.play.state import (
    Layout,
)
from seqsim.kernels.instructions import (
    WORD,
    address_of,
    assume,
    bit_of,
    count_bits,
    lowest_bit,
    lowest_bits,
    rarely,
    without_lowest,
    word_at,
    word_of,
)
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.records import Array, Record, array, record
from seqsim.kernels.vectors import UNITS, Units, all_of, larger, smaller, total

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

_MIX_BITS = 16
_MIX_OF = np.resize((np.cumsum(_IS_POSSIBLE) - 1).astype(np.uint8), 1 << _MIX_BITS)
# A code's counters, each with the count from which it matters: gaps, locks, recent cells, chips.
_THRESHOLDS = (MOST_GAPS + 1, 2, 1, *[1] * OWNERS)
_COUNTER_BITS = 6
_GAPS, _LOCKS, _RECENT, _CHIPS = (_MIX_BITS + _COUNTER_BITS * place for place in range(4))
# With this added, a counter's top bit says if it has got there. A product then gathers those bits.
_TOP, _LAST = _COUNTER_BITS - 1, len(_THRESHOLDS) - 1
_BIAS = sum((1 << _TOP) - it << _COUNTER_BITS * place for place, it in enumerate(_THRESHOLDS))
_TOP_BITS = sum(1 << _TOP + _COUNTER_BITS * place for place in range(_LAST + 1))
_GATHERING = sum(1 << _TOP * place for place in range(_LAST + 1))

# The cells are pooled by their sum, by the sum of each card's better space, and by their largest.
ALL_CELLS, ALL_CARDS, BEST_CELL = range(3)
POOLS: Final = 3
SUM_SCALE: Final = 1 / 16  # Brings the sums near the size of the other inputs.
# Each move that is tried gets a row. An ordinary card and a Jack may go on any cell.
ROWS: Final = 1 + 2 * MAX_CELLS
PADDING: Final = MAX_BOARD_SIDE  # Dead lines before a ray's first, so that every cell has as many.

_SQUARINGS = 24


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


def _first_pattern(flags: int) -> int:
    """A line with two locked chips is dead, as it runs along a Sequence."""
    is_dead, is_recent, holders = flags & 3, flags >> 2 & 1, flags >> 3
    if is_dead or holders.bit_count() > 1:
        return -MIXES
    return 1 + (2 * holders.bit_length() + is_recent) * MIXES


_CODES = np.array([0, *map(_code, range(CELL_KINDS))], np.int64)  # By `known_kinds`.
_FIRST_PATTERNS = np.array(list(map(_first_pattern, range(2 << _LAST))), np.int16)


@kernel
def _pattern_of(code: int) -> int:
    tops = ((code >> _MIX_BITS) + _BIAS) & _TOP_BITS
    flags = (tops * _GATHERING >> _TOP * (_LAST + 1)) & ((2 << _LAST) - 1)
    mix = _MIX_OF[np.uint64(code & ((1 << _MIX_BITS) - 1))]
    return max(int(_FIRST_PATTERNS[np.uint64(flags)]) + int(mix), 0)


@record
class Network(Record):
    """The learned numbers."""

    lines: Array[Units] = array(np.float32, PATTERNS, UNITS)
    cells: Array[Units] = array(np.float32, CELL_KINDS, UNITS)
    cell_facts: Array[Units] = array(np.float32, FACTS, UNITS)
    pools: Array[Units] = array(np.float32, POOLS, UNITS, UNITS)
    facts: Array[Units] = array(np.float32, FACTS, UNITS)
    second: Array[Units] = array(np.float32, UNITS + 1, UNITS)  # The last row is the bias.
    outputs: Array[Units] = array(np.float32, 2, UNITS)  # From each of the two layers.


@record
class Activity(Record):
    """The units for the last sight, kept or only tried. All zero, it has seen none."""

    # By cell and direction. Those of a sight that is only tried come after all the others.
    along: Array[Units] = array(np.float32, 2 * MAX_CELLS * DIRECTIONS, UNITS)
    at_cell: Array[Units] = array(np.float32, MAX_CELLS, UNITS)
    from_facts: Array[Units] = array(np.float32, 2, UNITS)  # For each cell, and the first layer.
    pooled: Array[Units] = array(np.float32, ROWS, POOLS, UNITS)
    layers: Array[Units] = array(np.float32, ROWS, 2, UNITS)
    # A sight that is only tried leaves these, to go back to. Its own `along` is so far further on.
    kept_at_cell: Array[Units] = array(np.float32, MAX_CELLS, UNITS)
    kept_patterns: Array[int] = array(np.uint16, MAX_LINES)
    tried_cells: Array[int] = array(np.int64, CELL_WORDS)
    tried_along: Array[int] = array(np.uint16, MAX_CELLS, DIRECTIONS)

    codes: Array[int] = array(np.int64, MAX_LINES)
    patterns: Array[int] = array(np.uint16, MAX_RAYS, PADDING + MAX_BOARD_SIDE)
    known_kinds: Array[int] = array(np.uint8, MAX_CELLS)  # One more than each kind; 0 for none.
    known_facts: Array[float] = array(np.float32, FACTS)
    # What is still to be worked out again.
    stale_rays: Array[int] = array(np.int64, CELL_WORDS)
    stale_cells: Array[int] = array(np.int64, CELL_WORDS)


_KINDS_AT, _KNOWN_AT = Sight.fields["kinds"].offset, Activity.fields["known_kinds"].offset
_FACTS_AT, _KNOWN_FACTS_AT = Sight.fields["facts"].offset, Activity.fields["known_facts"].offset
_ONE_EACH = 0x0101010101010101


@kernel
def _activate(units: Units) -> Units:
    """Flat up to 0, a parabola up to 1, and then straight: it has no kink."""
    rising = larger(units, all_of(0))
    bent = smaller(rising, all_of(1))
    return bent * (rising + rising - bent)


@kernel
def ray_length(layout: Layout, ray: int) -> int:
    """How many cells of a ray lie in a line."""
    lines = count_bits(layout.ray_lines[ray])
    return lines + layout.line - 1 if lines else 0


@kernel
def _take_facts(active: Activity, network: Network, sight: Sight, layout: Layout) -> bool:
    """Says whether any has changed, which leaves every cell stale."""
    changes = 0
    for start in range(0, 4 * FACTS, 8):
        known = word_at(address_of(active) + _KNOWN_FACTS_AT + start)
        changes |= known ^ word_at(address_of(sight) + _FACTS_AT + start)
    if changes:
        for_cells = for_layer = all_of(0)
        for fact in range(FACTS):
            active.known_facts[fact] = sight.facts[fact]
            for_cells += all_of(sight.facts[fact]) * network.cell_facts[fact]
            for_layer += all_of(sight.facts[fact]) * network.facts[fact]
        active.from_facts[0], active.from_facts[1] = for_cells, for_layer
        for word in range(layout.cell_words):
            active.stale_cells[word] = lowest_bits(layout.cells - word * WORD)
    return changes != 0


@kernel
def _change_code(active: Activity, cell: int, kind: int) -> int:
    known, active.known_kinds[cell] = active.known_kinds[cell], kind + 1
    return int(_CODES[np.uint64(kind + 1)] - _CODES[np.uint64(known)])


@kernel
def set_kind(active: Activity, layout: Layout, cell: int, kind: int, is_trial: bool) -> None:
    """Takes in one cell, and leaves what depends on it stale."""
    change = _change_code(active, cell, kind)
    for index in range(layout.lines_through[cell] * (change != 0)):
        line = layout.line_through[cell, index]
        ray, start = layout.line_ray[line], layout.line_start[line] - MARGIN
        active.codes[line] += change
        pattern = _pattern_of(active.codes[line])
        is_new = pattern != active.patterns[ray, PADDING + start]
        active.patterns[ray, PADDING + start] = pattern
        if not is_trial:
            active.kept_patterns[line] = pattern
        active.stale_rays[word_of(ray)] |= is_new << (ray & (WORD - 1))
        for word in range(layout.cell_words):
            active.stale_cells[word] |= layout.line_set[line, word] & -is_new
    active.stale_cells[word_of(cell)] |= bit_of(cell)


@kernel
def restore_kind(active: Activity, layout: Layout, cell: int, kind: int) -> None:
    """Takes a cell back from a trial."""
    change = _change_code(active, cell, kind)
    for index in range(layout.lines_through[cell] * (change != 0)):
        line = layout.line_through[cell, index]
        ray, start = layout.line_ray[line], layout.line_start[line] - MARGIN
        active.codes[line] += change
        active.patterns[ray, PADDING + start] = active.kept_patterns[line]


@kernel
def _take_kinds(active: Activity, sight: Sight, layout: Layout) -> None:
    for first in range(0, layout.cells, 8):  # Eight are compared at once.
        kinds = word_at(address_of(sight) + _KINDS_AT + first) + _ONE_EACH
        changed = kinds ^ word_at(address_of(active) + _KNOWN_AT + first)
        if layout.cells - first < 8:
            changed &= bit_of(8 * (layout.cells - first)) - 1
        while changed:
            place = lowest_bit(changed) >> 3
            set_kind(active, layout, first + place, sight.kinds[first + place], False)
            changed &= ~(0xFF << 8 * place)


@kernel
def _line_units(active: Activity, network: Network, ray: int, start: int) -> Units:
    return network.lines[active.patterns[ray, PADDING + start]]


@kernel
def _set_along(
    active: Activity, layout: Layout, ray: int, place: int, units: Units, spare: int
) -> None:
    """Gives a cell its units along a ray. A trial's go to the rows from `spare` on."""
    cell, direction = layout.ray_cells[ray, MARGIN + place], layout.ray_direction[ray]
    row = cell * DIRECTIONS + direction
    active.along[spare + place if spare else row] = units
    if spare:
        active.tried_along[cell, direction] = spare + place - row


@kernel
def _update_ray(active: Activity, network: Network, layout: Layout, ray: int, spare: int) -> None:
    """From either end of a ray, each cell has the lines of the one before it, and one more."""
    length, most = ray_length(layout, ray), all_of(0)
    for place in range(layout.line):
        most = larger(_line_units(active, network, ray, place), most)
        _set_along(active, layout, ray, place, most, spare)
    most = all_of(0)
    for place in range(length - 1, layout.line - 1, -1):
        if rarely(place < length - layout.line):  # Too far from the end for that.
            most = all_of(0)
            for back in range(layout.line - 1):
                most = larger(_line_units(active, network, ray, place - back), most)
        most = larger(_line_units(active, network, ray, place - layout.line + 1), most)
        _set_along(active, layout, ray, place, most, spare)


@kernel
def _update_rays(active: Activity, network: Network, layout: Layout, is_trial: bool) -> None:
    spare = MAX_CELLS * DIRECTIONS
    for word in range(word_of(MAX_RAYS) + 1):
        rays, active.stale_rays[word] = active.stale_rays[word], 0
        while rays:
            ray = word * WORD + lowest_bit(rays)
            assume(spare > 0)
            _update_ray(active, network, layout, ray, spare if is_trial else 0)
            rays, spare = without_lowest(rays), spare + ray_length(layout, ray)


@kernel
def _update_cells(active: Activity, network: Network, layout: Layout, is_trial: bool) -> None:
    context = active.from_facts[0]
    for word in range(layout.cell_words):
        cells, active.stale_cells[word] = active.stale_cells[word], 0
        left, active.tried_cells[word] = active.tried_cells[word] & ~cells, cells * is_trial
        while left:  # By the last trial.
            cell, left = word * WORD + lowest_bit(left), without_lowest(left)
            active.at_cell[cell] = active.kept_at_cell[cell]
        while cells:
            cell, cells = word * WORD + lowest_bit(cells), without_lowest(cells)
            units = context + network.cells[active.known_kinds[cell] - 1]
            for direction in range(DIRECTIONS):
                further = active.tried_along[cell, direction] * is_trial
                units += active.along[cell * DIRECTIONS + direction + further]
            active.at_cell[cell] = units = _activate(units)
            if not is_trial:
                active.kept_at_cell[cell] = units


@kernel
def best_space(active: Activity, layout: Layout, card: int) -> Units:
    """The largest units of a card's spaces."""
    most = all_of(0)
    for space in range(layout.first_space[card], layout.first_space[card + 1]):
        most = larger(active.at_cell[layout.spaces[space]], most)
    return most


@kernel
def _pool(active: Activity, layout: Layout, row: int) -> None:
    """Each sum waits on its last term, so where every card has two spaces they go side by side."""
    cells = cards = best = all_of(0)
    paired = layout.first_space[layout.kinds] * (layout.spaces_each == 2)
    for at in range(0, paired, 2):
        cells = cells + active.at_cell[at] + active.at_cell[at + 1]
        most = larger(active.at_cell[layout.spaces[at]], active.at_cell[layout.spaces[at + 1]])
        cards, best = cards + most, larger(most, best)
    for card in range(layout.kinds * (layout.spaces_each != 2)):
        most = best_space(active, layout, card)
        cards, best = cards + most, larger(most, best)
    for cell in range(paired, layout.cells):
        cells += active.at_cell[cell]
    for corner in range(layout.cells - layout.first_space[layout.kinds]):
        best = larger(active.at_cell[layout.corners[corner]], best)
    active.pooled[row, ALL_CELLS] = cells * all_of(SUM_SCALE)
    active.pooled[row, ALL_CARDS] = cards * all_of(SUM_SCALE)
    active.pooled[row, BEST_CELL] = best
    active.layers[row, 0] = active.from_facts[1]


@entry
def through_layers(active: Activity, network: Network, rows: int) -> None:
    """All the rows go through a layer together, while its numbers are in the nearest cache."""
    for row in range(rows):
        first = active.layers[row, 0]
        for unit in range(UNITS):
            pools = all_of(active.pooled[row, 0, unit]) * network.pools[0, unit]
            for pool in range(1, POOLS):
                pools += all_of(active.pooled[row, pool, unit]) * network.pools[pool, unit]
            first += pools
        active.layers[row, 0] = _activate(first)
    for row in range(rows):
        second = network.second[UNITS]
        for unit in range(UNITS):
            second += all_of(active.layers[row, 0, unit]) * network.second[unit]
        active.layers[row, 1] = _activate(second)


@kernel
def log_odds_in(active: Activity, network: Network, row: int) -> float:
    """The logarithm of the odds that the side whose sight is in a row goes on to win."""
    first, second = active.layers[row, 0], active.layers[row, 1]
    return float(total(first * network.outputs[0] + second * network.outputs[1]))


@kernel
def logistic(log_odds: float) -> float:
    """By squaring, since the last digit of `exp` depends on the machine, and could break a tie."""
    odds_against = 1 - max(min(log_odds, 20.0), -20.0) / (1 << _SQUARINGS)
    for _ in range(_SQUARINGS):
        odds_against *= odds_against
    return 1 / (1 + odds_against)


@entry
def keep_sight(active: Activity, network: Network, sight: Sight, layout: Layout) -> None:
    """Brings the cells' units up to date."""
    _take_facts(active, network, sight, layout)
    _take_kinds(active, sight, layout)
    _update_rays(active, network, layout, False)
    _update_cells(active, network, layout, False)


@entry
def log_odds_of(active: Activity, network: Network, sight: Sight, layout: Layout) -> float:
    """Those of a sight, which is kept, and takes row 0."""
    keep_sight(active, network, sight, layout)
    _pool(active, layout, 0)
    through_layers(active, network, 1)
    return log_odds_in(active, network, 0)


@kernel
def keep_facts(active: Activity, network: Network, sight: Sight, layout: Layout) -> None:
    """`keep_sight` for one whose cells are as they were."""
    if _take_facts(active, network, sight, layout):
        _update_cells(active, network, layout, False)


@kernel
def pool_trial(active: Activity, network: Network, layout: Layout, row: int) -> None:
    """Fills a row from the kinds that have been set, which `restore_kind` must then undo."""
    _update_rays(active, network, layout, True)
    _update_cells(active, network, layout, True)
    _pool(active, layout, row)
    for cell in range(layout.cells):
        for direction in range(DIRECTIONS):
            active.tried_along[cell, direction] = 0
