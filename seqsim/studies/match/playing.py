"""Plays two entrants until the games say which is stronger."""

import math
from dataclasses import dataclass

import polars as pl

from seqsim.errors import InputError
from seqsim.runs.folder import RunFolder
from seqsim.stats.intervals import POINT, Interval
from seqsim.stats.sequential import ConfidenceSequence, Verdict, verdict
from seqsim.studies.deal_scores import points_by_deal
from seqsim.tournament.running import play_missing
from seqsim.workers.pool import WorkerPool

# The looks are at set numbers of deals, so that the verdict does not depend on the workers.
FIRST_LOOK = 16
_LOOK_GROWTH = 1.25
_MOST_DEALS_BETWEEN_LOOKS = 250_000


@dataclass(frozen=True)
class MatchResult:
    """What a match settled. The score is A's share of all the points."""

    verdict: Verdict
    games: int
    score: Interval


def check_margin(margin: float) -> None:
    """Refuses a margin that no match could use."""
    if not 0 <= margin < 0.5:
        raise InputError(
            f"--margin is a share of the points, from 0 up to 0.5, not {margin:g}. "
            "For one percentage point, give 0.01."
        )


def play_match(
    pool: WorkerPool, folder: RunFolder, first: str, most_deals: int, margin: float
) -> MatchResult:
    """Extends a new run, look by look, until there is a verdict on `first` or no deals are left."""
    evidence, seatings, played = ConfidenceSequence(), len(folder.plan.seatings), 0
    with pool.progress.counting(most_deals * seatings, "Playing at most"):
        while True:
            play_missing(pool, folder)
            stored = pl.scan_parquet(sorted(folder.games.glob("*.parquet")), glob=False)
            rows = stored.filter(pl.col("deal") >= played).collect()
            evidence.add(points_by_deal(rows, folder.plan, first) / (POINT * seatings))
            played, score = folder.plan.deals, evidence.interval()
            result = MatchResult(verdict(score, margin), played * seatings, score)
            if result.verdict != "undecided" or played >= most_deals:
                return result
            following = min(math.ceil(played * _LOOK_GROWTH), played + _MOST_DEALS_BETWEEN_LOOKS)
            folder.save(folder.plan.model_copy(update={"deals": min(following, most_deals)}))
