"""A run, opened for reading."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from seqsim.arguments import whole_number
from seqsim.errors import InputError
from seqsim.files import PathLike
from seqsim.plans.plan import shown_names
from seqsim.report.page import Chart, Page
from seqsim.report.run.screen import run_screen
from seqsim.runs.folder import RunFolder
from seqsim.runs.reading import counted_store, read_tally, scan_rows, sound_store, with_times
from seqsim.stats.results import Results, summarize
from seqsim.studies.replay import GameIds, GameReader, games_of, run_folder
from seqsim.studies.result import Result
from seqsim.wording import command

if TYPE_CHECKING:
    from seqsim.studies.position import Position
    from seqsim.studies.review.results import Mistakes, Review

STANDINGS_FILE = "standings.csv"


class Run(Result):
    """The games and results of a run folder. Get one from `play_tournament` or `open_run`."""

    def __init__(self, folder: RunFolder | PathLike, trust: bool | None = None) -> None:
        self._reader = GameReader(folder, trust)
        self._folder, self._trust = self._reader.folder, trust
        self._check_store()

    def _check_store(self) -> None:
        sound_store(self._folder)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.path, self._trust)

    @cached_property
    def _results(self) -> Results:
        counted_store(self._folder)
        results = summarize(read_tally(self._folder), self._folder.plan.withdrawn)
        if self._folder.plan.league:
            return results
        forfeiters = set(results.forfeits["entrant"])
        for name in self._folder.plan.withdrawn.keys() - forfeiters if self.finished else ():
            raise InputError(
                f"{self.path} says that {name} was withdrawn, but it forfeited no game. The run's "
                "files have been changed; restore them from a copy."
            )
        return with_times(results, self._folder)

    @property
    def path(self) -> Path:
        """The run's folder."""
        return self._folder.path

    @property
    def finished(self) -> bool:
        """Whether every planned game is stored. If not, results are of the whole deals."""
        return not self._folder.store.missing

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

    def moves(
        self, games: GameIds | None = None, *, workers: int | None = None, quiet: bool = False
    ) -> pl.DataFrame:
        """A row for each event of these games, or of all."""
        from seqsim.studies.moves import read_moves

        return read_moves(self._reader, games, workers, quiet)

    def replay(self, game: int) -> dict[str, Any]:
        """The object that `seqsim replay --json` prints."""
        (replay,) = self._reader.replays(whole_number(game, "game"))
        return replay.transcript

    def games_of(
        self, entrant: str, *, lost: bool = False, forfeited: bool = False
    ) -> pl.DataFrame:
        """A row for each of an entrant's games, or for those that it lost or forfeited."""
        return games_of(self._folder, entrant, lost, forfeited)

    def write_replay(self, game: int, path: PathLike) -> Path:
        """Writes a new HTML file that steps through a game."""
        return self._reader.write_page(whole_number(game, "game"), path)[0]

    def position(self, game: int, turn: int = 0) -> "Position":
        """A game after so many turns, with the real cards."""
        from seqsim.studies.position import position_at

        turn = whole_number(turn, "turn")
        stepper = self._reader.played(game).after(turn)
        if stepper.table.turns != turn:
            last = stepper.table.turns
            raise InputError(f"Game {game} has no turn {turn}. Give one from 0 to {last}, its end.")
        return position_at(stepper)

    def review(self, game: int) -> "Review":
        """Where a game of Sequence was won and lost."""
        from seqsim.studies.review.results import Review, check_reviewable

        check_reviewable(self._folder.plan)
        return Review(self._reader.played(game), reader=self._reader)

    def mistakes(
        self,
        entrant: str | None = None,
        games: GameIds | None = None,
        *,
        top: int = 5,
        winning: float = 0.8,
        quiet: bool = False,
    ) -> "Mistakes":
        """The worst moves, and the games lost from ahead."""
        from seqsim.studies.review.results import find_mistakes

        return find_mistakes(self._reader, entrant, games, top, winning, quiet)

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim tournament --json` prints."""
        plan = self._folder.plan
        return {
            "run": str(self.path),
            "seed": plan.seed,
            **self._results.to_json(),
            "forfeits": self._results.forfeits.to_dicts(),
            "withdrawn": plan.withdrawal_reasons,
            "reused": plan.reused,
            **({"not_repeating": list(plan.not_repeating)} if plan.not_repeating else {}),
        }

    def write_report(self, *, replay: str = "bundled") -> Path:
        """Writes the report into the folder, as `seqsim report` does, and returns its HTML file.

        It holds a few games to step through. `replay="all"` puts them in even where an old run's
        code has to be run for that, and `replay="none"` leaves them out.
        """
        from seqsim.studies.report import write_run_report

        return write_run_report(self.path, replay, self._trust).page

    def _page(self) -> Page:
        return results_page(self)

    def _footer(self) -> str:
        more = f"For the whole story: {command('report', self.path)}"
        return f"Rows, standings and charts are in {self.path}\n{more}"

    def _charts(self) -> Sequence[Chart]:
        from seqsim.studies.report import report_page

        return report_page(self._reader, "none")[0].charts

    def _brief(self) -> str:
        games = self._folder.store.games
        return f"{self.path}: {games:,} games{'' if self.finished else ', unfinished'}"


def open_run(path: PathLike, *, trust: bool | None = None) -> Run:
    """Opens a run or a league. `trust` is for an old run, whose games can only be played again."""
    from seqsim.studies.league.results import League

    folder = run_folder(path)
    return (League if folder.plan.league else Run)(folder, trust)


def run_results(run: Run) -> Results:
    """All the figures of a run, for seqsim's own use: they are no part of the public API."""
    return run._results


def screen_page(run: Run) -> Page:
    """What the terminal shows of a run or a league."""
    return run._screen()


def results_page(run: Run) -> Page:
    """What the terminal shows of a run."""
    plan = run._folder.plan
    results = run._results.renamed(shown_names(plan))
    return run_screen(results, plan)
