"""Plays two entrants until the games say which is stronger."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from seqsim.errors import InputError
from seqsim.runs.folder import RunFolder
from seqsim.stats.intervals import POINT, Interval
from seqsim.stats.sequential import ConfidenceSequence, Verdict, verdict
from seqsim.studies.measures import points_by_deal, with_bounds
from seqsim.tournament.reading import scan_rows
from seqsim.tournament.running import play_missing
from seqsim.workers.pool import WorkerPool

# The looks are at set numbers of deals, so that the verdict does not depend on the workers.
FIRST_LOOK = 16
_LOOK_GROWTH = 1.25
_MOST_DEALS_BETWEEN_LOOKS = 250_000


@dataclass(frozen=True)
class Match:
    """What a match settled. The score is A's share of all the points."""

    path: Path
    seed: int
    names: tuple[str, str]  # Of A and of B.
    margin: float
    verdict: Verdict
    games: int
    score: Interval

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim match --json` prints."""
        outcome = {"verdict": self.verdict, "games": self.games, **with_bounds("score", self.score)}
        return {"run": str(self.path), "seed": self.seed, **outcome}


def check_margin(margin: float) -> None:
    """Refuses a margin that no match could use."""
    if not 0 <= margin < 0.5:
        raise InputError(
            f"--margin is a share of the points, from 0 up to 0.5, not {margin:g}. "
            "For one percentage point, give 0.01."
        )


def play_to_verdict(
    pool: WorkerPool, folder: RunFolder, names: tuple[str, str], most_deals: int, margin: float
) -> Match:
    """Extends a new run, look by look, until there is a verdict or no deals are left."""
    evidence, seatings, played = ConfidenceSequence(), len(folder.plan.seatings), 0
    with pool.progress.counting(most_deals * seatings, "Playing at most"):
        while True:
            play_missing(pool, folder)
            rows = scan_rows(folder).filter(pl.col("deal") >= played).collect()
            evidence.add(points_by_deal(rows, folder.plan, names[0]) / (POINT * seatings))
            played, score = folder.plan.deals, evidence.interval()
            if (found := verdict(score, margin)) != "undecided" or played >= most_deals:
                plan = folder.plan
                return Match(folder.path, plan.seed, names, margin, found, plan.games, score)
            following = min(math.ceil(played * _LOOK_GROWTH), played + _MOST_DEALS_BETWEEN_LOOKS)
            folder.save(folder.plan.model_copy(update={"deals": min(following, most_deals)}))
