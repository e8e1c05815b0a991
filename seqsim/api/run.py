"""A run, opened for reading."""

from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from seqsim.api.replay import (
    GameIds,
    one_game,
    replay_games,
    replay_pool,
    run_folder,
    write_game_page,
)
from seqsim.api.result import Result
from seqsim.errors import InputError
from seqsim.files import PathLike
from seqsim.report.names import shown_names, shown_withdrawals
from seqsim.report.page import Chart, Page
from seqsim.report.run.screen import run_screen
from seqsim.runs.folder import RunFolder
from seqsim.runs.options import whole_number
from seqsim.shell import command
from seqsim.stats.results import Results, summarize
from seqsim.tournament.reading import read_tally, scan_rows, sound_inventory
from seqsim.tournament.replaying import stored_moves

if TYPE_CHECKING:
    from seqsim.api.position import Position
    from seqsim.api.review import Mistakes, Review
    from seqsim.tournament.stored_game import StoredGame


class Run(Result):
    """The games and results of a run folder. Get one from `play_tournament` or `open_run`."""

    def __init__(self, folder: RunFolder | PathLike) -> None:
        self._folder = run_folder(folder)
        self._inventory = sound_inventory(self._folder)
        self._moves_of: dict[int, list[int]] = {}

    @cached_property
    def _results(self) -> Results:
        return summarize(read_tally(self._folder), self._folder.plan.withdrawn)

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

    def moves(
        self, games: GameIds | None = None, *, workers: int | None = None, quiet: bool = False
    ) -> pl.DataFrame:
        """A row for each event of these games, or of all. This runs the entrants' code."""
        from seqsim.api.moves import read_moves

        return read_moves(self._folder, games, workers, quiet)

    def replay(self, game: int) -> dict[str, Any]:
        """The object that `seqsim replay --json` prints. This runs the entrants' code."""
        with closing(replay_games(self._folder, one_game(game, self._folder), echo=False)) as games:
            return next(games).transcript

    def write_replay(self, game: int, path: PathLike) -> Path:
        """Writes a new HTML file that steps through a game. This runs the entrants' code."""
        return write_game_page(self._folder, one_game(game, self._folder), path)[0]

    def position(self, game: int, turn: int = 0) -> "Position":
        """A game after so many turns, with the real cards. This runs the entrants' code."""
        from seqsim.api.position import position_at

        turn = whole_number(turn, "turn")
        stepper = stored_game(self, game).after(turn)
        if stepper.table.turns != turn:
            last = stepper.table.turns
            raise InputError(f"Game {game} has no turn {turn}. Give one from 0 to {last}, its end.")
        return position_at(stepper)

    def review(self, game: int) -> "Review":
        """Where a game of Sequence was won and lost. This runs the entrants' code."""
        from seqsim.api.review import Review, check_reviewable

        check_reviewable(self._folder.plan)
        return Review(stored_game(self, game), folder=self._folder)

    def mistakes(
        self,
        entrant: str | None = None,
        games: GameIds | None = None,
        *,
        top: int = 5,
        winning: float = 0.8,
        quiet: bool = False,
    ) -> "Mistakes":
        """The worst moves, and the games lost from ahead. This runs the entrants' code."""
        from seqsim.api.review import find_mistakes

        return find_mistakes(self._folder, entrant, games, top, winning, quiet)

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
        }

    def write_report(self, *, replay: str = "bundled") -> Path:
        """Writes the report into the folder, as `seqsim report` does, and returns its HTML file.

        A few games get pages of their own if only bundled strategies played. `replay="all"` makes
        them for any run, and so runs the entrants' code; `replay="none"` makes none.
        """
        from seqsim.api.report import write_run_report

        return write_run_report(self.path, replay).page

    def _page(self) -> Page:
        return results_page(self)

    def _footer(self) -> str:
        more = f"For the whole story: {command('report', self.path)}"
        return f"Rows, standings and charts are in {self.path}\n{more}"

    def _charts(self) -> Sequence[Chart]:
        from seqsim.report.run.analysis import analyse_run
        from seqsim.report.run.page import run_page

        return run_page(analyse_run(self._folder.plan, self._inventory)).charts

    def _brief(self) -> str:
        games = self._inventory.deals * len(self._folder.plan.seatings)
        return f"{self.path}: {games:,} games{'' if self.finished else ', unfinished'}"


def open_run(path: PathLike) -> Run:
    """Opens a run folder. None of the entrants' code is run."""
    return Run(path)


def run_results(run: Run) -> Results:
    """All the figures of a run, for seqsim's own use: they are no part of the public API."""
    return run._results


def stored_game(run: Run, game: int) -> "StoredGame":
    """A game to step through, for seqsim's own use. A worker plays it again, once."""
    from seqsim.tournament.stored_game import StoredGame

    folder, known = run._folder, run._moves_of
    if (game := one_game(game, folder)) not in known:
        with replay_pool(folder) as pool:
            known[game] = stored_moves(pool, folder, game)
    return StoredGame(folder.plan, game, known[game])


def results_page(run: Run) -> Page:
    """What the terminal shows of a run."""
    plan = run._folder.plan
    results = run._results.renamed(shown_names(plan))
    return run_screen(results, shown_withdrawals(plan), plan.setup.describe())
