"""A tournament simulator for the board game Sequence.

The public API is what `__all__` names, with `seqsim.dice`, `seqsim.ten_card` and `seqsim.rl`. Names
are imported on first use, since Numba and Polars would slow down the start of every command.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from seqsim.bots.decorator import strategy
from seqsim.errors import InputError, RunError, suggest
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
    "TAKE",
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
    "face_up",
    "finishes",
    "gain",
    "gaps",
    "hand",
    "hand_size",
    "has_corner",
    "heart_gaps",
    "imagine",
    "in_hand",
    "in_heart",
    "is_dead",
    "is_jack",
    "is_live",
    "is_locked",
    "is_one_eyed",
    "is_over",
    "is_two_eyed",
    "known",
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
    "play_league",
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
    "serve",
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
    "win_chances",
    "winner",
    "wins",
]

if TYPE_CHECKING:
    from seqsim.bots.python.compiling import ask
    from seqsim.games.sequence.public import *  # noqa: F403
    from seqsim.studies.check import check_strategies
    from seqsim.studies.league.playing import play_league
    from seqsim.studies.match import play_match
    from seqsim.studies.odds.answer import odds_of
    from seqsim.studies.position import Position
    from seqsim.studies.resume import resume_run
    from seqsim.studies.run import Run, open_run
    from seqsim.studies.study import open_study
    from seqsim.studies.sweep.playing import play_sweep
    from seqsim.studies.tips.playing import measure_tips
    from seqsim.studies.tournament import play_tournament
    from seqsim.studies.tune import tune_strategy
    from seqsim.studies.verify.claims import verify_claims
    from seqsim.web.server import serve
else:
    _MODULES = {
        "Position": "seqsim.studies.position",
        "Run": "seqsim.studies.run",
        "ask": "seqsim.bots.python.compiling",
        "check_strategies": "seqsim.studies.check",
        "measure_tips": "seqsim.studies.tips.playing",
        "odds_of": "seqsim.studies.odds.answer",
        "open_run": "seqsim.studies.run",
        "open_study": "seqsim.studies.study",
        "play_league": "seqsim.studies.league.playing",
        "play_match": "seqsim.studies.match",
        "play_sweep": "seqsim.studies.sweep.playing",
        "play_tournament": "seqsim.studies.tournament",
        "resume_run": "seqsim.studies.resume",
        "serve": "seqsim.web.server",
        "tune_strategy": "seqsim.studies.tune",
        "verify_claims": "seqsim.studies.verify.claims",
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
