"""From what a seat sees to its side's chance of winning.

Each kind of cell has a code, made of small counters. The sum of a line's codes tells its pattern.

Each pattern of a line has learned units. A cell takes the largest along each direction, since
overlapping lines can seldom both be finished, and adds up the directions. The cells are pooled, and
two small layers make a chance of that.
"""

from typing import Final

import numpy as np

from seqsim.engine.board.state import (
    CELL_WORDS,
    DIRECTIONS,
    EMPTY,
    FREE,
    MARGIN,
    MAX_CELLS,
    MAX_RAYS,
)
from seqsim.engine.board.values import still_needed
from seqsim.engine.limits import MAX_BOARD_SIDE
from seqsim.engine.table import EVENTS_KEPT, NONE, event_seat, unpack_move
from seqsim.games.sequence.constants import MAX_CARD_KINDS
from seqsim.games.sequence.play.chips import is_in_sequence, is_loose
from seqsim.games.sequence.play.hands import unseen_by
from seqsim.games.sequence.play.heart import has_heart, heart_gaps_of
from seqsim.games.sequence.play.state import (
    AFTER_EXCHANGE,
    AFTER_MOVE,
    HEART_SPACES,
    PASS,
    REMOVER,
    WILD,
    Layout,
    State,
    has_draft,
    layout_at,
)
from seqsim.kernels.instructions import (
    WORD,
    bit_of,
    count_bits,
    lowest_bit,
    rarely,
    without_lowest,
    word_of,
)
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.records import Array, Record, array, record
from seqsim.kernels.vectors import UNITS, Units, all_of, larger, smaller, total

# Kinds of cell. A gap's kind is a sum: by the copies of its card that are unseen (0 to 2) and that
# I hold (0 to 2), and by whether the card has another empty space.
UNSEEN_COPY: Final = 1
HELD_COPY: Final = 3
OTHER_SPACE: Final = 9
GAP_KINDS: Final = 18
FREE_SPACE: Final = 18
BLOCKED_SPACE: Final = 19
CHIP: Final = 20  # Mine; then the next side's, and then any other's.
OWNERS: Final = 3
LOCKED_CHIP: Final = CHIP + OWNERS
RECENT: Final = 26  # Added for a cell that was played on in the last round.
CELL_KINDS: Final = 2 * RECENT

# The facts that belong to no cell.
ALWAYS: Final = 0
HAS_DRAWN: Final = 1
HAS_HISTORY: Final = 2  # Without it, only my own move is known to be recent.
DEAD_CARDS: Final = 3
SEEN_SHARE: Final = 4
NEEDS_ONE: Final = 5  # One for each owner.
TWO_EYED: Final = NEEDS_ONE + OWNERS
JACK_FACTS: Final = 7
ONE_EYED: Final = TWO_EYED + JACK_FACTS
FACTS: Final = ONE_EYED + JACK_FACTS
# From each of those two on.
HOLDS_ONE, HOLDS_TWO, HOLDS_MORE, ANY_UNSEEN, UNSEEN, UNSEEN_SHARE, JUST_PLAYED = range(JACK_FACTS)
# The network for a draft or a heart has the same size, so it puts some facts to other uses.
JACK_FACE_UP, JACK_WITH_RIVAL = ANY_UNSEEN, JUST_PLAYED
MOVES_AGAIN: Final = NEEDS_ONE + 2
OWN_HEART, RIVALS_HEART = TWO_EYED + HOLDS_MORE, ONE_EYED + HOLDS_MORE
OWN_HEART_NEXT, RIVALS_HEART_NEXT = TWO_EYED + UNSEEN, ONE_EYED + UNSEEN
_GAP_PROMISE = np.array([0.15, 0.35, 0.9])  # By whether its card is gone, unseen or within reach.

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


@record
class Sight(Record):
    """A position, as one seat sees it."""

    facts: Array[float] = array(np.float32, FACTS)
    kinds: Array[int] = array(np.uint8, MAX_CELLS)
    gap_kinds: Array[int] = array(np.uint8, MAX_CARD_KINDS)  # By card.


@kernel
def _owner(game: State, side: int) -> int:
    after_me = side - game.side
    return min(after_me + game.sides * (after_me < 0), OWNERS - 1)


@kernel
def _note_jacks(sight: Sight, game: State, power: int, first_fact: int, unseen_cards: int) -> None:
    layout = layout_at(game.layout)
    held = unseen = 0
    for special in range(layout.special_count):
        card = layout.specials[special]
        if layout.power[card] == power:
            held += game.in_hand[card, game.seat]
            unseen += layout.copies[card] - game.discarded[card] - game.in_hand[card, game.seat]
    sight.facts[first_fact + HOLDS_ONE] = held > 0
    sight.facts[first_fact + HOLDS_TWO] = held > 1
    sight.facts[first_fact + HOLDS_MORE] = held > 2
    sight.facts[first_fact + ANY_UNSEEN] = unseen > 0
    sight.facts[first_fact + UNSEEN] = unseen / 4
    sight.facts[first_fact + UNSEEN_SHARE] = 10 * unseen / (unseen_cards + 10)
    sight.facts[first_fact + JUST_PLAYED] = 0.0


@kernel
def _note_cards(sight: Sight, game: State) -> None:
    layout = layout_at(game.layout)
    dead = seen = deck = 0
    for card in range(layout.kinds):
        held, spaces = game.in_hand[card, game.seat], game.open_spaces[card]
        unseen = layout.copies[card] - game.discarded[card] - held
        kind = UNSEEN_COPY * min(unseen, 2) + HELD_COPY * min(held, 2) + OTHER_SPACE * (spaces > 1)
        sight.gap_kinds[card] = kind
        dead += held * (spaces == 0) * (layout.power[card] < WILD)
        seen += held + game.discarded[card]
        deck += layout.copies[card]
    sight.facts[DEAD_CARDS] = min(dead, 2)
    sight.facts[SEEN_SHARE] = 2 * seen / deck
    _note_jacks(sight, game, WILD, TWO_EYED, deck - seen)
    _note_jacks(sight, game, REMOVER, ONE_EYED, deck - seen)


@kernel
def is_for_draft(game: State) -> bool:
    """Whether the table has the network that knows of a draft and of the heart."""
    layout = layout_at(game.layout)
    return layout.is_varied != 0 and game.sides == 2 and (layout.draft > 0 or layout.heart)


@kernel
def _reach(game: State, card: int, picks_next: bool) -> tuple[int, int]:
    """The copies of a card that my side, and that its rivals, hold or could take next."""
    own, rivals = game.in_hand[card, game.seat], 0
    for seat in range(game.players):
        if seat % 2 != game.side:
            rivals += game.known[card, seat]
        elif seat != game.seat:
            own += game.known[card, seat]
    return own + game.face_up[card] * picks_next, rivals + game.face_up[card] * (not picks_next)


@entry
def _note_draft(sight: Sight, game: State, picks_next: bool) -> None:
    """Here a card with "two unseen" is one that a rival can have, and "two held" one that I can."""
    layout = layout_at(game.layout)
    for first in (TWO_EYED, ONE_EYED):
        sight.facts[first + JACK_FACE_UP] = sight.facts[first + JACK_WITH_RIVAL] = 0.0
        sight.facts[first + UNSEEN_SHARE] = 0.0
    for card in range(layout.kinds):
        own, rivals = _reach(game, card, picks_next)
        hidden = unseen_by(game, game.seat, card)
        held = 1 if game.in_hand[card, game.seat] else 2 * (own > 0)
        is_contested = rivals > 0 or (held == 2 and game.face_up[card] > 0)
        unseen = 2 if is_contested else (hidden > 0) * (held == 0)
        other_space = OTHER_SPACE * (game.open_spaces[card] > 1)
        sight.gap_kinds[card] = UNSEEN_COPY * unseen + HELD_COPY * held + other_space
        if layout.power[card] >= WILD:
            first = TWO_EYED if layout.power[card] == WILD else ONE_EYED
            sight.facts[first + JACK_FACE_UP] += game.face_up[card]
            sight.facts[first + JACK_WITH_RIVAL] += rivals - game.face_up[card] * (not picks_next)
            sight.facts[first + UNSEEN_SHARE] += 10 * hidden / (game.pile_size + 16)
    sight.facts[MOVES_AGAIN] = game.taking == AFTER_EXCHANGE
    sight.facts[OWN_HEART], sight.facts[OWN_HEART_NEXT] = _heart_of(sight, game, 0, picks_next)
    sight.facts[RIVALS_HEART], sight.facts[RIVALS_HEART_NEXT] = _heart_of(
        sight, game, 1, picks_next
    )


@kernel
def _heart_of(sight: Sight, game: State, owner: int, picks_next: bool) -> tuple[float, float]:
    """How near my side, or the other, is to the heart, and whether it can win there next."""
    layout = layout_at(game.layout)
    gaps = heart_gaps_of(game, game.side ^ owner, NONE) if has_heart(game) else NONE
    wild = sight.facts[TWO_EYED + (JACK_WITH_RIVAL if owner else HOLDS_ONE)]
    promise, covered = 2.0 * (gaps != NONE), 1.0 * (wild > 0)
    for place in range(HEART_SPACES * (gaps != NONE)):
        cell = layout.heart_cells[place]
        if game.owner[cell] == EMPTY:
            card = layout.card_at[cell]
            own, rivals = _reach(game, card, picks_next)
            can_have = (rivals if owner else own) > 0
            promise *= _GAP_PROMISE[2 if can_have else int(unseen_by(game, game.seat, card) > 0)]
            covered += can_have
    return promise * (1 + min(wild, 1.0)), (gaps == 1) * (0.5 + 1.5 * min(covered, 1.0))


@kernel
def _note_cells(sight: Sight, game: State) -> None:
    layout = layout_at(game.layout)
    for cell in range(layout.cells):
        side, card = game.owner[cell], layout.card_at[cell]
        if side >= 0:
            is_settled = (
                not is_loose(game, cell) if layout.locks else is_in_sequence(game, cell, side)
            )
            kind = CHIP + _owner(game, side) + OWNERS * is_settled
        elif card != NONE:
            kind = sight.gap_kinds[card]
        elif side == EMPTY:  # A corner that can be claimed.
            kind = 2 * UNSEEN_COPY
        else:
            kind = FREE_SPACE if side == FREE else BLOCKED_SPACE
        sight.kinds[cell] = kind


@kernel
def _note_last_moves(sight: Sight, game: State) -> int:
    """Marks the cells of the last round's moves, and says how many are on record."""
    layout, found = layout_at(game.layout), 0
    for back in range(min(game.event_count, EVENTS_KEPT)):
        event = game.events[(game.event_count - 1 - back) & (EVENTS_KEPT - 1)]
        kind, card, cell = unpack_move(event)
        if kind > PASS:
            continue
        if cell != NONE and sight.kinds[cell] < RECENT:
            sight.kinds[cell] += RECENT
        is_rival = (event_seat(event) - game.seat) % game.sides != 0
        if card != NONE and is_rival and not is_for_draft(game):
            sight.facts[TWO_EYED + JUST_PLAYED] += layout.power[card] == WILD
            sight.facts[ONE_EYED + JUST_PLAYED] += layout.power[card] == REMOVER
        found += 1
        if found == game.players:
            break
    return found


@kernel
def look(sight: Sight, game: State, has_drawn: bool) -> None:
    """Takes in a game for the seat that has just moved. No other hand is read, nor the pile."""
    if has_draft(game):
        has_drawn |= game.taking != AFTER_MOVE
    for owner in range(OWNERS):
        sight.facts[NEEDS_ONE + owner] = 0.0
    for side in range(game.sides):
        if still_needed(game, side) <= 1:
            sight.facts[NEEDS_ONE + _owner(game, side)] = 1.0
    _note_cards(sight, game)
    if is_for_draft(game):
        _note_draft(sight, game, not has_drawn)
    _note_cells(sight, game)
    on_record = _note_last_moves(sight, game)
    sight.facts[ALWAYS] = 1.0
    sight.facts[HAS_DRAWN] = has_drawn
    sight.facts[HAS_HISTORY] = on_record > 1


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
    lines, direction = length + 1 - layout.line, layout.ray_direction[ray]
    if lines <= layout.line + 1:  # Then every cell is in the ray's first line or in its last.
        rising = falling = all_of(0)
        for place in range(min(layout.line, length)):
            rising = larger(network.lines[active.patterns[ray, PADDING + place]], rising)
            active.along[layout.ray_cells[ray, MARGIN + place], direction] = rising
        for start in range(lines - 1, 0, -1):
            falling = larger(network.lines[active.patterns[ray, PADDING + start]], falling)
            last = layout.ray_cells[ray, MARGIN + start + layout.line - 1]
            active.along[last, direction] = falling
        return
    for place in range(length):
        most = all_of(0)
        for back in range(layout.line):
            most = larger(network.lines[active.patterns[ray, PADDING + place - back]], most)
        active.along[layout.ray_cells[ray, MARGIN + place], direction] = most


@kernel
def _update_lines(active: Activity, network: Network, sight: Sight, layout: Layout) -> None:
    for cell in range(layout.cells):
        kind, known = sight.kinds[cell], active.known_kinds[cell] - 1
        if rarely(known != kind):
            active.known_kinds[cell] = kind + 1
            for direction in range(DIRECTIONS * (known < 0 or code_of(known) != code_of(kind))):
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
