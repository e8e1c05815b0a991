"""Everything that a Sequence strategy can import from `seqsim`."""

# `seqsim.__all__` lists these names. Mypy is told here, so that a user's mypy is told too.
# mypy: implicit-reexport
# ruff: noqa: F401

from seqsim.engine.board.helpers import (
    board_width,
    cell_count,
    cell_name,
    chip_at,
    gaps,
    is_live,
    line_cell,
    line_count,
    line_length,
    lines_needing,
    lines_through,
    nth_line_through,
    sequences_needed,
)
from seqsim.engine.board.state import BLOCKED, EMPTY, FREE
from seqsim.engine.helpers import (
    chance,
    is_over,
    my_seat,
    my_side,
    notes,
    pick,
    player_count,
    recall,
    remember,
    side_count,
    turns_played,
    winner,
)
from seqsim.games.sequence.helpers.cards import (
    card_at,
    card_count,
    card_name,
    discarded,
    hand,
    hand_size,
    in_hand,
    is_dead,
    is_jack,
    is_one_eyed,
    is_two_eyed,
    pile_size,
    spaces_of,
    unseen,
)
from seqsim.games.sequence.helpers.chances import win_chance_after
from seqsim.games.sequence.helpers.guesses import redeal
from seqsim.games.sequence.helpers.moves import (
    exchanges,
    legal_moves,
    must_spend_jack,
    past_move,
    past_seat,
    random_move,
)
from seqsim.games.sequence.helpers.spaces import chips_left, has_corner, is_locked
from seqsim.games.sequence.helpers.values import (
    block,
    block_within,
    finishes,
    gain,
    line_gain,
    stops_four,
    undoes,
    wins,
)
from seqsim.games.sequence.helpers.worlds import branch, imagine, peek, play_on
from seqsim.games.sequence.play.state import (
    CLAIM,
    DISCARD,
    EXCHANGE,
    PASS,
    PLACE,
    REMOVE,
    Move,
    View,
)
