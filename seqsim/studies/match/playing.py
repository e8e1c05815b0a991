"""Plays two entrants until the games say which is stronger."""

import math
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

import polars as pl

from seqsim.errors import InputError
from seqsim.rules.python_values import wrong_type
from seqsim.runs.folder import RunFolder
from seqsim.runs.options import TableSetup
from seqsim.stats.intervals import POINT, Interval
from seqsim.stats.sequential import ConfidenceSequence, Verdict, verdict
from seqsim.stats.tally import FORFEIT, by_deal, ends_of
from seqsim.studies.match.terms import Terms
from seqsim.studies.measures import points_by_deal, with_bounds
from seqsim.tournament.reading import read_tally, scan_rows
from seqsim.tournament.running import play_missing
from seqsim.workers.pool import WorkerPool

# The looks are at set numbers of deals, so that the verdict does not depend on the workers.
FIRST_LOOK = 16
_LOOK_GROWTH = 1.25
_MOST_DEALS_BETWEEN_LOOKS = 250_000


@dataclass(frozen=True)
class Match:
    """What a match settled. The score is A's share of the points in deals with no forfeit."""

    path: Path
    setup: TableSetup
    names: tuple[str, str]  # Of A and of B.
    margin: float
    verdict: Verdict
    games: int
    score: Interval | None
    forfeits: list[tuple[str, str, int]]  # An entrant, a cause, and so many games.
    scored_games: int

    @property
    def scores(self) -> dict[str, Interval]:
        """A's score and B's, by name, if any deal had no forfeit."""
        if not self.score:
            return {}
        (a, b), (value, low, high) = self.names, self.score
        return {a: self.score, b: Interval(1 - value, 1 - high, 1 - low)}

    @property
    def forfeited(self) -> int:
        """How many of the games were forfeits."""
        return sum(games for _, _, games in self.forfeits)

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim match --json` prints."""
        outcome: dict[str, Any] = {
            "verdict": self.verdict,
            "games": self.games,
            **with_bounds("score", self.score),
        }
        if self.forfeits:
            keys = "entrant", "cause", "games"
            outcome["forfeited"] = self.forfeited
            outcome["forfeits"] = [dict(zip(keys, each, strict=True)) for each in self.forfeits]
        return {"run": str(self.path), "seed": self.setup.seed, **outcome}


class _Evidence:
    """A's score in every deal, where a forfeit is a loss, and in the deals with no forfeit."""

    def __init__(self) -> None:
        self.every, self.played = ConfidenceSequence(), ConfidenceSequence()
        self.deals = self.played_deals = 0

    def catch_up(self, folder: RunFolder, entrant: str) -> None:
        plan, seatings = folder.plan, len(folder.plan.seatings)
        for first in range(self.deals, plan.deals, _MOST_DEALS_BETWEEN_LOOKS):
            wanted = pl.col("deal").is_between(first, first + _MOST_DEALS_BETWEEN_LOOKS, "left")
            rows = scan_rows(folder).filter(wanted).collect()
            scores = points_by_deal(rows, plan, entrant) / (POINT * seatings)
            is_played = by_deal(ends_of(rows) == FORFEIT, len(scores)) == 0
            self.every.add(scores)
            self.played.add(scores[is_played])
            self.played_deals += int(is_played.sum())
        self.deals = plan.deals

    def verdicts(self, margin: float) -> set[Verdict]:
        """Both must agree, or a bot could win by its rival's faults, or by failing when behind."""
        return {verdict(each.interval(), margin) for each in (self.every, self.played)}


def check_margin(margin: float) -> None:
    """Refuses a margin that no match could use."""
    if isinstance(margin, bool) or not isinstance(margin, Real):
        raise wrong_type("margin", "a share of the points, such as 0.01", margin)
    if not 0 <= margin < 0.5:
        raise InputError(
            f"--margin is a share of the points, from 0 up to 0.5, not {margin}. "
            "For one percentage point, give 0.01."
        )


def play_to_verdict(pool: WorkerPool, folder: RunFolder, terms: Terms) -> Match:
    """Extends a run, look by look, until more deals are not allowed or would settle nothing.

    The plan always ends at a look, so a match that is resumed meets the same ones.
    """
    evidence, seatings = _Evidence(), len(folder.plan.seatings)
    stored = folder.store.games
    with pool.progress.counting(terms.most_deals * seatings, "Playing at most", stored):
        while True:
            play_missing(pool, folder)
            evidence.catch_up(folder, terms.names[0])
            deals, is_open = evidence.deals, "undecided" in evidence.verdicts(terms.margin)
            can_play = evidence.played_deals and not folder.plan.withdrawn
            if not (is_open and can_play and deals < terms.most_deals):
                return _settled(folder, terms, evidence)
            following = min(math.ceil(deals * _LOOK_GROWTH), deals + _MOST_DEALS_BETWEEN_LOOKS)
            folder.save(folder.plan.model_copy(update={"deals": min(following, terms.most_deals)}))


def _settled(folder: RunFolder, terms: Terms, evidence: _Evidence) -> Match:
    plan, verdicts = folder.plan, evidence.verdicts(terms.margin)
    forfeits = read_tally(folder).forfeits.items() if evidence.played_deals < plan.deals else ()
    return Match(
        path=folder.path,
        setup=plan.setup,
        names=terms.names,
        margin=terms.margin,
        verdict=verdicts.pop() if len(verdicts) == 1 else "undecided",
        games=plan.games,
        score=evidence.played.interval() if evidence.played_deals else None,
        forfeits=[(*fault, games) for fault, games in sorted(forfeits)],
        scored_games=evidence.played_deals * len(plan.seatings),
    )
