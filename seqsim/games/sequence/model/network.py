"""From what a seat sees to its side's chance of winning.

Each pattern of a line has learned units. A cell takes the largest along each direction, since
overlapping lines can seldom both be finished, and adds up the directions. The cells are pooled, and
two small layers make a chance of that.
"""

from typing import Final

import numpy as np

from seqsim.engine.board.state import CELL_WORDS, DIRECTIONS, MARGIN, MAX_CELLS, MAX_RAYS
from seqsim.engine.limits import MAX_BOARD_SIDE
from seqsim.games.sequence.model.patterns import PATTERNS, code_of, pattern_of
from seqsim.games.sequence.model.sight import CELL_KINDS, FACTS, Sight
from seqsim.games.sequence.play.state import Layout
from seqsim.kernels.bits import WORD, bit_of, count_bits, lowest_bit, without_lowest, word_of
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.records import Array, Record, array, record
from seqsim.kernels.units import UNITS, Units, all_of, larger, smaller, total

# The cells are pooled by their sum, by the sum of each card's better space, and by their largest.
ALL_CELLS, ALL_CARDS, BEST_CELL = range(3)
POOLS: Final = 3
SUM_SCALE: Final = 1 / 16  # Brings the sums near the size of the other inputs.
PADDING: Final = MAX_BOARD_SIDE  # Dead lines before a ray's first, so that every cell has as many.

_SQUARINGS = 24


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
    """The units for the last sight. The next one reuses those of every ray that has not changed."""

    along: Array[Units] = array(np.float32, MAX_CELLS, DIRECTIONS, UNITS)
    at_cell: Array[Units] = array(np.float32, MAX_CELLS, UNITS)
    pooled: Array[Units] = array(np.float32, POOLS, UNITS)
    layers: Array[Units] = array(np.float32, 2, UNITS)
    patterns: Array[int] = array(np.uint16, MAX_RAYS, PADDING + MAX_BOARD_SIDE)
    known_kinds: Array[int] = array(np.uint8, MAX_CELLS)  # One more than each kind; 0 for none.
    changed_rays: Array[int] = array(np.int64, CELL_WORDS)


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
def _update_ray(active: Activity, network: Network, sight: Sight, layout: Layout, ray: int) -> None:
    length, code = ray_length(layout, ray), 0
    for place in range(length):
        code += code_of(sight.kinds[layout.ray_cells[ray, MARGIN + place]])
        start = place + 1 - layout.line
        if start >= 0:
            active.patterns[ray, PADDING + start] = pattern_of(code)
            code -= code_of(sight.kinds[layout.ray_cells[ray, MARGIN + start]])
    for place in range(length):
        most = all_of(0)
        for back in range(layout.line):
            most = larger(network.lines[active.patterns[ray, PADDING + place - back]], most)
        active.along[layout.ray_cells[ray, MARGIN + place], layout.ray_direction[ray]] = most


@kernel
def _update_lines(active: Activity, network: Network, sight: Sight, layout: Layout) -> None:
    for cell in range(layout.cells):
        if active.known_kinds[cell] != sight.kinds[cell] + 1:
            active.known_kinds[cell] = sight.kinds[cell] + 1
            for direction in range(DIRECTIONS):
                ray = layout.ray[cell, direction]
                active.changed_rays[word_of(ray)] |= bit_of(ray)
    for word in range(word_of(MAX_RAYS) + 1):
        rays, active.changed_rays[word] = active.changed_rays[word], 0
        while rays:
            _update_ray(active, network, sight, layout, word * WORD + lowest_bit(rays))
            rays = without_lowest(rays)


@kernel
def best_space(active: Activity, layout: Layout, card: int) -> Units:
    """The largest units of a card's spaces."""
    most, first = all_of(0), layout.first_space[card]
    spaces = layout.first_space[card + 1] - first
    for space in range(first, first + spaces):
        most = larger(active.at_cell[layout.spaces[space]], most)
    return most


@kernel
def _pool_cells(active: Activity, network: Network, sight: Sight, layout: Layout) -> None:
    context = cells = cards = best = all_of(0)
    for fact in range(FACTS):
        context += all_of(sight.facts[fact]) * network.cell_facts[fact]
    for cell in range(layout.cells):
        units = context + network.cells[sight.kinds[cell]]
        for direction in range(DIRECTIONS):
            units += active.along[cell, direction]
        units = _activate(units)
        active.at_cell[cell] = units
        cells, best = cells + units, larger(units, best)
    for card in range(layout.kinds):
        cards += best_space(active, layout, card)
    active.pooled[ALL_CELLS] = cells * all_of(SUM_SCALE)
    active.pooled[ALL_CARDS] = cards * all_of(SUM_SCALE)
    active.pooled[BEST_CELL] = best


@kernel
def _through_layers(active: Activity, network: Network, sight: Sight) -> float:
    first, second = all_of(0), network.second[UNITS]
    for fact in range(FACTS):
        first += all_of(sight.facts[fact]) * network.facts[fact]
    for unit in range(UNITS):
        pools = all_of(0)
        for pool in range(POOLS):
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
def log_odds_of(active: Activity, network: Network, sight: Sight, layout: Layout) -> float:
    """The logarithm of the odds that the side whose sight it is goes on to win."""
    _update_lines(active, network, sight, layout)
    _pool_cells(active, network, sight, layout)
    return _through_layers(active, network, sight)
