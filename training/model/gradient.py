"""Back-propagation through the model's network."""

from seqsim.engine.board.state import DIRECTIONS, MARGIN, MAX_RAYS
from seqsim.games.sequence.model.judge import activity_at, judge_at, network_at
from seqsim.games.sequence.model.network import (
    ALL_CARDS,
    ALL_CELLS,
    BEST_CELL,
    PADDING,
    POOLS,
    SUM_SCALE,
    Activity,
    Network,
    best_space,
    log_odds_of,
    logistic,
    ray_length,
)
from seqsim.games.sequence.model.sight import FACTS, Sight
from seqsim.games.sequence.play.state import Layout
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.numba_types import Vector
from seqsim.kernels.vectors import UNITS, Units, all_of, smaller, square_root, total, where_equal
from training.model.self_play import Course, lesson_of


@kernel
def _before_activation(units: Units, slope: Units) -> Units:
    return slope * all_of(2) * square_root(smaller(units, all_of(1)))


@kernel
def _through_layers(
    slopes: Network, back: Activity, active: Activity, network: Network, sight: Sight, error: float
) -> None:
    for layer in range(2):
        slopes.outputs[layer] += all_of(error) * active.layers[0, layer]
        back.layers[0, layer] = all_of(error) * network.outputs[layer]
    second = _before_activation(active.layers[0, 1], back.layers[0, 1])
    slopes.second[UNITS] += second
    for unit in range(UNITS):
        slopes.second[unit] += all_of(active.layers[0, 0, unit]) * second
        back.layers[0, 0, unit] += total(network.second[unit] * second)
    first = _before_activation(active.layers[0, 0], back.layers[0, 0])
    for fact in range(FACTS):
        slopes.facts[fact] += all_of(sight.facts[fact]) * first
    for pool in range(POOLS):
        for unit in range(UNITS):
            slopes.pools[pool, unit] += all_of(active.pooled[0, pool, unit]) * first
            back.pooled[0, pool, unit] = total(network.pools[pool, unit] * first)


@kernel
def _through_cells(
    slopes: Network, back: Activity, active: Activity, sight: Sight, layout: Layout
) -> None:
    """Where several share the largest value, the first takes the slope, and leaves none."""
    left, context = back.pooled[0, BEST_CELL], all_of(0)
    for cell in range(layout.cells):
        taken = where_equal(active.at_cell[cell], active.pooled[0, BEST_CELL], left)
        left -= taken
        back.at_cell[cell] = taken + back.pooled[0, ALL_CELLS] * all_of(SUM_SCALE)
    for card in range(layout.kinds):
        best, left = best_space(active, layout, card), back.pooled[0, ALL_CARDS] * all_of(SUM_SCALE)
        for space in range(layout.first_space[card], layout.first_space[card + 1]):
            taken = where_equal(active.at_cell[layout.spaces[space]], best, left)
            left -= taken
            back.at_cell[layout.spaces[space]] += taken
    for cell in range(layout.cells):
        slope = _before_activation(active.at_cell[cell], back.at_cell[cell])
        back.at_cell[cell] = slope
        slopes.cells[sight.kinds[cell]] += slope
        context += slope
    for fact in range(FACTS):
        slopes.cell_facts[fact] += all_of(sight.facts[fact]) * context


@kernel
def _through_lines(
    slopes: Network, back: Activity, active: Activity, network: Network, layout: Layout
) -> None:
    for ray in range(MAX_RAYS):
        direction = layout.ray_direction[ray]
        for start in range(ray_length(layout, ray) + 1 - layout.line):
            pattern, slope = active.patterns[ray, PADDING + start], all_of(0)
            if pattern == 0:
                continue
            for place in range(start, start + layout.line):
                cell = layout.ray_cells[ray, MARGIN + place]
                left = back.at_cell[cell] - back.along[cell * DIRECTIONS + direction]
                taken = where_equal(
                    network.lines[pattern], active.along[cell * DIRECTIONS + direction], left
                )
                back.along[cell * DIRECTIONS + direction] += taken
                slope += taken
            slopes.lines[pattern] += slope
    for cell in range(layout.cells):
        for direction in range(DIRECTIONS):
            back.along[cell * DIRECTIONS + direction] = all_of(0)


@entry
def add_slopes(
    slopes: Network, back: Activity, layout: Layout, course: Course, chosen: Vector
) -> float:
    """Adds the slopes of the cross-entropy of some lessons, and gives their squared error.

    `back` holds a slope wherever the judge's activity holds a value.
    """
    judge = judge_at(layout.judge)
    active, network, squares = activity_at(judge.activity), network_at(judge.network), 0.0
    for index in chosen:
        lesson = lesson_of(course, index)
        error = logistic(log_odds_of(active, network, lesson, layout)) - lesson.target
        _through_layers(slopes, back, active, network, lesson, error)
        _through_cells(slopes, back, active, lesson, layout)
        _through_lines(slopes, back, active, network, layout)
        squares += error * error
    return squares
