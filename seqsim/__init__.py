"""A tournament simulator for the board game Sequence.

The public API is what `__all__` names, with `seqsim.dice`, `seqsim.ten_card` and `seqsim.rl`. Names
are imported on first use, since Numba and Polars would slow down the start of every command.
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
    "ask",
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
    "check_strategies",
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
    "measure_tips",
    "must_spend_jack",
    "my_seat",
    "my_side",
    "notes",
    "nth_line_through",
    "odds_of",
    "open_run",
    "open_study",
    "past_move",
    "past_seat",
    "peek",
    "pick",
    "pile_size",
    "play_match",
    "play_on",
    "play_sweep",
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
    "tune_strategy",
    "turns_played",
    "undoes",
    "unseen",
    "verify_claims",
    "win_chance_after",
    "winner",
    "wins",
]

if TYPE_CHECKING:
    from seqsim.api.check import check_strategies
    from seqsim.api.match import play_match
    from seqsim.api.odds import odds_of
    from seqsim.api.position import Position
    from seqsim.api.run import Run, open_run
    from seqsim.api.studies import measure_tips, open_study, play_sweep
    from seqsim.api.tournaments import play_tournament, resume_run
    from seqsim.api.tune import tune_strategy
    from seqsim.api.verify import verify_claims
    from seqsim.games.sequence.public import *  # noqa: F403
    from seqsim.plugins.asking import ask
else:
    _MODULES = {
        "Position": "seqsim.api.position",
        "Run": "seqsim.api.run",
        "ask": "seqsim.plugins.asking",
        "check_strategies": "seqsim.api.check",
        "measure_tips": "seqsim.api.studies",
        "odds_of": "seqsim.api.odds",
        "open_run": "seqsim.api.run",
        "open_study": "seqsim.api.studies",
        "play_match": "seqsim.api.match",
        "play_sweep": "seqsim.api.studies",
        "play_tournament": "seqsim.api.tournaments",
        "resume_run": "seqsim.api.tournaments",
        "tune_strategy": "seqsim.api.tune",
        "verify_claims": "seqsim.api.verify",
    }

    def __getattr__(name: str) -> object:
        if name in ("dice", "rl", "ten_card"):
            return import_module(f"{__name__}.{name}")
        if name not in __all__:
            raise AttributeError(f"seqsim has no '{name}'. {suggest(name, __all__)}")
        module = import_module(_MODULES.get(name, "seqsim.games.sequence.public"))
        return globals().setdefault(name, getattr(module, name))

    def __dir__() -> list[str]:
        return __all__
