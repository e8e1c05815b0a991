"""Plays a run's games again."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import polars as pl
from rich.console import RenderableType

from seqsim.api.new_file import new_file, write_new_file
from seqsim.errors import InputError
from seqsim.files import PathLike
from seqsim.games.spec import Transcript
from seqsim.paths import user_path
from seqsim.runs.folder import RunFolder
from seqsim.runs.numbering import parse_game_ids
from seqsim.runs.options import Conditions, whole_number
from seqsim.runs.plan import Plan
from seqsim.studies.folder import STUDY_FILE, StudyFolder
from seqsim.tournament.reading import sound_inventory
from seqsim.tournament.replaying import replay
from seqsim.workers.pool import WorkerPool

if TYPE_CHECKING:
    from seqsim.report.viewer.commentary import Commentary

# An id, a range of them such as "0-999", or several of either.
GameIds = int | str | Iterable[int | str]


class Replay(NamedTuple):
    """One game, move by move."""

    plan: Plan
    transcript: Transcript

    def pictures(self, every_move: bool) -> Iterator[RenderableType]:
        """Its moves, and the table at the end or after every move."""
        return self.plan.game.draw(self.plan.rules, self.transcript, every_move)


def replay_games(
    run: RunFolder | PathLike, games: GameIds, time_limit: float | None = None, echo: bool = True
) -> Generator[Replay, None, None]:
    """Games one by one. Close it to end its worker early.

    With `echo`, what strategies print also goes to standard error, as they print it.
    """
    folder = run_folder(run)
    ids = game_ranges(games, folder)
    with replay_pool(folder, 1, time_limit) as pool:
        pool.log.on_printed = pool.progress.say if echo else None
        for transcript in replay(pool, folder, ids):
            yield Replay(folder.plan, transcript)


def write_game_page(
    run: RunFolder | PathLike,
    game: GameIds,
    path: PathLike,
    time_limit: float | None = None,
    commentary: "Commentary | None" = None,
) -> tuple[Path, Transcript]:
    """Writes one game into a new HTML file."""
    from seqsim.report.viewer.page import game_html  # No run should wait for its imports.

    folder = run_folder(run)
    if (count := sum(map(len, game_ranges(game, folder)))) != 1:
        raise InputError(f"--html writes one game, and not {count:,}. Give one game's id.")
    path = new_file(path, "--html", folder)
    with closing(replay_games(folder, game, time_limit, echo=False)) as replays:
        plan, transcript = next(replays)
    page = game_html(plan, transcript, commentary)
    return write_new_file(path, "--html", page.encode()), transcript


def run_folder(run: RunFolder | PathLike) -> RunFolder:
    """Opens a run's folder, unless it is open. A study's is refused, with the way to its runs."""
    if isinstance(run, RunFolder):
        return run
    path = user_path(run, "path")
    if (path / STUDY_FILE).is_file():
        first = path / StudyFolder.open(path).plan.comparisons[0].run
        raise InputError(
            f"{path} is a study, not a run. Give one of its runs, such as {first}, or in Python "
            "use open_study."
        )
    return RunFolder.open(path)


def replay_pool(
    folder: RunFolder, workers: int | None = 1, time_limit: float | None = None, quiet: bool = False
) -> WorkerPool:
    """Workers to play a run's games again, by default under its own time limit."""
    limit = folder.plan.time_limit if time_limit is None else time_limit
    return WorkerPool(Conditions(workers=workers, time_limit=limit, quiet=quiet))


def game_ranges(games: GameIds, folder: RunFolder) -> list[range]:
    """Ids as Python or the command line gives them, checked against the size of the run."""
    if isinstance(games, pl.DataFrame | pl.LazyFrame):
        raise InputError('Games are given by their ids. From a frame, give its column "game".')
    if isinstance(games, range) and games.step == 1 and games and games.start >= 0:
        games = f"{games.start}-{games[-1]}"
    several = games if isinstance(games, Iterable) and not isinstance(games, str) else [games]
    typed = [it if isinstance(it, str) else whole_number(it, "A game's id") for it in several]
    return parse_game_ids(typed, folder.plan.games)


def wanted_games(folder: RunFolder, games: GameIds | None) -> list[range]:
    """Those ids, or with None every game that is stored."""
    if games is None:
        return list(map(folder.plan.numbering.games, sound_inventory(folder).files))
    return game_ranges(games, folder)


def one_game(game: int, folder: RunFolder) -> int:
    """An id, checked likewise."""
    return game_ranges(whole_number(game, "game"), folder)[0].start
