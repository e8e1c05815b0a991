"""What the findings of all studies are made from."""

from collections.abc import Sequence

import polars as pl

from seqsim.errors import InputError
from seqsim.plans.plan import Plan
from seqsim.runs.folder import RunFolder
from seqsim.runs.planning import notices
from seqsim.runs.reading import read_tally, refuse_damaged
from seqsim.stats.intervals import Integers, Interval, sixtieths
from seqsim.stats.tally import Tally
from seqsim.wording import counted


def finished_tally(run: RunFolder) -> Tally:
    """The games of one comparison. An unfinished or damaged one is refused."""
    refuse_damaged(run)
    if lacking := run.plan.deals - run.store.deals:
        raise InputError(
            f"{run.study} is unfinished: {run.path.name} lacks {counted(lacking, 'deal')}. "
            f"To finish it: {run.resume_command()}"
        )
    return read_tally(run)


def over_even(score: Interval, sides: int) -> Interval:
    """A score, less what each of so many equals would get."""
    return Interval(*(bound - 1 / sides for bound in score))


def cautions(runs: Sequence[RunFolder], tallies: Sequence[Tally]) -> list[str]:
    """What a reader should know before trusting a study's figures."""
    sentences = [notice for run in runs for notice in notices(run.plan)]
    for run, tally in zip(runs, tallies, strict=True):
        if forfeits := tally.endings["forfeit"]:
            sentences.append(f"In {run.path.name}, {counted(forfeits, 'game')} ended in a forfeit.")
        sentences += [
            f"In {run.path.name}, {name} was withdrawn: {reason}"
            for name, reason in run.plan.withdrawal_reasons.items()
        ]
    return list(dict.fromkeys(sentences))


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
