"""Plays two entrants until the games say which is stronger."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from seqsim.api.arguments import one_entrant
from seqsim.api.life_cycle import started
from seqsim.api.result import Result
from seqsim.api.run import Run
from seqsim.api.seeds import settle_seed
from seqsim.api.tournaments import finish_run
from seqsim.files import PathLike
from seqsim.games.rulebook import BoardSource, RulesSource, Settings
from seqsim.paths import out_folder
from seqsim.plugins.teams import parse_team, renamed_apart
from seqsim.report.page import Page
from seqsim.runs.folder import RunFolder, check_unused
from seqsim.runs.options import DEFAULT_TIME_LIMIT, Conditions, TableOptions, parse_count
from seqsim.studies.match.playing import FIRST_LOOK, Match, check_margin, play_to_verdict
from seqsim.studies.match.terms import Terms
from seqsim.studies.match.text import match_page
from seqsim.tournament.planning import plan_run
from seqsim.workers.pool import WorkerPool

_SCHEMA = {
    "entrant": pl.String,
    "opponent": pl.String,
    "games": pl.Int64,
    **dict.fromkeys(("score", "low", "high"), pl.Float64),
}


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
        opening = longest.changed(deals=min(FIRST_LOOK, longest.plan.deals))
        terms = Terms(names=names, margin=float(margin), most_deals=longest.plan.deals)
        with started(
            pool, out, "match", lambda path: terms.save(RunFolder.create(path, opening))
        ) as folder:
            return MatchResult(play_to_verdict(pool, folder, terms), finish_run(pool, folder))
