"""What a sweep showed: four measures under each value, and which of them the rule moves."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import polars as pl

from seqsim.runs.folder import RunFolder
from seqsim.runs.plan import Plan
from seqsim.stats.intervals import CONFIDENCE, Interval
from seqsim.stats.tally import Tally
from seqsim.studies.measures import cautions, finished_tally, over_even, shared_confidence
from seqsim.studies.sweep.planning import SweepPlan

Measure = Literal["mean_turns", "draw_share", "first_mover_advantage", "edge"]
MEASURES: tuple[Measure, ...] = get_args(Measure)


@dataclass(frozen=True)
class SweepRow:
    """The games under one value.

    `first_mover_advantage` and `edge` are scores less an even share. A measure is left out where
    the games do not give it: there is no edge in self-play, and a forfeit has no length.
    """

    value: str
    run: str
    plan: Plan
    strongest: str | None
    measures: dict[Measure, Interval]
    # Widened for the number of values, for saying whether two rows differ.
    widened: dict[Measure, Interval]

    @property
    def contenders(self) -> int:
        """How many entrants the strongest was picked from."""
        return len(_contenders(self.plan))

    def to_json(self) -> dict[str, Any]:
        """The row as flat, unrounded values."""
        record: dict[str, Any] = {
            "value": self.value,
            "run": self.run,
            "players": self.plan.players,
            "sides": self.plan.sides,
            "games": self.plan.games,
            "strongest": self.strongest,
        }
        for measure in MEASURES:
            keys = (measure, f"{measure}_low", f"{measure}_high")
            record |= zip(keys, self.measures.get(measure, (None,) * 3), strict=True)
        return record


@dataclass(frozen=True)
class SweepFindings:
    """A finished sweep."""

    key: str
    rows: list[SweepRow]
    cautions: list[str]

    def having(self, measure: Measure) -> list[SweepRow]:
        """The rows that give a measure."""
        return [row for row in self.rows if measure in row.measures]

    def clear_extremes(self, measure: Measure) -> tuple[SweepRow, SweepRow] | None:
        """The rows where a measure is least and most, unless chance could explain every gap."""
        rows = sorted(self.having(measure), key=lambda row: row.measures[measure].value)
        _, lows, highs = zip(*(row.widened[measure] for row in rows), strict=True)
        return (rows[0], rows[-1]) if min(highs) < max(lows) else None

    def table(self) -> pl.DataFrame:
        """A row for each value."""
        return pl.DataFrame([row.to_json() for row in self.rows])

    def to_json(self) -> dict[str, Any]:
        """The findings as plain values."""
        return {
            "seed": self.rows[0].plan.seed,
            "games": sum(row.plan.games for row in self.rows),
            "key": self.key,
            "values": [row.to_json() for row in self.rows],
            "cautions": self.cautions,
        }


def sweep_findings(plan: SweepPlan, runs: Sequence[RunFolder]) -> SweepFindings:
    """Measures the finished runs of a sweep."""
    tallies = [finished_tally(run) for run in runs]
    rows = [
        SweepRow(
            value=comparison.value,
            run=comparison.run,
            plan=run.plan,
            strongest=_strongest(run.plan, tally),
            measures=_measure(run.plan, tally, CONFIDENCE),
            widened=_measure(run.plan, tally, shared_confidence(len(runs))),
        )
        for comparison, run, tally in zip(plan.comparisons, runs, tallies, strict=True)
    ]
    return SweepFindings(plan.key, rows, cautions(runs, tallies))


def _contenders(plan: Plan) -> list[str]:
    """The entrants whose scores compare, since all meet the same field."""
    return [name for name in plan.names if name not in plan.against and len(plan.names) > 1]


def _strongest(plan: Plan, tally: Tally) -> str | None:
    def points(name: str) -> int:
        return tally.entrant_sums(plan.names.index(name)).total

    return max(_contenders(plan), key=points, default=None)


def _measure(plan: Plan, tally: Tally, confidence: float) -> dict[Measure, Interval]:
    measures: dict[Measure, Interval] = {"draw_share": tally.draws.share(confidence)}
    if tally.turns.games:
        turns = tally.turns.mean(confidence)
        measures["mean_turns"] = turns._replace(low=max(turns.low, 0.0))
        measures["first_mover_advantage"] = over_even(
            tally.turn_order[0].share(confidence), plan.sides
        )
    if strongest := _strongest(plan, tally):
        # The best of several is partly the luckiest, so the interval must hold for all of them.
        picked = 1 - (1 - confidence) / len(_contenders(plan))
        score = tally.entrant_sums(plan.names.index(strongest)).share(picked)
        measures["edge"] = over_even(score, plan.sides)
    return measures
