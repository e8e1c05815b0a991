"""Looks at a run's games move by move, and lists an entrant's."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import AbstractContextManager, closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import polars as pl
from rich.console import RenderableType

from seqsim.arguments import switch, whole_number
from seqsim.errors import InputError
from seqsim.files import PathLike, new_file, user_path, write_new_file
from seqsim.games.spec import Transcript
from seqsim.plans.options import Conditions
from seqsim.plans.plan import Plan, entrant_named, shown_names
from seqsim.plans.seatings import parse_game_ids
from seqsim.progress import Progress
from seqsim.report.page import Block, Note, Page, Section, TextTable
from seqsim.runs.folder import RunFolder
from seqsim.runs.playing_again import moves_by_playing
from seqsim.runs.reading import scan_rows, sound_store
from seqsim.studies.folder import STUDY_FILE, StudyFolder
from seqsim.wording import counted, listed

if TYPE_CHECKING:
    from seqsim.report.viewer import Commentary
    from seqsim.runs.looking import Looker, PlayAgain, StoredGame


# An id, a range of them such as "0-999", or several of either.
GameIds = int | str | Iterable[int | str]

RESULTS = ("won", "lost", "drawn", "forfeited")
_MOST_LISTED = 100


class Replay(NamedTuple):
    """One game, move by move."""

    plan: Plan
    transcript: Transcript

    def pictures(self, every_move: bool) -> Iterator[RenderableType]:
        """Its moves, and the table at the end or after every move."""
        return self.plan.game.draw(self.plan.rules, self.transcript, every_move)


class GameReader:
    """The games of one run. `trust` and `time_limit` matter only where no moves were stored.

    The environment cannot give trust here: whoever only looks at a run expects no code to be run.
    """

    def __init__(
        self, run: RunFolder | PathLike, trust: bool | None = None, time_limit: float | None = None
    ) -> None:
        self.folder = run_folder(run)
        limit = self.folder.plan.time_limit if time_limit is None else time_limit
        self._conditions = Conditions(time_limit=limit, trusts=False if trust is None else trust)

    @cached_property
    def looker(self) -> "Looker":
        """What reads them. It needs the compiler, which results do not."""
        from seqsim.runs.looking import Looker

        return Looker(self.folder)

    def playing_again(self) -> AbstractContextManager["PlayAgain"]:
        """The way to the games whose moves were never stored."""
        return moves_by_playing(self.folder, self._conditions)

    def games(
        self, ids: Iterable[range], quiet: bool = False
    ) -> Generator["StoredGame", None, None]:
        """Games one by one."""
        with self.playing_again() as play_again, Progress(quiet).explaining_compiles():
            yield from self.looker.games(ids, play_again)

    def played(self, game: int) -> "StoredGame":
        """One game, unless it was never played."""
        (stored,) = self.games(game_ranges(whole_number(game, "game"), self.folder))
        if not stored.recorded:
            raise InputError(f"Game {game} was not played, since an entrant had been withdrawn.")
        return stored

    def replays(self, games: GameIds) -> Generator[Replay, None, None]:
        """Transcripts one by one."""
        with closing(self.games(game_ranges(games, self.folder))) as stored:
            for game in stored:
                yield Replay(self.folder.plan, game.transcript(self.looker.stepper))

    def write_page(
        self, game: GameIds, path: PathLike, commentary: "Commentary | None" = None
    ) -> tuple[Path, Transcript]:
        """Writes one game into a new HTML file."""
        from seqsim.report.viewer import game_html  # No run should wait for its imports.

        if (count := sum(map(len, game_ranges(game, self.folder)))) != 1:
            raise InputError(f"--html writes one game, and not {count:,}. Give one game's id.")
        path = new_file(path, "--html", self.folder)
        (stored,) = self.games(game_ranges(game, self.folder))
        page = game_html(stored, commentary)
        return write_new_file(path, "--html", page.encode()), stored.transcript()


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


def games_of(folder: RunFolder, entrant: str, lost: bool, forfeited: bool) -> pl.DataFrame:
    """A row for each stored game of an entrant, from its side: the first, if it has several."""
    plan, name = folder.plan, entrant_named(folder.plan, entrant)
    sides = [pl.col(f"side{side}").cast(pl.String) for side in range(plan.sides)]
    is_its = [side == name for side in sides]
    games = find_games(folder, name, "forfeited" if switch(forfeited, "forfeited") else None)
    listed = games.select(
        "game",
        side=pl.concat_list(is_its).list.arg_max().cast(pl.Int8),
        opponents=pl.concat_list(sides).list.set_difference(pl.lit([name])),
        score=pl.sum_horizontal(it * pl.col(f"score{n}") for n, it in enumerate(is_its)),
        **{column: pl.col(column) for column in ("end", "turns", "cause")},
    )
    return (
        listed.filter(pl.col("score") == 0 if switch(lost, "lost") else True).sort("game").collect()
    )


def find_games(folder: RunFolder, entrant: str | None, result: str | None) -> pl.LazyFrame:
    """The rows of the games in which an entrant, or anyone, had one of the RESULTS, or any."""
    plan, sides = folder.plan, range(folder.plan.sides)
    if result not in (None, *RESULTS):
        raise InputError(f"A result is {listed(RESULTS, 'or')}, and not '{result}'.")
    name = entrant and entrant_named(plan, entrant)

    def fits(side: int) -> pl.Expr:
        score, has_forfeited = pl.col(f"score{side}"), pl.col("forfeiter") == side
        tests = (
            score == 1,
            score == 0,
            pl.col("winner").is_null() & (pl.col("end") != "forfeit"),
            has_forfeited,
        )
        is_its = pl.col(f"side{side}") == name if name else pl.lit(True)
        return is_its & (tests[RESULTS.index(result)] if result else True)

    stopped = [it.rows.lazy() for it in [sound_store(folder).stopped()] if it]
    return pl.concat([scan_rows(folder), *stopped]).filter(pl.any_horizontal(map(fits, sides)))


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
    return sound_store(folder).ids() if games is None else game_ranges(games, folder)


def game_list_page(plan: Plan, who_did: str, games: pl.DataFrame) -> Page:
    """`who_did` is such as "ada lost", and `games` are rows of `Run.games_of`."""
    names, rows = shown_names(plan), []
    for game in games.head(_MOST_LISTED).iter_rows(named=True):
        result = {0: "lost", 1: "won"}.get(game["score"], "shared")
        result += f" by forfeit ({game['cause']})" if game["cause"] else ""
        against = (
            listed(names[name] for name in game["opponents"]) if game["opponents"] else "itself"
        )
        rows.append((str(game["game"]), against, result, f"{game['turns']:,}"))
    blocks: list[Block] = [TextTable(("Game", "Against", "Result", "Turns"), rows, left=[1, 2])]
    if len(games) > _MOST_LISTED:
        blocks.append(Note(f"These are the first {_MOST_LISTED}. --json gives them all."))
    lead = f"{who_did} {counted(len(games), 'game')}."
    return Page("Games", [lead], [Section("Its games", blocks if rows else [])], lead_title="")
