"""A tournament simulator for the board game Sequence.

The public API is what `__all__` names, with `seqsim.dice` and `seqsim.ten_card`. Names are imported
on first use, since Numba and Polars would slow down the start of every command.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from seqsim.errors import InputError, RunError, suggest
from seqsim.plugins.decorator import strategy
from seqsim.version import VERSION as __version__  # noqa: N811

__all__ = [
    "BLOCKED",
    "CLAIM",
    "DISCARD",
    "EMPTY",
    "EXCHANGE",
    "FREE",
    "PASS",
    "PLACE",
    "REMOVE",
    "InputError",
    "Move",
    "Position",
    "Run",
    "RunError",
    "View",
    "__version__",
    "block",
    "block_within",
    "board_width",
    "branch",
    "card_at",
    "card_count",
    "card_name",
    "cell_count",
    "cell_name",
    "chance",
    "chip_at",
    "chips_left",
    "discarded",
    "exchanges",
    "finishes",
    "gain",
    "gaps",
    "hand",
    "hand_size",
    "has_corner",
    "imagine",
    "in_hand",
    "is_dead",
    "is_jack",
    "is_live",
    "is_locked",
    "is_one_eyed",
    "is_over",
    "is_two_eyed",
    "legal_moves",
    "line_cell",
    "line_count",
    "line_gain",
    "line_length",
    "lines_needing",
    "lines_through",
    "must_spend_jack",
    "my_seat",
    "my_side",
    "notes",
    "nth_line_through",
    "open_run",
    "past_move",
    "past_seat",
    "peek",
    "pick",
    "pile_size",
    "play_on",
    "play_tournament",
    "player_count",
    "random_move",
    "recall",
    "redeal",
    "remember",
    "resume_run",
    "sequences_needed",
    "side_count",
    "spaces_of",
    "stops_four",
    "strategy",
    "turns_played",
    "undoes",
    "unseen",
    "winner",
    "wins",
]

if TYPE_CHECKING:
    from seqsim.api.position import Position
    from seqsim.api.run import Run, open_run
    from seqsim.api.tournaments import play_tournament, resume_run
    from seqsim.games.sequence.public import *  # noqa: F403
else:
    _MODULES = {
        "Position": "seqsim.api.position",
        "Run": "seqsim.api.run",
        "open_run": "seqsim.api.run",
        "play_tournament": "seqsim.api.tournaments",
        "resume_run": "seqsim.api.tournaments",
    }

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"seqsim has no '{name}'. {suggest(name, __all__)}")
        module = import_module(_MODULES.get(name, "seqsim.games.sequence.public"))
        return globals().setdefault(name, getattr(module, name))

    def __dir__() -> list[str]:
        return __all__
