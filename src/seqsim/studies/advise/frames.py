"""Advice for a `Position`, and its chance of winning."""

from typing import Any

import polars as pl

from seqsim.engine.outcome import PLAYING
from seqsim.errors import InputError
from seqsim.games.display.board_picture import COLOURS
from seqsim.games.sequence.chances import check_true_chances, move_chances
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.games.spec import find_game
from seqsim.games.stepper import Stepper
from seqsim.progress import Progress
from seqsim.studies.advise.adviser import Adviser
from seqsim.studies.advise.asking import check_effort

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


def advise_at(stepper: Stepper[Any, Any], games: int | str | None, top: int) -> pl.DataFrame:
    """The best moves of the seat to move."""
    table, count = _of_sequence(stepper, "advise"), check_effort(games, top)
    with Progress().explaining_compiles():
        advice = Adviser(table, COLOURS[: table.table.sides]).advise(count, top)
    return pl.DataFrame(advice.summary()["moves"], _SCHEMA)


def win_chance_at(stepper: Stepper[Any, Any]) -> float:
    """The model's chance for the seat to move."""
    table = _of_sequence(stepper, "win_chance")
    game = table.table
    if game.end != PLAYING:
        return (game.winners >> game.side & 1) / game.winners.bit_count()
    check_true_chances(table)
    return max(move_chances(table).values())


def _of_sequence(stepper: Stepper[Any, Any], method: str) -> SequenceStepper:
    if not isinstance(stepper, SequenceStepper):
        title = find_game(stepper.rules.game).title
        raise InputError(f"{method}() knows only Sequence and its editions, not {title}.")
    return stepper
