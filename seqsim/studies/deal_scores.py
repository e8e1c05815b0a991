"""An entrant's points on each deal: the unit in which entrants are compared."""

import polars as pl

from seqsim.runs.plan import Plan
from seqsim.stats.intervals import Integers, Interval, sixtieths


def points_by_deal(rows: pl.DataFrame, plan: Plan, entrant: str) -> Integers:
    """The sixtieths of a point that an entrant won, on all its sides, in each deal of some rows."""
    own = (
        pl.col(f"score{side}") * (pl.col(f"side{side}") == entrant) for side in range(plan.sides)
    )
    points = sixtieths(rows.select(pl.sum_horizontal(own)).to_series())
    totals: Integers = points.reshape(-1, len(plan.seatings)).sum(axis=1)
    return totals


def sides_held(plan: Plan, entrant: str) -> int:
    """How many sides an entrant holds in one deal, over all its seatings."""
    return sum(seating.count(entrant) for seating in plan.seatings)


def with_bounds(key: str, interval: Interval | None) -> dict[str, float | None]:
    """A score as JSON has it: under `key`, with `low` and `high`."""
    return dict(zip((key, "low", "high"), interval or (None, None, None), strict=True))
