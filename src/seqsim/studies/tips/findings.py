"""What each tip turned out to be worth."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import polars as pl

from seqsim.plans.options import TableSetup
from seqsim.plans.plan import Plan
from seqsim.runs.folder import RunFolder
from seqsim.stats.intervals import Interval, shared_confidence
from seqsim.stats.results import forfeit_count
from seqsim.stats.tally import Tally
from seqsim.studies import measures
from seqsim.studies.tips.readings import CONTROL, FOLLOWER, Player, TipsPlan, TipTrial

Verdict = Literal["helps", "hurts", "too small to tell"]


@dataclass(frozen=True)
class TipEffect:
    """One trial's result. `effect` is a share of the points, above 0 if following the tip pays."""

    trial: TipTrial
    follower: str
    control: str
    games: int
    effect: Interval
    forfeited: int = 0

    @property
    def verdict(self) -> Verdict:
        """What the interval allows one to say."""
        if not self.effect.excludes(0):
            return "too small to tell"
        return "helps" if self.effect.value > 0 else "hurts"

    def to_json(self) -> dict[str, Any]:
        """The result as flat, unrounded values."""
        return {
            **self.trial.model_dump(include={"tip", "player", "name"}),
            **measures.with_bounds("effect", self.effect),
            "verdict": self.verdict,
            "games": self.games,
            **forfeit_count(self.forfeited),
            "follower": self.follower,
            "control": self.control,
            "reading": self.trial.reading,
            "run": self.trial.run,
        }


@dataclass(frozen=True)
class TipsFindings:
    """A finished study of the tips. Its intervals hold all together at 95%."""

    setup: TableSetup
    effects: list[TipEffect]
    skipped: dict[int, str]
    cautions: list[str]

    @property
    def games(self) -> int:
        """How many games were played in all."""
        return sum(each.games for each in self.effects)

    def of(self, player: Player) -> list[TipEffect]:
        """The effects on one of the two players."""
        return [each for each in self.effects if each.trial.player == player]

    def on(self, tip: int) -> list[TipEffect]:
        """The effects of one tip, the beginner's first."""
        return [each for each in self.effects if each.trial.tip == tip]

    def table(self) -> pl.DataFrame:
        """A row for each comparison."""
        return pl.DataFrame([each.to_json() for each in self.effects])

    def to_json(self) -> dict[str, Any]:
        """The findings as plain values."""
        return {
            "seed": self.setup.seed,
            "games": self.games,
            **forfeit_count(sum(each.forfeited for each in self.effects)),
            "rules": self.setup.rules.name,
            "players": self.setup.players,
            "sides": self.setup.sides,
            "effects": [each.to_json() for each in self.effects],
            "skipped": [{"tip": tip, "reason": reason} for tip, reason in self.skipped.items()],
            "cautions": self.cautions,
        }


def tips_findings(plan: TipsPlan, runs: Sequence[RunFolder]) -> TipsFindings:
    """Measures the finished runs of a study of the tips."""
    tallies = [measures.finished_tally(run) for run in runs]
    effects, notes = [], measures.cautions(runs, tallies)
    for trial, run, tally in zip(plan.comparisons, runs, tallies, strict=True):
        typed = {each.name: each.typed.partition("=")[2] for each in run.plan.entrants}
        effect = tip_effect(run.plan, tally, shared_confidence(len(runs)))
        players, forfeited = (typed[FOLLOWER], typed[CONTROL]), tally.endings["forfeit"]
        effects.append(TipEffect(trial, *players, run.plan.games, effect, forfeited))
        if _never_mattered(tally):
            notes.append(f"For the {trial.player}, “{trial.name}” changed the score of no deal.")
    if {trial.player for trial in plan.comparisons if trial.tip == 1} == {"beginner"}:
        notes.append(
            "Tip 1 was not measured for the expert: with no free corner to overlook, its control "
            "would play the same. The beginner's follower counts a corner before it is claimed."
        )
    return TipsFindings(runs[0].plan.setup, effects, plan.skipped, notes)


def _never_mattered(tally: Tally) -> bool:
    """Whether every deal came out exactly even, as it does between two copies of one player."""
    sums = tally.entrant_sums(0)
    even_deal = sums.unit * sums.games // (sums.deals * tally.schedule.sides)
    return (sums.total, sums.total_squares) == (sums.deals * even_deal, sums.deals * even_deal**2)


def tip_effect(plan: Plan, tally: Tally, confidence: float) -> Interval:
    """What a lone follower gains among controls, or a lone control loses among followers.

    The odd side out takes every seat of every deal, so unchanged it would score exactly even.
    """
    odd_one_out = CONTROL if FOLLOWER in plan.against else FOLLOWER
    score = tally.entrant_sums(plan.names.index(odd_one_out)).share(confidence)
    value, low, high = measures.over_even(score, plan.sides)
    return Interval(value, low, high) if odd_one_out == FOLLOWER else Interval(-value, -high, -low)
