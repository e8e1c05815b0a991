"""Plays the runs that the study asks for, or opens those that it has already played."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from seqsim.plans.options import TableOptions
from seqsim.report.run.analysis import RunAnalysis, analyse_run
from seqsim.runs.folder import RunFolder
from seqsim.runs.planning import plan_run
from seqsim.stats.intervals import Interval
from seqsim.studies.life_cycle import play
from seqsim.studies.run import open_run
from seqsim.studies.study import findings_of, open_study
from seqsim.studies.tips.findings import TipsFindings
from seqsim.studies.tips.playing import tips_on
from seqsim.workers.pool import WorkerPool

# No strategy was tuned on this seed.
SEED = 0


@dataclass
class Lab:
    """`scale` multiplies every number of games, so that a trial of the whole study can be quick."""

    pool: WorkerPool
    runs: Path
    scale: float = 1.0

    def games(self, planned: int) -> int:
        """How many to play in place of so many."""
        return max(round(planned * self.scale), 2)

    def _path(self, name: str, games: int) -> Path:
        return self.runs / f"{name}-{self.games(games)}"

    def tournament(
        self,
        name: str,
        entrants: Sequence[str],
        games: int,
        against: Sequence[str] = (),
        **table: Any,
    ) -> RunAnalysis:
        """All the figures of the run with this name. `table` has the keys of `TableOptions`."""
        if (path := self._path(name, games)).exists():
            folder = RunFolder.open(path)
        else:
            setup = TableOptions(SEED, **table).setup()
            planned = plan_run(self.pool, setup, entrants, against, self.games(games))
            folder = RunFolder.create(path, planned)
        if folder.store.missing:
            self.pool.progress.say(f"Playing: {name}")
            play(self.pool, folder)
        return analyse_run(folder)

    def moves(self, name: str, games: int) -> pl.DataFrame:
        """Every move of a tournament that has been played."""
        run = self._path(name, games)
        if not (file := run / "moves.parquet").exists():
            open_run(run).moves().write_parquet(file)
        return pl.read_parquet(file)

    def tips(self, games: int) -> TipsFindings:
        """What `seqsim tips` finds."""
        if not (path := self._path("tips", games)).exists():
            self.pool.progress.say("Playing: tips")
            tips_on(self.pool, TableOptions(SEED).setup(), self.games(games), path)
        found = findings_of(open_study(path))
        assert isinstance(found, TipsFindings)
        return found


def pairing_score(analysis: RunAnalysis, entrant: str, opponent: str) -> Interval:
    """What one entrant scored against another."""
    return next(
        Interval(row["score"], row["low"], row["high"])
        for row in analysis.results.pairings.to_dicts()
        if (row["entrant"], row["opponents"]) == (entrant, [opponent])
    )
