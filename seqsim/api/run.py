"""A run, opened for reading."""

from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from seqsim.files import PathLike
from seqsim.runs.folder import RunFolder
from seqsim.runs.plan import Plan
from seqsim.stats.results import Results, summarize
from seqsim.tournament.reading import read_tally, scan_rows, sound_inventory


class Run:
    """The games and results of a run folder. Get one from `play_tournament` or `open_run`."""

    def __init__(self, folder: RunFolder) -> None:
        self._folder = folder
        self._inventory = sound_inventory(folder)

    @cached_property
    def _results(self) -> Results:
        return summarize(read_tally(self._folder))

    @property
    def path(self) -> Path:
        """The run's folder."""
        return self._folder.path

    @property
    def finished(self) -> bool:
        """Whether every planned game is stored. If not, results are of those that are."""
        return not self._inventory.missing

    @property
    def standings(self) -> pl.DataFrame:
        """A row for each entrant, best first: its score and Elo with their 95% intervals."""
        return self._results.standings

    @property
    def pairings(self) -> pl.DataFrame:
        """A row for each entrant of each pairing: its score there, with its 95% interval."""
        return self._results.pairings

    @property
    def turn_order(self) -> pl.DataFrame:
        """A row for each side, in the order of play: its score, with its 95% interval."""
        return self._results.turn_order

    @property
    def lengths(self) -> pl.DataFrame:
        """How many games took each number of turns."""
        return self._results.lengths

    @property
    def games(self) -> pl.DataFrame:
        """A row for each game. For a run that is too large for memory, use `scan`."""
        return self.scan().collect()

    def scan(self) -> pl.LazyFrame:
        """The rows of `games`, read only as far as a query needs them."""
        return scan_rows(self._folder)

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim tournament --json` prints."""
        plan = self._folder.plan
        return {
            "run": str(self.path),
            "seed": plan.seed,
            **self._results.to_json(),
            "forfeits": self._results.forfeits.to_dicts(),
            "withdrawn": plan.withdrawal_reasons,
        }

    def write_report(self) -> Path:
        """Writes the report into the folder, as `seqsim report` does, and returns its HTML file."""
        # Imported only now, since most uses of a run need no matplotlib.
        from seqsim.api.reporting import write_report

        return write_report(self.path).page

    def __repr__(self) -> str:
        games = self._inventory.deals * len(self._folder.plan.seatings)
        return f"<Run {self.path}: {games:,} games{'' if self.finished else ', unfinished'}>"


def open_run(path: PathLike) -> Run:
    """Opens a run folder. None of the entrants' code is run."""
    return Run(RunFolder.open(Path(path)))


def run_results(run: Run) -> Results:
    """All the figures of a run, for seqsim's own use: they are no part of the public API."""
    return run._results


def run_plan(run: Run) -> Plan:
    """What a run is to play, for seqsim's own use."""
    return run._folder.plan
