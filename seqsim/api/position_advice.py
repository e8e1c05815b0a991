"""Advice for a `Position`, as a frame."""

from typing import Any

import polars as pl

from seqsim.api.advise import MAX_GAMES
from seqsim.errors import InputError
from seqsim.games.display.board_picture import COLOURS
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.games.spec import find_game
from seqsim.games.stepper import Stepper
from seqsim.progress import Progress
from seqsim.runs.options import parse_count, whole_number
from seqsim.studies.advise.adviser import Adviser

# Without it, a column of nulls or a frame with no rows would have other types.
_SCHEMA = pl.Schema(
    {
        "card": pl.String(),
        "cell": pl.List(pl.Int64),
        **dict.fromkeys(("win_chance", "low", "high"), pl.Float64()),
        "games": pl.Int64(),
        "too_close": pl.Boolean(),
        "reason": pl.String(),
    }
)


def advise_at(stepper: Stepper[Any, Any], games: int | str, top: int) -> pl.DataFrame:
    """The best moves of the seat to move, found with about so many games in all."""
    if not isinstance(stepper, SequenceStepper):
        title = find_game(stepper.rules.game).title
        raise InputError(f"advise() knows only Sequence and its editions, not {title}.")
    if (count := parse_count(games)) > MAX_GAMES:
        raise InputError(f"games={games} is past advise's limit of {MAX_GAMES:,}. Ask for fewer.")
    if whole_number(top, "top") < 1:
        raise InputError(f"top must be 1 or more, not {top}.")
    with Progress().explaining_compiles():
        advice = Adviser(stepper, COLOURS[: stepper.table.sides]).advise(count, top)
    return pl.DataFrame(advice.summary()["moves"], _SCHEMA)
