"""Searches a strategy's parameters."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from seqsim.api.arguments import entrant_list, one_entrant, searched_list
from seqsim.api.result import Result
from seqsim.api.seeds import settle_seed
from seqsim.files import PathLike
from seqsim.games.rulebook import BoardSource, RulesSource, Settings
from seqsim.plugins.entrant_text import Entrants
from seqsim.report.page import Page
from seqsim.runs.options import DEFAULT_TIME_LIMIT, Conditions, TableOptions, parse_count
from seqsim.studies.tune.page import tune_page
from seqsim.studies.tune.tuner import Tuned, Tuner
from seqsim.workers.pool import WorkerPool


class TuneResult(Result):
    """What `tune_strategy` found."""

    def __init__(self, tuned: Tuned) -> None:
        self._tuned = tuned

    @property
    def entrant(self) -> str:
        """The strategy with its best values, ready to enter."""
        return self._tuned.entrant

    @property
    def table(self) -> pl.DataFrame:
        """A row for each parameter that was searched, with its value before and after."""
        values = self._tuned.values
        rows = [(it.name, float(it.start), float(values[it.name])) for it in self._tuned.searched]
        return pl.DataFrame(rows, ["parameter", "before", "after"], orient="row")

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim tune --json` prints."""
        return self._tuned.summary()

    def _page(self) -> Page:
        return tune_page(self._tuned)

    def _brief(self) -> str:
        return self.entrant


def tune_strategy(
    entrant: PathLike,
    *,
    against: Entrants | Mapping[str, PathLike] = (),
    params: str | Sequence[str] | Mapping[str, tuple[float, float] | None] = (),
    games: int | str = 500_000,
    seed: int | str | None = None,
    players: int | None = None,
    sides: int | None = None,
    rules: RulesSource = "classic",
    board: BoardSource | None = None,
    settings: Settings | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    on_error: str = "stop",
    time_limit: float = DEFAULT_TIME_LIMIT,
    start_limit: float | None = None,
    memory_limit: int | str = "2G",
    warnings: int = 1,
    trust: bool | None = None,
    quiet: bool = False,
) -> TuneResult:
    """Searches a strategy's parameters, as `seqsim tune` does.

    It plays `against` greedy, and searches every number, unless those arguments say otherwise.
    """
    conditions = Conditions(
        workers, cluster, on_error, time_limit, quiet, start_limit, memory_limit, warnings, trust
    )
    count = parse_count(games)
    typed, opponents = one_entrant(entrant, "entrant"), entrant_list(against, "against")
    seed = settle_seed(seed, [typed, *opponents], conditions.trust, quiet)
    setup = TableOptions(seed, players, sides, rules, board, settings).setup()
    searched = searched_list(params)
    with WorkerPool(conditions) as pool:
        return TuneResult(Tuner(pool, setup, typed, opponents or ["greedy"], searched).tune(count))
