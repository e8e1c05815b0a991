"""Tests that entrants load, play legally and repeat."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from seqsim.api.arguments import entrant_list
from seqsim.api.result import Result
from seqsim.api.seeds import settle_seed
from seqsim.errors import InputError
from seqsim.files import PathLike
from seqsim.games.rulebook import BoardSource, RulesSource, Settings
from seqsim.plugins.entrant_text import Entrants
from seqsim.plugins.finding import find_source
from seqsim.plugins.teams import parse_single
from seqsim.report.page import Page
from seqsim.runs.options import (
    DEFAULT_TIME_LIMIT,
    Conditions,
    TableOptions,
    parse_count,
)
from seqsim.studies.check.checkup import Checkup, check_entrant, own_edition
from seqsim.studies.check.page import check_page, outcome, passes
from seqsim.workers.pool import WorkerPool

_SCHEMA: dict[str, Any] = {
    "entrant": pl.String,
    **dict.fromkeys(("passed", "loads", "legal", "repeats"), pl.Boolean),
    "games_per_second": pl.Float64,
    "games": pl.Int64,
    **dict.fromkeys(("score", "low", "high"), pl.Float64),
    **dict.fromkeys(("problems", "notes"), pl.List(pl.String)),
}


class CheckResult(Result):
    """What `check_strategies` found."""

    def __init__(self, checkups: Sequence[Checkup], seed: int) -> None:
        self._checkups, self._seed = checkups, seed

    @property
    def passed(self) -> bool:
        """Whether every entrant did."""
        return all(checkup.passed for checkup in self._checkups)

    @property
    def table(self) -> pl.DataFrame:
        """A row for each entrant. A test that it did not get as far as is null."""
        return pl.DataFrame(self.summary()["entrants"], schema_overrides=_SCHEMA)

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim strategies check --json` prints."""
        return {"seed": self._seed, "entrants": [each.summary() for each in self._checkups]}

    def _page(self) -> Page:
        return check_page(self._checkups, self._seed)

    def _brief(self) -> str:
        return passes(self._checkups)


def check_strategies(
    entrants: Entrants | Mapping[str, PathLike],
    *,
    games: int | str | None = None,
    seed: int | str | None = None,
    players: int | None = None,
    rules: RulesSource | None = None,
    board: BoardSource | None = None,
    settings: Settings | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    start_limit: float | None = None,
    memory_limit: int | str = "2G",
    trust: bool | None = None,
    quiet: bool = False,
) -> CheckResult:
    """Tests each entrant, as `seqsim strategies check` does. One that fails raises nothing.

    Without `rules` each plays its own game, and without `games` as many as take two seconds.
    """
    conditions = Conditions(1, None, "stop", time_limit, quiet, start_limit, memory_limit, 1, trust)
    count = None if games is None else parse_count(games)
    if not (field := entrant_list(entrants, "entrants")):
        raise InputError("entrants is empty. Give a strategy's name or a plug-in's path.")
    seed = settle_seed(seed, field, conditions.trust, quiet)
    table, checkups = TableOptions(seed, players, board=board, settings=settings), []
    with WorkerPool(conditions) as pool:
        tables = [
            replace(table, rules=own_edition(pool, typed) if rules is None else rules)
            for typed in field
        ]
        # An entrant that is not there at all is bad input, and no failed test.
        for typed, its_table in zip(field, tables, strict=True):
            find_source(parse_single(typed), its_table.load_rules().game)
        for typed, its_table in zip(field, tables, strict=True):
            checkups.append(check_entrant(pool, its_table, typed, count))
            if len(field) > 1:
                pool.progress.say(f"{len(checkups)} of {len(field)}, {outcome(checkups[-1])}")
    return CheckResult(checkups, seed)
