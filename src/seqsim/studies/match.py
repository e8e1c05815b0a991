"""Plays two entrants until the games say which is stronger."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from pydantic import BaseModel, ConfigDict, Field

from seqsim.arguments import wrong_type
from seqsim.bots.entrants import parse_team, renamed_apart
from seqsim.errors import InputError
from seqsim.files import PathLike, out_folder
from seqsim.games.rulebook import BoardSource, RulesSource, Settings
from seqsim.plans.options import (
    DEFAULT_TIME_LIMIT,
    Conditions,
    TableOptions,
    TableSetup,
    parse_count,
)
from seqsim.plans.plan import Plan
from seqsim.report.formats import interval
from seqsim.report.page import Chart, Page, Section
from seqsim.runs.folder import RunFolder, check_unused, read_record, write_record
from seqsim.runs.planning import plan_run
from seqsim.runs.playing import play_missing
from seqsim.runs.reading import read_tally, scan_rows
from seqsim.stats.intervals import POINT, ConfidenceSequence, Floats, Interval, Verdict, verdict
from seqsim.stats.tally import FORFEIT, by_deal, ends_of
from seqsim.studies.arguments import one_entrant, settle_seed
from seqsim.studies.life_cycle import finish_run, started
from seqsim.studies.measures import points_by_deal, with_bounds
from seqsim.studies.result import Result
from seqsim.studies.run import Run
from seqsim.wording import counted, listed
from seqsim.workers.pool import WorkerPool

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.console import Console


_FILE = "match.json"
_FORMAT = 1

# The looks are at set numbers of deals, so that the verdict does not depend on the workers.
FIRST_LOOK = 16
_LOOK_GROWTH = 1.25
_MOST_DEALS_BETWEEN_LOOKS = 250_000

_LUCK_WEIGHT = 0.8  # A little less than all, which would be too much between weak players.
_MOST_LUCK = 0.75  # Of a deal, which is almost never reached.

_SCHEMA = {
    "entrant": pl.String,
    "opponent": pl.String,
    "games": pl.Int64,
    **dict.fromkeys(("score", "low", "high"), pl.Float64),
}


class Terms(BaseModel):
    """All that a resumed match needs in order to stop where it would have."""

    model_config = ConfigDict(frozen=True)

    format: int = _FORMAT
    names: tuple[str, str]  # Of A and of B.
    margin: float = Field(ge=0, lt=0.5)
    most_deals: int = Field(ge=1)

    def save(self, folder: RunFolder) -> RunFolder:
        """Makes a run's folder that of a match."""
        write_record(folder.path / _FILE, self)
        return folder


def read_terms(folder: RunFolder) -> Terms | None:
    """A folder's terms, if it is that of a match."""
    path = folder.path / _FILE
    if not path.is_file():
        return None
    terms = read_record(path, _FORMAT, Terms.model_validate)
    if set(terms.names) != set(folder.plan.names):
        raise InputError(f"{path} names other entrants than the run has. Restore or remove it.")
    return terms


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

    def __init__(self, spill: float) -> None:
        self.every, self.played = ConfidenceSequence(spill), ConfidenceSequence(spill)
        self.deals = self.played_deals = 0

    def catch_up(self, folder: RunFolder, entrant: str) -> None:
        plan, seatings = folder.plan, len(folder.plan.seatings)
        for first in range(self.deals, plan.deals, _MOST_DEALS_BETWEEN_LOOKS):
            wanted = pl.col("deal").is_between(first, first + _MOST_DEALS_BETWEEN_LOOKS, "left")
            rows = scan_rows(folder).filter(wanted).collect()
            scores = points_by_deal(rows, plan, entrant) / (POINT * seatings)
            if plan.takes_luck:
                scores = scores - _luck_by_deal(rows, plan, entrant)
            is_played = by_deal(ends_of(rows) == FORFEIT, len(scores)) == 0
            self.every.add(scores)
            self.played.add(scores[is_played])
            self.played_deals += int(is_played.sum())
        self.deals = plan.deals

    def verdicts(self, margin: float) -> set[Verdict]:
        """Both must agree, or a bot could win by its rival's faults, or by failing when behind."""
        return {verdict(each.interval(), margin) for each in (self.every, self.played)}


def _luck_by_deal(rows: pl.DataFrame, plan: Plan, entrant: str) -> Floats:
    """What the cards added to an entrant's mean score, where the games were slow enough to ask."""
    own = (pl.col(f"luck{side}") * (pl.col(f"side{side}") == entrant) for side in range(plan.sides))
    luck = rows.select(pl.sum_horizontal(own)).to_numpy().reshape(-1, len(plan.seatings))
    return np.asarray(
        np.clip(_LUCK_WEIGHT * luck.mean(axis=1, dtype=float), -_MOST_LUCK, _MOST_LUCK)
    )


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
    evidence, seatings = _Evidence(_MOST_LUCK * folder.plan.takes_luck), len(folder.plan.seatings)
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


def match_page(match: Match) -> Page:
    """The verdict, and the score behind it."""
    (first, second), margin = match.names, match.margin
    verdicts = {
        "a": f"{first} is stronger than {second}.",
        "b": f"{second} is stronger than {first}.",
        "equal": f"{first} and {second} are equal, to within {100 * margin:g}% of the points.",
        "undecided": "Undecided: these games were too few. Raise --games or --margin.",
    }
    if match.forfeits:
        verdicts["undecided"] = "Undecided: forfeits do not show who plays better. Mend the faults."
    lead = [verdicts[match.verdict]]
    if match.score:
        which = ", on the deals with no forfeit" if match.forfeits else ""
        lead.append(
            f"{first} scored {interval(match.score)} in {counted(match.scored_games, 'game')}"
            f"{which}. The 95% interval allows for stopping as soon as the answer was clear."
        )
    if match.forfeits:
        faults = [f"{games:,} by {name} ({cause})" for name, cause, games in match.forfeits]
        lead.append(
            f"Forfeits decided {match.forfeited:,} of {counted(match.games, 'game')}: "
            f"{listed(faults)}."
        )
    chart = Chart("scores", partial(_scores_chart, match, lead[0]), "Each score with its interval.")
    sections = [Section("", [chart])] if match.score else []
    return Page(f"{first} against {second}", lead, sections, match.setup.describe(), "Verdict")


def _scores_chart(match: Match, verdict: str) -> "Figure":
    from seqsim.report.charts.style import dot_chart  # The terminal needs no matplotlib.

    return dot_chart(
        list(match.scores),
        list(match.scores.values()),
        title=verdict.removesuffix("."),
        note=f"{counted(match.scored_games, 'game')}. Lines are 95% intervals that allow for "
        "stopping early; equals would score 50% (dashed).",
        unit="Share of the points won",
        reference=0.5,
    )


def print_match(screen: "Console", match: Match) -> None:
    """The verdict alone, to follow the standings of a resumed match."""
    from seqsim.report.render.terminal import print_page

    print_page(screen, replace(match_page(match), subtitle=""))


class MatchResult(Result):
    """What `play_match` settled."""

    def __init__(self, match: Match, run: Run) -> None:
        self._match, self._run = match, run

    @property
    def verdict(self) -> str:
        """The stronger, as `a` or `b`, or else `equal` or `undecided`."""
        return self._match.verdict

    @property
    def table(self) -> pl.DataFrame:
        """A row for A and one for B: its score, with an interval that allows for stopping early."""
        match = self._match
        rows = [
            (name, other, match.scored_games, *(match.scores.get(name) or [None] * 3))
            for name, other in (match.names, match.names[::-1])
        ]
        return pl.DataFrame(rows, _SCHEMA, orient="row")

    @property
    def run(self) -> Run:
        """The games."""
        return self._run

    @property
    def path(self) -> Path:
        """The folder of the games."""
        return self._run.path

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim match --json` prints."""
        return self._match.summary()

    def _page(self) -> Page:
        return match_page(self._match)

    def _footer(self) -> str:
        return f"The games are in {self.path}"

    def _brief(self) -> str:
        return f"{' against '.join(self._match.names)}: {self.verdict}"


def play_match(
    a: PathLike | Mapping[str, PathLike],
    b: PathLike | Mapping[str, PathLike],
    *,
    games: int | str = 1_000_000,
    margin: float = 0.01,
    seed: int | str | None = None,
    players: int | None = None,
    sides: int | None = None,
    rules: RulesSource = "classic",
    board: BoardSource | None = None,
    settings: Settings | None = None,
    out: PathLike | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    on_error: str = "stop",
    time_limit: float = DEFAULT_TIME_LIMIT,
    start_limit: float | None = None,
    memory_limit: int | str = "2G",
    warnings: int = 1,
    trust: bool | None = None,
    quiet: bool = False,
) -> MatchResult:
    """Plays two entrants until the games say which is stronger, as `seqsim match` does.

    `games` is the most to play, and a score within `margin` of 0.5 counts as equal.
    """
    conditions = Conditions(
        workers, cluster, on_error, time_limit, quiet, start_limit, memory_limit, warnings, trust
    )
    count = parse_count(games)
    check_margin(margin)
    out = out_folder(out)
    check_unused(out)
    first = one_entrant(a, "a")
    second = renamed_apart(one_entrant(b, "b"), first)
    seed = settle_seed(seed, [first, second], conditions.trust, quiet)
    setup = TableOptions(seed, players, sides, rules, board, settings).setup()
    names = parse_team(first).name, parse_team(second).name
    with WorkerPool(conditions) as pool:
        longest = plan_run(pool, setup, [first, second], [], count)
        may_be_slow = bool(longest.outside) and longest.game.has_spectator
        opening = longest.changed(deals=min(FIRST_LOOK, longest.deals), takes_luck=may_be_slow)
        terms = Terms(names=names, margin=float(margin), most_deals=longest.deals)
        with started(
            pool, out, "match", lambda path: terms.save(RunFolder.create(path, opening))
        ) as folder:
            return MatchResult(play_to_verdict(pool, folder, terms), finish_run(pool, folder))
