"""The four centre spaces, which win the game for a side that holds them all."""

import numpy as np

from seqsim.engine.board.state import EMPTY
from seqsim.engine.board.values import DANGER, WIN
from seqsim.engine.table import NONE
from seqsim.games.sequence.play.state import HEART_SPACES, State, layout_at
from seqsim.kernels.jit import entry, kernel

# By the other spaces that a side lacks: what a chip of its own is worth, and what a rival's is.
_BUILT = np.array([WIN, 256.0, 32.0, 8.0])
_BLOCKED = np.array([DANGER, 128.0, 16.0, 0.0])


@kernel
def has_heart(game: State) -> bool:
    """Whether the rules have one."""
    return layout_at(game.layout).is_varied != 0 and layout_at(game.layout).heart


@kernel
def is_in_heart(game: State, cell: int) -> bool:
    """Whether a cell is one of its spaces."""
    return has_heart(game) and layout_at(game.layout).is_heart[cell]


@entry
def heart_gaps_of(game: State, side: int, but_for: int) -> int:
    """How many of its spaces a side lacks, but for one cell, or NONE if a rival has any of them."""
    gaps = 0
    for place in range(HEART_SPACES):
        cell = layout_at(game.layout).heart_cells[place]
        if cell != but_for and game.owner[cell] != side:
            if game.owner[cell] != EMPTY:
                return NONE
            gaps += 1
    return gaps


@kernel
def completes_heart(game: State, cell: int, side: int) -> bool:
    """Whether a side's chip on a cell gives it all four."""
    return is_in_heart(game, cell) and heart_gaps_of(game, side, cell) == 0


@kernel
def heart_gain(game: State, cell: int, side: int) -> float:
    """What a side's chip on a cell adds there."""
    gaps = heart_gaps_of(game, side, cell) if is_in_heart(game, cell) else NONE
    return 0.0 if gaps == NONE else float(_BUILT[gaps])


@kernel
def heart_block(game: State, cell: int) -> float:
    """What the mover's chip on a cell, or the removal of one from it, takes from rivals there."""
    worth = 0.0
    for side in range(game.sides * is_in_heart(game, cell)):
        gaps = heart_gaps_of(game, side, cell)
        if side != game.side and gaps != NONE and game.owner[cell] in (EMPTY, side):
            worth += _BLOCKED[gaps - (game.owner[cell] == side and gaps > 0)]
    return worth
