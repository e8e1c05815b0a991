"""A league's table: ratings, the places that they allow, and how long it would take to be sure."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

import numpy as np
import polars as pl

from seqsim.plans.plan import shown_names, shown_withdrawals
from seqsim.progress import duration_text
from seqsim.report.formats import duration, signed, signed_bounds
from seqsim.report.page import (
    INTERVAL,
    Block,
    Bullets,
    Chart,
    Note,
    Page,
    Section,
    TextTable,
)
from seqsim.report.render.csv_file import write_csv
from seqsim.runs.league_store import evidence_of, whole_deals
from seqsim.runs.reading import refuse_damaged
from seqsim.stats.intervals import POINT, DealSums, sixtieths
from seqsim.stats.league import LeagueRatings, fit_league
from seqsim.stats.results import ELO, intervals_in
from seqsim.studies.league.fairness import fairness_findings
from seqsim.studies.run import STANDINGS_FILE, Run
from seqsim.wording import command, counted, listed

_TOP = 3
_MOST_NAMED = 4
_SCHEMA = {
    "rank": pl.Int64(),
    "entrant": pl.String(),
    **dict.fromkeys(("games", "forfeits"), pl.Int64()),
    **dict.fromkeys(ELO, pl.Float64()),
    **dict.fromkeys(("rank_low", "rank_high", "last_rank"), pl.Int64()),
    **dict.fromkeys(("seconds_per_move", "slowest_move"), pl.Float64()),
}
_READING = (
    "Elo has a mean of 0, and 100 points ahead wins about 64 games to 36. A forfeit is a loss. "
    "Places gives the best and the worst place that these games leave likely."
)


class League(Run):
    """A standing league. Get one from `play_league` or `open_run`."""

    def _check_store(self) -> None:
        refuse_damaged(self._folder)

    @cached_property
    def _rows(self) -> pl.DataFrame:
        return whole_deals(self.games, self._folder.plan.sides)[0]

    @cached_property
    def _sides(self) -> pl.DataFrame:
        """A row for each side of each game that counts."""
        sides = range(self._folder.plan.sides)
        names = [pl.col(f"side{side}").cast(pl.String) for side in sides]
        return pl.concat(
            self._rows.select(
                "deal",
                entrant=names[side],
                opponents=pl.concat_list(names[:side] + names[side + 1 :]),
                score=f"score{side}",
                forfeits=pl.col("forfeiter").eq_missing(side),
            )
            for side in sides
        )

    @cached_property
    def _counts(self) -> dict[str, tuple[int, int]]:
        counts = self._sides.group_by("entrant").agg(pl.len(), pl.col("forfeits").sum())
        return {name: (games, forfeits) for name, games, forfeits in counts.rows()}

    @cached_property
    def _rated(self) -> list[str]:
        """One that is withdrawn has no place until it plays again."""
        plan = self._folder.plan
        playing = self._counts.keys() - plan.withdrawn
        return [it.name for it in plan.field if it.name in playing]

    @cached_property
    def _ratings(self) -> LeagueRatings:
        plan = self._folder.plan
        fit = fit_league(evidence_of(self._rows, plan), len(plan.names))
        return fit.ratings(list(map(plan.names.index, self._rated)))

    @cached_property
    def standings(self) -> pl.DataFrame:
        """A row for each entrant, best first: its Elo, and the places that it may hold."""
        plan, clocks, rows = self._folder.plan, self._folder.clocks(), list[tuple[Any, ...]]()
        assert plan.league
        places = self._ratings.places().tolist() if self._rated else []
        order = (-self._ratings.elo).argsort(kind="stable").tolist() if self._rated else []
        for rank, at in enumerate(order, 1):
            name, (best, worst) = self._rated[at], places[at]
            rows.append(
                (
                    rank,
                    name,
                    *self._counts[name],
                    *self._ratings.of(at),
                    min(best, rank),
                    max(worst, rank),
                )
            )
        last = len(rows) + 1
        rows += [
            (last, it.name, *self._counts.get(it.name, (0, 0)), *[None] * 5)
            for it in plan.field
            if it.name not in self._rated
        ]
        times = {
            name: (it.seconds / it.moves, it.slowest) for name, it in clocks.items() if it.moves
        }
        whole = [
            (*row, plan.league.last_places.get(row[1]), *times.get(row[1], (None, None)))
            for row in rows
        ]
        table = pl.DataFrame(whole, _SCHEMA, orient="row")
        warnings = [clocks[name].warnings if name in clocks else 0 for name in table["entrant"]]
        return table.with_columns(warnings=pl.Series(warnings)) if plan.warnings > 1 else table

    @cached_property
    def pairings(self) -> pl.DataFrame:
        """A row for each entrant and each opponent that it has met: its score and interval."""
        met = self._sides.with_columns(pl.col("opponents").list.unique()).explode("opponents")
        points = met.with_columns(points=sixtieths(met["score"]))
        deals = points.group_by("entrant", "opponents", "deal").agg(
            pl.col("points").sum(), pl.len()
        )
        rows = []
        for (entrant, opponent), own in deals.partition_by(
            "entrant", "opponents", as_dict=True
        ).items():
            sums = DealSums(POINT)
            sums.add(own["points"].to_numpy(), own["len"].to_numpy())
            rows.append((entrant, [opponent], sums.games, *sums.share()))
        schema = {"entrant": pl.String(), "opponents": pl.List(pl.String), "games": pl.Int64()}
        return pl.DataFrame(
            sorted(rows),
            schema | dict.fromkeys(("score", "low", "high"), pl.Float64()),
            orient="row",
        )

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim league --json` prints."""
        plan = self._folder.plan
        return {
            "run": str(self.path),
            "games": len(self._rows),
            "standings": self.standings.to_dicts(),
            "withdrawn": plan.withdrawal_reasons,
            "games_to_settle": {
                "first": self._games_to_settle(1),
                "top_three": self._games_to_settle(_TOP),
            },
            "to_look_into": fairness_findings(plan),
        }

    def write_standings(self) -> None:
        """Writes `standings.csv` into the folder."""
        plan = self._folder.plan
        added = {
            key: pl.col("entrant").replace_strict(values, default=None, return_dtype=pl.String)
            for key, values in (("name", shown_names(plan)), ("withdrawn", plan.withdrawal_reasons))
        }
        times = pl.col("seconds_per_move", "slowest_move").round(6)
        table = self.standings.with_columns(pl.col(ELO).round(1), times, **added)
        write_csv(
            table.select("rank", "name", pl.exclude("rank", "name")), self.path / STANDINGS_FILE
        )

    def _games_to_settle(self, places: int) -> int | None:
        """How many more, or None if that cannot be said."""
        effort = self._ratings.effort_to_settle(places) if len(self._rated) > 1 else math.inf
        games = len(self._rows) * (effort - 1)
        return None if effort == math.inf else int(float(f"{math.ceil(games):.1g}"))

    def _findings(self) -> list[str]:
        plan, shown = self._folder.plan, shown_names(self._folder.plan)
        assert plan.league
        if len(self._rated) < 2:
            return ["Too few entrants have finished a deal to give an order."]
        rated = self.standings.drop_nulls("elo")
        contenders = [shown[it] for it in rated.filter(rank_low=1)["entrant"]]
        more = [counted(len(contenders) - _MOST_NAMED, "other")] * (len(contenders) > _MOST_NAMED)
        first = f"First place is open between {listed(contenders[:_MOST_NAMED] + more)}."
        if self._games_to_settle(1) == 0:
            first = f"{contenders[0]} is clearly first of {len(rated)}."
        elif len(contenders) == 1:
            first = f"{contenders[0]} leads, but is not yet clear of {shown[rated['entrant'][1]]}."
        sentences, pace = [first], plan.league.seconds_a_game
        goals = {"first place": 1} | ({"the top three": _TOP} if len(rated) > 2 else {})
        needs = {what: self._games_to_settle(places) for what, places in goals.items()}
        waits = [
            f"{what} takes about {games:,} more games ({duration_text(games * pace)})"
            for games, what in {games: what for what, games in needs.items() if games}.items()
        ]
        if waits:
            sentences.append(f"If the ratings hold, settling {', and '.join(waits)}.")
        for what in [what for what, games in needs.items() if games is None][:1]:
            sentences.append(f"A gap of under 10 Elo leaves {what} open, so call that a tie.")
        if waiting := len(self.standings) - len(rated) - len(plan.withdrawn):
            sentences.append(f"{counted(waiting, 'entrant')} had no game yet.")
        return sentences

    def _table(self) -> TextTable:
        plan, rows = self._folder.plan, []
        shown = shown_names(plan)
        for row, elo in zip(
            self.standings.to_dicts(), intervals_in(self.standings, ELO), strict=True
        ):
            name = shown[row["entrant"]] + " (withdrawn)" * (row["entrant"] in plan.withdrawn)
            figures = ["·"] * 4
            if row["elo"] is not None:
                figures = [
                    str(row["rank"]),
                    places_text(row),
                    signed(elo.value),
                    signed_bounds(elo),
                ]
            time = duration(row["seconds_per_move"]) if row["seconds_per_move"] else "·"
            rows.append(
                (figures[0], name, *figures[1:], f"{row['games']:,}", f"{row['forfeits']:,}", time)
            )
        headers = ("#", "Entrant", "Places", "Elo", INTERVAL, "Games", "Forfeits", "A move")
        shown_columns = [
            at for at in range(len(headers)) if at < 6 or {row[at] for row in rows} - {"0", "·"}
        ]
        return TextTable(
            [headers[at] for at in shown_columns],
            [[row[at] for at in shown_columns] for row in rows],
            left=[1],
        )

    def _page(self) -> Page:
        plan = self._folder.plan
        standings: list[Block] = [self._table(), Note(_READING), *self._charts()]
        reasons = [
            f"{name} was withdrawn: {why}" for name, why in sorted(shown_withdrawals(plan).items())
        ]
        lists = {"Withdrawn": reasons, "To look into": fairness_findings(plan)}
        teams = f" in {plan.sides} teams" if plan.players > plan.sides else ""
        return Page(
            f"{plan.game.title}: a league of {len(plan.field)}",
            self._findings(),
            [
                Section("Standings", standings),
                *(Section(title, [Bullets(it)]) for title, it in lists.items() if it),
            ],
            f"{counted(len(self._rows), 'game')} in all. Rules: {plan.rules.name}. "
            f"{plan.players} players{teams}.",
        )

    def _charts(self) -> Sequence[Chart]:
        rated, shown = self.standings.drop_nulls("elo"), shown_names(self._folder.plan)

        def draw() -> Any:
            return resolve_name("seqsim.report.charts.style:dot_chart")(
                [shown[name] for name in rated["entrant"]],
                intervals_in(rated, ELO),
                title=self._findings()[0].removesuffix("."),
                note=f"{counted(len(self._rows), 'game')}. Lines are 95% intervals; the field's "
                "mean is 0 (dashed).",
                unit="Elo points",
                accents=np.flatnonzero(rated["rank_low"] == 1).tolist(),
                reference=0,
                describe=lambda elo: f"{signed(elo.value)} ({signed_bounds(elo)})",
                percentages=False,
            )

        return [Chart("elo", draw, "Each entrant's Elo, with its interval.")] if len(rated) else []

    def _footer(self) -> str:
        return (
            f"The table is in {self.path / STANDINGS_FILE}\n"
            f"For a report, and a page for each author: {command('report', self.path)}"
        )

    def _brief(self) -> str:
        entrants = counted(len(self._folder.plan.field), "entrant")
        return f"{self.path}: {entrants}, {len(self._rows):,} games"


def league_page(league: League, forfeits: Section | None) -> Page:
    """What the terminal shows, but with each fault in place of the withdrawals alone."""
    page = league._page()  # noqa: SLF001
    kept = [section for section in page.sections if section.title != "Withdrawn"]
    return replace(page, sections=[*kept, *filter(None, [forfeits])])


def places_text(row: dict[str, Any]) -> str:
    """'3', or '2–5'."""
    return "–".join(map(str, dict.fromkeys((row["rank_low"], row["rank_high"]))))
