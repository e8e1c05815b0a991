"""Sets what a guide claims, what is exactly so, and what the engine deals side by side."""

from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import loky

from seqsim.errors import RunError
from seqsim.games.odds import Chance, Claim, Fact, Odds, Sampler
from seqsim.games.spec import exact_odds, find_game
from seqsim.plans.options import TableSetup
from seqsim.progress import Progress
from seqsim.stats.intervals import Interval, wilson
from seqsim.studies.agreement import sample_agrees
from seqsim.wording import listed

_CHUNK = 100_000  # Deals between chances to interrupt.


@dataclass(frozen=True)
class Check:
    """One exact value, against the guide and the engine where they have something to say."""

    truth: Fact | Chance
    claim: Claim | None = None
    simulated: Interval | None = None
    sample_agrees: bool = True

    @property
    def guide_agrees(self) -> bool:
        """Whether the claim, if there is one, is borne out."""
        return self.claim is None or self.claim.fits(self.truth)

    @property
    def holds(self) -> bool:
        """Whether nothing disagrees with the exact value."""
        return self.guide_agrees and self.sample_agrees

    def summary(self) -> dict[str, Any]:
        """The check as JSON has it."""
        claim = self.claim
        simulated, low, high = self.simulated or (None, None, None)
        return {
            "id": self.truth.id,
            "claimed": _number(claim.figure) if claim and claim.reading != "below" else None,
            "exact": _number(self.truth.exact),
            "simulated": simulated,
            "low": low,
            "high": high,
            "holds": self.holds,
        }


@dataclass(frozen=True)
class Verification:
    """Every check of one game's odds, by id."""

    setup: TableSetup
    games: int
    odds: Odds
    checks: Mapping[str, Check]

    @property
    def failures(self) -> list[Check]:
        """The checks that do not hold."""
        return [check for check in self.checks.values() if not check.holds]

    @property
    def headline(self) -> list[Check]:
        """The guide's claims, or where it makes none, the game's own counts and tables."""
        if self.odds.claims:
            return [self.checks[claim.id] for claim in self.odds.claims]
        controls = {chance.id for chance in self.odds.controls}
        return [check for name, check in self.checks.items() if name not in controls]

    def summary(self) -> dict[str, Any]:
        """What `verify --json` prints."""
        claims = {check.truth.id: check.summary() for check in self.headline}
        others = [check.summary() for name, check in self.checks.items() if name not in claims]
        return {
            "games": self.games,
            "holds": not self.failures,
            "claims": list(claims.values()),
            "other_checks": others,
        }


def verify(
    setup: TableSetup, games: int, workers: int | None = None, progress: Progress | None = None
) -> Verification:
    """Works out a game's odds, samples each chance `games` times, and compares."""
    odds = exact_odds(setup.rules, setup.players, setup.sides)
    counts = count_chances(setup, games, workers, progress or Progress(quiet=True))
    return Verification(setup, games, odds, judge(odds, counts, games))


def count_chances(
    setup: TableSetup, deals: int, workers: int | None, progress: Progress
) -> Counter[str]:
    """In how many of the first deals each chance came up. The workers make no difference to it.

    Samplers run none of the user's code and release the GIL, so threads serve as workers.
    """
    starts = range(0, deals, _CHUNK)
    with progress.explaining_compiles():
        samplers = [_ready(setup) for _ in starts[: workers or loky.cpu_count()]]
    counts: Counter[str] = Counter()
    with ThreadPoolExecutor(len(samplers)) as pool, progress.counting(deals, "Sampling"):
        for first in range(0, len(starts), len(samplers)):
            batch = starts[first : first + len(samplers)]
            chunks = [range(start, min(start + _CHUNK, deals)) for start in batch]
            for found in pool.map(lambda sampler, chunk: sampler.count(chunk), samplers, chunks):
                counts.update(found)
            progress.add(sum(map(len, chunks)))
            progress.show()
    return counts


def _ready(setup: TableSetup) -> Sampler:
    """A sampler whose code is compiled, which threads must not race to do."""
    rules = setup.rules
    sampler = find_game(rules.game).sampler_type()(rules, setup.players, setup.sides, setup.seed)
    sampler.count(range(0))
    return sampler


def judge(odds: Odds, counts: Mapping[str, int], games: int) -> dict[str, Check]:
    """Checks every fact and chance, given how often each chance came up."""
    claims, chances = {claim.id: claim for claim in odds.claims}, odds.chances
    checks = {fact.id: Check(fact, claims.get(fact.id)) for fact in odds.facts}
    for chance in chances:
        hits = counts[chance.id]
        agrees = sample_agrees(hits, games, chance.exact, len(chances))
        checks[chance.id] = Check(
            chance, claims.get(chance.id), wilson(hits / games, games), agrees
        )
    if unmatched := sorted(claims.keys() - checks.keys()):
        raise RunError(f"The guide claims {listed(unmatched)}, which these rules do not have.")
    return checks


def _number(value: Fraction | int) -> float | int:
    return value if isinstance(value, int) else float(value)
