"""The one schema of a run's rows, and how a worker's numbers become it."""

import numpy as np
import polars as pl

from seqsim.engine import outcome
from seqsim.engine.limits import MAX_SIDES
from seqsim.engine.outcome import END_NAMES, FIRST_EXTRA_ROW, WON
from seqsim.runs.plan import Plan
from seqsim.runs.played import CAUSES, Numbers, Played

_MASKS = range(1 << MAX_SIDES)
_HIGHEST_SIDE = np.array([mask.bit_length() - 1 for mask in _MASKS], np.int8)


class RowMaker:
    """Makes the rows of one plan."""

    def __init__(self, plan: Plan) -> None:
        self._sides, self._numbering = plan.sides, plan.numbering
        self._seatings = np.array(plan.numbered_seatings, np.uint32)
        self._names = pl.Series(plan.names, dtype=pl.Enum(plan.names))
        self._ends = pl.Series([None, *END_NAMES.values()], dtype=pl.Enum(END_NAMES.values()))
        self._causes = pl.Series(CAUSES, dtype=pl.String)
        self._extras = plan.extra_columns

    def __call__(self, played: Played) -> pl.DataFrame:
        seatings, deals, outcomes = len(self._seatings), played.deals, played.outcomes
        ends, winners = outcomes[outcome.END_ROW], outcomes[outcome.WINNERS_ROW]
        sides, games = range(self._sides), self._numbering.games(deals)
        entrants = np.tile(self._seatings.T, len(deals))
        columns = {
            "game": np.arange(games.start, games.stop, dtype=np.int64),
            "deal": np.repeat(np.arange(deals.start, deals.stop, dtype=np.int64), seatings),
            **{f"side{side}": self._names.gather(entrants[side]) for side in sides},
            "winner": nullable(np.where(ends == WON, _HIGHEST_SIDE[winners], -1), np.int8),
            "forfeiter": nullable(played.forfeiters, np.int8),
            "cause": self._causes.gather(nullable(played.causes, np.int8)),
            **{f"score{side}": scores_of(side)[winners] for side in sides},
            "end": self._ends.gather(ends),
            "turns": outcomes[outcome.TURNS_ROW].copy(),
            "trace": outcomes[outcome.TRACE_ROW].astype(np.uint32),
            **{
                name: nullable(outcomes[FIRST_EXTRA_ROW + extra], np.int32)
                for name, extra in self._extras.items()
            },
        }
        return pl.DataFrame(columns)


def as_played(rows: pl.DataFrame, deals: range, plan: Plan) -> Played:
    """Stored rows as a plan's workers would have sent them, whoever played them."""
    played = Played.blank(deals, rows.height // len(deals), plan.outcome_rows)
    outcomes, codes = played.outcomes, {name: end for end, name in END_NAMES.items()}
    outcomes[outcome.END_ROW] = rows["end"].cast(pl.String).replace_strict(codes)
    for side in range(plan.sides):
        outcomes[outcome.WINNERS_ROW] |= (rows[f"score{side}"].to_numpy() > 0) << side
    outcomes[outcome.TURNS_ROW] = rows["turns"]
    outcomes[outcome.TRACE_ROW] = rows["trace"].to_numpy().view(np.int32)
    for name, extra in plan.extra_columns.items():
        outcomes[FIRST_EXTRA_ROW + extra] = rows[name].fill_null(-1) if name in rows else -1
    played.forfeiters[:] = rows["forfeiter"].fill_null(-1)
    played.causes[:] = rows["cause"].cast(pl.Enum(CAUSES)).to_physical().cast(pl.Int8).fill_null(-1)
    return played


def scores_of(side: int) -> Numbers:
    """A side's score, for each set of winners."""
    return np.array([1 / mask.bit_count() if mask >> side & 1 else 0 for mask in _MASKS])


def nullable(values: Numbers, dtype: type[np.generic]) -> pl.Series:
    """A column with null for every number below 0."""
    series, is_null = pl.Series(values.astype(dtype)), values < 0
    if is_null.all():
        return series.clear(len(series))
    return series.scatter(np.flatnonzero(is_null), None)
