"""The schemas of a run's rows and of its stored moves, and how a worker's numbers become them."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl

from seqsim.engine import outcome
from seqsim.engine.limits import MAX_SIDES
from seqsim.engine.outcome import END_NAMES, FIRST_EXTRA_ROW, WON
from seqsim.plans.plan import Plan
from seqsim.plans.played import CAUSES, Numbers, Played, Print

RECORDS = pl.Schema(
    {"game": pl.Int64(), "moves": pl.Binary(), "detail": pl.String(), "printed": pl.String()}
)

_MASKS = range(1 << MAX_SIDES)
_HIGHEST_SIDE = np.array([mask.bit_length() - 1 for mask in _MASKS], np.int8)


class Games(NamedTuple):
    """Some games as they are stored. Both frames are in the order of their ids."""

    rows: pl.DataFrame
    records: pl.DataFrame  # Only for the games whose moves are kept.

    def where(self, condition: pl.Expr) -> "Games":
        """Those whose rows meet a condition."""
        rows = self.rows.filter(condition)
        return Games(rows, self.records.filter(pl.col("game").is_in(rows["game"].implode())))

    def between(self, ids: range) -> "Games":
        """Those with these ids."""
        ends = (frame["game"].search_sorted(np.array([ids.start, ids.stop])) for frame in self)
        return Games(*(it[start:stop] for it, (start, stop) in zip(self, ends, strict=True)))


def together(parts: Iterable[Games]) -> Games:
    """One or more of them as one."""
    in_order = sorted(parts, key=lambda part: part.rows["game"].first() or 0)
    frames = (pl.concat(each) for each in zip(*in_order, strict=True))
    return Games(*(it if it["game"].is_sorted() else it.sort("game") for it in frames))


class RowMaker:
    """Makes the rows of one plan."""

    def __init__(self, plan: Plan) -> None:
        self._sides, self._seatings = plan.sides, np.array(plan.numbered_seatings, np.uint32).T
        self._names = pl.Series(plan.names, dtype=pl.Enum(plan.names))
        self._ends = pl.Series([None, *END_NAMES.values()], dtype=pl.Enum(END_NAMES.values()))
        self._causes = pl.Series(CAUSES, dtype=pl.String)
        self._extras = plan.extra_columns
        self._outcome_rows, self._numbering = plan.outcome_rows, plan.numbering
        self._luck = [f"luck{side}" for side in range(plan.sides)] if plan.takes_luck else []

    @property
    def schema(self) -> pl.Schema:
        """That of the rows."""
        none = np.zeros(0, np.int64)
        return self(Played(none, np.zeros((self._outcome_rows, 0), np.int32), none, none)).schema

    def __call__(self, played: Played) -> pl.DataFrame:
        outcomes, sides, seatings = played.outcomes, range(self._sides), self._numbering.seatings
        ends, winners = outcomes[outcome.END_ROW], outcomes[outcome.WINNERS_ROW]
        deals = played.games // seatings
        entrants = played.entrants
        if entrants is None and self._seatings.size:
            entrants = self._seatings.take(played.games - deals * seatings, axis=1)
        elif entrants is None:  # Only a league's stored rows say who played.
            entrants = np.zeros((self._sides, len(deals)), np.uint32)
        luck = (
            np.full((len(self._luck), len(deals)), np.nan) if played.luck is None else played.luck
        )
        columns = {
            "game": played.games,
            "deal": deals,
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
            **{
                name: pl.Series(it, dtype=pl.Float32).fill_nan(None)
                for name, it in zip(self._luck, luck, strict=False)
            },
        }
        return pl.DataFrame(columns)


def records_of(played: Played, prints: Iterable[Print]) -> pl.DataFrame:
    """The moves of some games, with any fault, and with these of their prints."""
    if played.moves is None:
        return RECORDS.to_frame()
    printed: dict[int, dict[int, str]] = defaultdict(dict)
    for each in prints:
        printed[each.game][each.events] = each.text
    texts = {
        "detail": {fault.game: fault.detail for fault in played.faults},
        "printed": {game: json.dumps(by_events) for game, by_events in printed.items()},
    }
    records = pl.DataFrame(
        {"game": played.games, "moves": pl.Series(played.moves, dtype=pl.Binary)}
    )
    for name, by_game in texts.items():
        column = pl.Series(name, dtype=pl.String).clear(len(records))
        places = np.searchsorted(played.games, games := sorted(by_game))
        values = [by_game[game] for game in games]
        records = records.with_columns(column.scatter(places, values) if games else column)
    return records.drop_nulls("moves")


def as_played(rows: pl.DataFrame, plan: Plan) -> Played:
    """Stored rows as a plan's workers would have sent them, whoever played them."""
    outcomes = np.zeros((plan.outcome_rows, len(rows)), np.int32)
    codes = {name: end for end, name in END_NAMES.items()}
    outcomes[outcome.END_ROW] = rows["end"].cast(pl.String).replace_strict(codes)
    for side in range(plan.sides):
        outcomes[outcome.WINNERS_ROW] |= (rows[f"score{side}"].to_numpy() > 0) << side
    outcomes[outcome.TURNS_ROW] = rows["turns"]
    outcomes[outcome.TRACE_ROW] = rows["trace"].to_numpy().view(np.int32)
    for name, extra in plan.extra_columns.items():
        outcomes[FIRST_EXTRA_ROW + extra] = rows[name].fill_null(-1) if name in rows else -1
    causes = rows["cause"].cast(pl.Enum(CAUSES)).to_physical().cast(pl.Int8)
    forfeiters, codes_of_causes = (
        it.fill_null(-1).to_numpy() for it in (rows["forfeiter"], causes)
    )
    return Played(rows["game"].to_numpy(), outcomes, forfeiters, codes_of_causes)


def scores_of(side: int) -> Numbers:
    """A side's score, for each set of winners."""
    return np.array([1 / mask.bit_count() if mask >> side & 1 else 0 for mask in _MASKS])


def nullable(values: Numbers, dtype: type[np.generic]) -> pl.Series:
    """A column with null for every number below 0."""
    series, is_null = pl.Series(values.astype(dtype)), values < 0
    if is_null.all():
        return series.clear(len(series))
    return series.scatter(np.flatnonzero(is_null), None)


def has_plugin(plan: Plan) -> pl.Expr:
    """Whether a row's game had an entrant that was named by its path."""
    names = [it.name for it in plan.entrants if any(each.path for each in it.members)]
    return pl.any_horizontal(pl.col(f"side{side}").is_in(names) for side in range(plan.sides))
