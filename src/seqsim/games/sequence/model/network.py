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
    bit_of,
    count_bits,
    lowest_bit,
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

_MIX_OF = (np.cumsum(_IS_POSSIBLE) - 1).astype(np.uint8)
_MIX_BITS = 16
_COUNTER_BITS = 6
_GAPS, _LOCKS, _RECENT, _CHIPS = (_MIX_BITS + _COUNTER_BITS * place for place in range(4))

# The cells are pooled by their sum, by the sum of each card's better space, and by their largest.
ALL_CELLS, ALL_CARDS, BEST_CELL = range(3)
POOLS: Final = 3
SUM_SCALE: Final = 1 / 16  # Brings the sums near the size of the other inputs.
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
    """The units for the last sight that was kept. All zero, it has seen none."""

    along: Array[Units] = array(np.float32, MAX_CELLS, DIRECTIONS, UNITS)
    at_cell: Array[Units] = array(np.float32, MAX_CELLS, UNITS)
    pooled: Array[Units] = array(np.float32, POOLS, UNITS)
    layers: Array[Units] = array(np.float32, 2, UNITS)
    from_facts: Array[Units] = array(np.float32, 2, UNITS)  # For each cell, and the first layer.
    # What a sight that is only tried has overwritten, and where.
    old_along: Array[Units] = array(np.float32, MAX_CELLS * DIRECTIONS, UNITS)
    old_at_cell: Array[Units] = array(np.float32, MAX_CELLS, UNITS)
    old_along_places: Array[int] = array(np.uint16, MAX_CELLS * DIRECTIONS)
    old_cells: Array[int] = array(np.uint8, MAX_CELLS)

    codes: Array[int] = array(np.int64, MAX_LINES)
    patterns: Array[int] = array(np.uint16, MAX_RAYS, PADDING + MAX_BOARD_SIDE)
    known_kinds: Array[int] = array(np.uint8, MAX_CELLS)  # One more than each kind; 0 for none.
    known_facts: Array[float] = array(np.float32, FACTS)
    # What is still to be worked out again.
    stale_lines: Array[int] = array(np.uint32, MAX_RAYS)
    stale_rays: Array[int] = array(np.int64, CELL_WORDS)
    stale_cells: Array[int] = array(np.int64, CELL_WORDS)


_KINDS_AT, _KNOWN_AT = Sight.fields["kinds"].offset, Activity.fields["known_kinds"].offset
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
    for fact in range(FACTS):
        changes += active.known_facts[fact] != sight.facts[fact]
    if changes:
        for_cells = for_layer = all_of(0)
        for fact in range(FACTS):
            active.known_facts[fact] = sight.facts[fact]
            for_cells += all_of(sight.facts[fact]) * network.cell_facts[fact]
            for_layer += all_of(sight.facts[fact]) * network.facts[fact]
        active.from_facts[0], active.from_facts[1] = for_cells, for_layer
        for word in range(layout.cell_words):
            count = layout.cells - word * WORD
            active.stale_cells[word] = -1 if count >= WORD else bit_of(max(count, 0)) - 1
    return changes > 0


@kernel
def _set_kind(active: Activity, layout: Layout, cell: int, kind: int, is_undoing: bool) -> None:
    known, active.known_kinds[cell] = active.known_kinds[cell] - 1, kind + 1
    change = code_of(kind) - (code_of(known) if known >= 0 else 0)
    for index in range(layout.lines_through[cell] * (change != 0)):
        line = layout.line_through[cell, index]
        ray, start = layout.line_ray[line], layout.line_start[line] - MARGIN
        active.codes[line] += change
        pattern = pattern_of(active.codes[line])
        if not is_undoing:
            is_new = pattern != active.patterns[ray, PADDING + start]
            active.stale_lines[ray] |= is_new << start
            active.stale_rays[word_of(ray)] |= bit_of(ray) * is_new
        active.patterns[ray, PADDING + start] = pattern
    if not is_undoing:
        active.stale_cells[word_of(cell)] |= bit_of(cell)


@kernel
def _take_kinds(active: Activity, sight: Sight, layout: Layout, is_undoing: bool) -> None:
    for first in range(0, layout.cells, 8):  # Eight are compared at once.
        kinds = word_at(address_of(sight) + _KINDS_AT + first) + _ONE_EACH
        changed = kinds ^ word_at(address_of(active) + _KNOWN_AT + first)
        if layout.cells - first < 8:
            changed &= bit_of(8 * (layout.cells - first)) - 1
        while changed:
            place = lowest_bit(changed) >> 3
            _set_kind(active, layout, first + place, sight.kinds[first + place], is_undoing)
            changed &= ~(0xFF << 8 * place)


@kernel
def _update_rays(active: Activity, network: Network, layout: Layout) -> int:
    """Counts the units that it has overwritten."""
    count = 0
    for word in range(word_of(MAX_RAYS) + 1):
        rays, active.stale_rays[word] = active.stale_rays[word], 0
        while rays:
            ray, places = word * WORD + lowest_bit(rays), 0
            for step in range(layout.line):
                places |= active.stale_lines[ray] << step
            active.stale_lines[ray], direction = 0, layout.ray_direction[ray]
            while places:
                place, most = lowest_bit(places), all_of(0)
                for back in range(layout.line):
                    most = larger(network.lines[active.patterns[ray, PADDING + place - back]], most)
                cell = layout.ray_cells[ray, MARGIN + place]
                active.old_along[count] = active.along[cell, direction]
                active.old_along_places[count] = cell * DIRECTIONS + direction
                active.along[cell, direction] = most
                active.stale_cells[word_of(cell)] |= bit_of(cell)
                places, count = without_lowest(places), count + 1
            rays = without_lowest(rays)
    return count


@kernel
def _update_cells(active: Activity, network: Network, layout: Layout, saves: bool) -> int:
    """Counts them."""
    count, context = 0, active.from_facts[0]
    for word in range(layout.cell_words):
        cells, active.stale_cells[word] = active.stale_cells[word], 0
        while cells:
            cell = word * WORD + lowest_bit(cells)
            units = context + network.cells[active.known_kinds[cell] - 1]
            for direction in range(DIRECTIONS):
                units += active.along[cell, direction]
            if saves:
                active.old_at_cell[count], active.old_cells[count] = active.at_cell[cell], cell
            active.at_cell[cell] = _activate(units)
            cells, count = without_lowest(cells), count + 1
    return count


@kernel
def best_space(active: Activity, layout: Layout, card: int) -> Units:
    """The largest units of a card's spaces."""
    most, first = all_of(0), layout.first_space[card]
    spaces = layout.first_space[card + 1] - first
    if layout.spaces_each == 2 and spaces:
        one, other = layout.spaces[first], layout.spaces[first + 1]
        return larger(active.at_cell[one], active.at_cell[other])
    for space in range(first, first + spaces * (layout.spaces_each != 2)):
        most = larger(active.at_cell[layout.spaces[space]], most)
    return most


@kernel
def _pool(active: Activity, layout: Layout) -> None:
    """Each sum waits on its last term, so the two go side by side. Units past the end are 0."""
    cells = cards = best = all_of(0)
    for step in range(max(layout.kinds, (layout.cells + 1) // 2)):
        if 2 * step < layout.cells:
            one, other = active.at_cell[2 * step], active.at_cell[2 * step + 1]
            cells, best = cells + one + other, larger(larger(one, other), best)
        if step < layout.kinds:
            cards += best_space(active, layout, step)
    active.pooled[ALL_CELLS] = cells * all_of(SUM_SCALE)
    active.pooled[ALL_CARDS] = cards * all_of(SUM_SCALE)
    active.pooled[BEST_CELL] = best


@entry
def _through_layers(active: Activity, network: Network, layout: Layout) -> float:
    _pool(active, layout)
    first, second = active.from_facts[1], network.second[UNITS]
    for unit in range(UNITS):
        pools = all_of(active.pooled[0, unit]) * network.pools[0, unit]
        for pool in range(1, POOLS):
            pools += all_of(active.pooled[pool, unit]) * network.pools[pool, unit]
        first += pools
    active.layers[0] = _activate(first)
    for unit in range(UNITS):
        second += all_of(active.layers[0, unit]) * network.second[unit]
    active.layers[1] = _activate(second)
    return float(
        total(active.layers[0] * network.outputs[0] + active.layers[1] * network.outputs[1])
    )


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
    _take_kinds(active, sight, layout, False)
    _update_rays(active, network, layout)
    _update_cells(active, network, layout, False)


@entry
def log_odds_of(active: Activity, network: Network, sight: Sight, layout: Layout) -> float:
    """The logarithm of the odds that the side whose sight it is goes on to win."""
    keep_sight(active, network, sight, layout)
    return _through_layers(active, network, layout)


@kernel
def log_odds_near(
    active: Activity, network: Network, sight: Sight, kept: Sight, layout: Layout
) -> float:
    """The same to the last digit, but goes back to the cells of the sight that was `kept`."""
    if _take_facts(active, network, sight, layout):
        _update_cells(active, network, layout, False)
    _take_kinds(active, sight, layout, False)
    alongs = _update_rays(active, network, layout)
    cells = _update_cells(active, network, layout, True)
    for each in range(alongs):
        place = active.old_along_places[each]
        active.along[place >> 2, place & 3] = active.old_along[each]
    _take_kinds(active, kept, layout, True)
    log_odds = _through_layers(active, network, layout)
    for each in range(cells):
        active.at_cell[active.old_cells[each]] = active.old_at_cell[each]
    return log_odds
