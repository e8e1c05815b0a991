"""An entrant's points on each deal: the unit in which entrants are compared."""

import polars as pl

from seqsim.runs.plan import Plan
from seqsim.stats.intervals import Integers, sixtieths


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
