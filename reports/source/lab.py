"""Plays what the chapters ask for, in a scratch folder that is thrown away."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

from seqsim.api.life_cycle import play
from seqsim.api.studies import findings_of, sweep_on, tips_on
from seqsim.report.page import Section
from seqsim.report.run.analysis import RunAnalysis, analyse_run
from seqsim.runs.folder import RunFolder
from seqsim.runs.options import TableOptions
from seqsim.stats.intervals import Interval
from seqsim.studies.sweep.findings import SweepFindings
from seqsim.studies.tips.findings import TipsFindings
from seqsim.tournament.planning import plan_run
from seqsim.workers.pool import WorkerPool

# No strategy was tuned on this seed.
SEED = 0


class Chapter(NamedTuple):
    """A part of the study: what it found, and the evidence."""

    findings: list[str]
    sections: list[Section]


@dataclass
class Lab:
    """`scale` multiplies every number of games, so that a trial of the whole study can be quick."""

    pool: WorkerPool
    scratch: Path
    scale: float = 1.0

    def games(self, planned: int) -> int:
        """How many to play in place of so many."""
        return max(round(planned * self.scale), 2)

    def _new_folder(self) -> Path:
        return next(path for number in count() if not (path := self.scratch / str(number)).exists())

    def tournament(
        self,
        entrants: Sequence[str],
        games: int,
        against: Sequence[str] = (),
        players: int = 2,
        settings: Mapping[str, object] | None = None,
        sides: int | None = None,
    ) -> RunAnalysis:
        """All the figures of one run."""
        setup = TableOptions(SEED, players, sides, settings=settings).setup()
        planned = plan_run(self.pool, setup, entrants, against, self.games(games))
        folder = RunFolder.create(self._new_folder(), planned)
        play(self.pool, folder)
        return analyse_run(folder.plan, folder.inventory)

    def sweep(self, vary: str, entrants: Sequence[str], games: int) -> SweepFindings:
        """What `seqsim sweep` finds."""
        table, out = TableOptions(SEED), self._new_folder()
        found = findings_of(
            sweep_on(self.pool, table, [vary], entrants, (), self.games(games), out)
        )
        assert isinstance(found, SweepFindings)
        return found

    def tips(self, games: int) -> TipsFindings:
        """What `seqsim tips` finds."""
        setup = TableOptions(SEED).setup()
        found = findings_of(tips_on(self.pool, setup, self.games(games), self._new_folder()))
        assert isinstance(found, TipsFindings)
        return found


def pairing_score(analysis: RunAnalysis, entrant: str, opponent: str) -> Interval:
    """What one entrant scored against another."""
    return next(
        Interval(row["score"], row["low"], row["high"])
        for row in analysis.results.pairings.to_dicts()
        if (row["entrant"], row["opponents"]) == (entrant, [opponent])
    )
