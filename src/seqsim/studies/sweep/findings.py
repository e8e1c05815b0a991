"""What a sweep showed: some measures under each value, and which of them the value moves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb
from typing import Any, Literal, get_args

import polars as pl

from seqsim.plans.plan import Plan, shown_names
from seqsim.runs.folder import RunFolder
from seqsim.stats.intervals import CONFIDENCE, Interval, shared_confidence
from seqsim.stats.tally import Tally
from seqsim.studies.measures import (
    cautions,
    finished_tally,
    over_even,
    with_bounds,
)
from seqsim.studies.sweep.planning import SweepPlan, parameter_of, spelt

Measure = Literal["score", "mean_turns", "draw_share", "first_mover_advantage", "edge"]
MEASURES: tuple[Measure, ...] = get_args(Measure)
_ENDINGS = ("", "_low", "_high")
_FIGURES = {measure + ending for measure in MEASURES for ending in _ENDINGS}
_KEYS_BY_SIDE = ("hand", "goal", "chips")


@dataclass(frozen=True)
class SweepRow:
    """The games under one value.

    `score` is that of the entrant whose parameter is varied. `first_mover_advantage` and `edge`
    are scores less an even share. A measure is left out where the games do not give it: there is
    no edge in self-play, and a forfeit has no length.
    """

    value: str
    settings: Mapping[str, str]
    run: str
    plan: Plan
    strongest: str | None
    tied_with: list[str]  # Those that it cannot be told from, among so many values.
    scores: dict[str, Interval]  # Of each entrant.
    by_turn: list[Interval]  # The score of each side, in the games that were played out.
    measures: dict[Measure, Interval]
    # Widened for the number of values, for saying whether two rows differ.
    widened: dict[Measure, Interval]

    @property
    def contenders(self) -> int:
        """How many entrants the strongest was picked from."""
        return len(_contenders(self.plan))

    def differs_from(self, other: "SweepRow", measure: Measure) -> bool:
        """Whether chance cannot explain the gap between two rows that both give a measure."""
        own, others = self.widened[measure], other.widened[measure]
        return own.high < others.low or others.high < own.low

    def to_json(self) -> dict[str, Any]:
        """The row as flat, unrounded values."""
        record: dict[str, Any] = {
            "value": self.value,
            "run": self.run,
            "players": self.plan.players,
            "sides": self.plan.sides,
            "games": self.plan.games,
            "strongest": self.strongest,
            "strongest_is_clear": bool(self.strongest and not self.tied_with),
        }
        for measure in MEASURES if "score" in self.measures else MEASURES[1:]:
            keys = [measure + ending for ending in _ENDINGS]
            record |= zip(keys, self.measures.get(measure, (None,) * 3), strict=True)
        return record


@dataclass(frozen=True)
class SweepFindings:
    """A finished sweep."""

    key: str
    rows: list[SweepRow]
    cautions: list[str]
    varied_entrant: str | None = None

    @property
    def keys(self) -> list[str]:
        """What is varied."""
        return list(self.rows[0].settings)

    @cached_property
    def _shown(self) -> dict[str, str]:
        return {name: it for row in self.rows for name, it in shown_names(row.plan).items()}

    def shown(self, name: str | None) -> str:
        """An entrant as tables and charts call it."""
        return self._shown.get(name or "", name or "")

    @property
    def shown_keys(self) -> list[str]:
        """The keys, with their entrants called so too."""
        parts = [parameter_of(key) for key in self.keys]
        return [
            f"{self.shown(part[0])}:{part[1]}" if part else key
            for key, part in zip(self.keys, parts, strict=True)
        ]

    def label(self, row: SweepRow, measure: Measure | None = None) -> str:
        """'hand=5', or 'hand=5, goal=1'. With a measure, only the keys that move it."""
        named = (measure and self.keys_that_move(measure)) or self.keys
        keys = zip(self.shown_keys, row.settings.items(), strict=True)
        return spelt({shown: value for shown, (key, value) in keys if key in named})

    @property
    def is_handicap(self) -> bool:
        """Whether the values tilt the table on purpose, so that the question is which is fair."""
        return any(
            ":handicap." in key or (key in _KEYS_BY_SIDE and value.startswith("["))
            for row in self.rows
            for key, value in row.settings.items()
        )

    @property
    def by_fairness(self) -> list[tuple[SweepRow, Interval]]:
        """For a handicap, each row and how far it is from even, the nearest first."""
        gaps = [
            (row, gap) for row in self.rows if self.is_handicap and (gap := _gap_from_even(row))
        ]
        return sorted(gaps, key=lambda pair: pair[1].value)

    @property
    def by_score(self) -> list[SweepRow]:
        """For any other parameter of an entrant, the rows from its best score down."""
        rows = [] if self.is_handicap else self.having("score")
        return sorted(rows, key=lambda row: -row.measures["score"].value)

    def having(self, measure: Measure) -> list[SweepRow]:
        """The rows that give a measure."""
        return [row for row in self.rows if measure in row.measures]

    def keys_that_move(self, measure: Measure) -> list[str]:
        """Those that clearly change a measure while the other keys stay as they are."""
        moving = set[str]()
        for one, other in combinations(self.having(measure), 2):
            changed = {key for key in self.keys if one.settings[key] != other.settings[key]}
            if len(changed) == 1 and one.differs_from(other, measure):
                moving |= changed
        return [key for key in self.keys if key in moving]

    def clear_extremes(self, measure: Measure) -> tuple[SweepRow, SweepRow] | None:
        """The two rows that differ most in a measure, the lower first, if any clearly do.

        They agree in the keys that do not move it.
        """
        idle = set(self.keys) - set(self.keys_that_move(measure) or self.keys)
        rows = sorted(self.having(measure), key=lambda row: row.measures[measure].value)
        pairs = (
            (low, high)
            for low, high in combinations(rows, 2)
            if low.differs_from(high, measure)
            and all(low.settings[key] == high.settings[key] for key in idle)
        )
        return max(
            pairs,
            key=lambda pair: pair[1].measures[measure].value - pair[0].measures[measure].value,
            default=None,
        )

    def _record(self, row: SweepRow) -> dict[str, Any]:
        record = row.to_json()
        if len(self.keys) > 1:
            record["settings"] = dict(row.settings)
        if self.varied_entrant:
            scores = row.scores.items()
            record["scores"] = [{"entrant": it, **with_bounds("score", of)} for it, of in scores]
        return record

    def table(self) -> pl.DataFrame:
        """A row for each value."""
        grid = len(self.keys) > 1
        records = [{**(row.settings if grid else {}), **row.to_json()} for row in self.rows]
        # A column has its type even where no row gives a value.
        types = {key: pl.Float64() for key in records[0] if key in _FIGURES}
        return pl.DataFrame(records, schema_overrides=types | {"strongest": pl.String()})

    def to_json(self) -> dict[str, Any]:
        """The findings as plain values."""
        return {
            "seed": self.rows[0].plan.seed,
            "games": sum(row.plan.games for row in self.rows),
            "key": self.key,
            "keys": self.keys,
            "values": [self._record(row) for row in self.rows],
            "fairest": next((row.value for row, _ in self.by_fairness), None),
            "best": self.by_score[0].value
            if self.by_score and self.clear_extremes("score")
            else None,
            "cautions": self.cautions,
        }


def sweep_findings(plan: SweepPlan, runs: Sequence[RunFolder]) -> SweepFindings:
    """Measures the finished runs of a sweep."""
    tallies = [finished_tally(run) for run in runs]
    rows = [
        SweepRow(
            value=comparison.value,
            settings=plan.settings(comparison),
            run=comparison.run,
            plan=run.plan,
            strongest=_strongest(run.plan, tally),
            tied_with=_tied_with_strongest(run.plan, tally, len(runs)),
            scores={name: tally.entrant_sums(at).share() for at, name in enumerate(run.plan.names)},
            by_turn=[sums.share() for sums in tally.turn_order if sums.games],
            measures=_measure(run.plan, tally, plan.entrant, CONFIDENCE),
            widened=_measure(run.plan, tally, plan.entrant, shared_confidence(len(runs))),
        )
        for comparison, run, tally in zip(plan.comparisons, runs, tallies, strict=True)
    ]
    return SweepFindings(plan.key, rows, cautions(runs, tallies), plan.entrant)


def _gap_from_even(row: SweepRow) -> Interval | None:
    """How far the varied entrant is from an even share, or else the side that is furthest."""
    scores = [row.measures["score"]] if "score" in row.measures else row.by_turn
    gaps = [over_even(score, row.plan.sides) for score in scores]
    sizes = [Interval(abs(gap), max(low, -high, 0), max(high, -low)) for gap, low, high in gaps]
    return max(sizes, default=None)


def _contenders(plan: Plan) -> list[str]:
    """The entrants whose scores compare, since all meet the same field."""
    return [name for name in plan.names if name not in plan.against and len(plan.names) > 1]


def _strongest(plan: Plan, tally: Tally) -> str | None:
    def points(name: str) -> int:
        return tally.entrant_sums(plan.names.index(name)).total

    return max(_contenders(plan), key=points, default=None)


def _tied_with_strongest(plan: Plan, tally: Tally, values: int) -> list[str]:
    names, strongest = _contenders(plan), _strongest(plan, tally)

    def is_tied(name: str) -> bool:
        lead = tally.points.lead_sums(plan.names.index(strongest or ""), plan.names.index(name))
        return not lead.difference(shared_confidence(values * comb(len(names), 2))).excludes(0)

    return [name for name in names if name != strongest and is_tied(name)]


def _measure(
    plan: Plan, tally: Tally, varied: str | None, confidence: float
) -> dict[Measure, Interval]:
    measures: dict[Measure, Interval] = {"draw_share": tally.draws.share(confidence)}
    if varied in plan.names:
        measures["score"] = tally.entrant_sums(plan.names.index(varied)).share(confidence)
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
