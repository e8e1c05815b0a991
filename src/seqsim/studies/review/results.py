"""Reviews games of Sequence with the model of the chance of winning."""

from dataclasses import replace
from pathlib import Path
from shutil import get_terminal_size
from typing import Any

import polars as pl

from seqsim.arguments import whole_number, wrong_type
from seqsim.errors import InputError
from seqsim.files import PathLike
from seqsim.games.sequence.rules import SequenceRules
from seqsim.plans.plan import Plan, entrant_named, shown_names
from seqsim.progress import Progress
from seqsim.report.page import Page, Paragraph, Section
from seqsim.runs.folder import RunFolder
from seqsim.runs.looking import StoredGame
from seqsim.studies.replay import GameIds, GameReader, games_of, wanted_games
from seqsim.studies.result import TEXT_WIDTH, Result
from seqsim.studies.review.game import review_game
from seqsim.studies.review.mistakes import Findings, MistakeFinder
from seqsim.studies.review.page import game_page, mistakes_page
from seqsim.studies.review.story import Story
from seqsim.wording import command, counted

MAX_TOP = 10_000

# Without these, a column of nulls or a frame with no rows would have other types.
_PLAY = {"card": pl.String(), "cell": pl.List(pl.Int64), "reason": pl.String()}
_JUDGEMENT = {
    **dict.fromkeys(("turn", "seat", "side"), pl.Int64()),
    **_PLAY,
    "win_chance": pl.Float64(),
    "best": pl.Struct(_PLAY),
    "loss": pl.Float64(),
    "grade": pl.String(),
    "missed_win": pl.Boolean(),
}
_LUCK = dict.fromkeys(("luck", "exchange_luck", "hand_luck"), pl.Float64())
_WHOSE = {"game": pl.Int64(), "entrant": pl.String()}
_RECORD = {
    "entrant": pl.String(),
    **dict.fromkeys(("games", "moves"), pl.Int64()),
    **dict.fromkeys(("loss", "low", "high"), pl.Float64()),
    **dict.fromkeys(("inaccuracies", "mistakes", "blunders", "lost_games"), pl.Int64()),
}
_PEAK = {"side": pl.Int64(), "turn": pl.Int64(), "win_chance": pl.Float64(), "loss": pl.Float64()}


class Review(Result):
    """Where one game was won and lost. Get one from `Run.review`."""

    def __init__(
        self,
        stored: StoredGame,
        side: int | None = None,
        reader: GameReader | None = None,
    ) -> None:
        with Progress().explaining_compiles():
            self._review = review_game(stored)
        self._story, self._reader = Story(self._review, side), reader

    @property
    def moves(self) -> pl.DataFrame:
        """A row for each turn: the mover's chance, the best move, the loss and the luck."""
        return pl.DataFrame([turn.summary() for turn in self._review.turns], _JUDGEMENT | _LUCK)

    @property
    def sides(self) -> pl.DataFrame:
        """A row for each side: its chance at the start, and what the cards and the play added."""
        return pl.DataFrame([side._asdict() for side in self._review.sides])

    @property
    def course(self) -> pl.DataFrame:
        """A row for each turn and side: its chance to a spectator who sees every hand."""
        return pl.DataFrame(self._review.course_rows())

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim review --json` prints."""
        return self._review.summary()

    def write_html(self, path: PathLike) -> Path:
        """Writes a new HTML file that steps through the game."""
        if self._reader is None:
            raise InputError("Only a saved game can be written as a page. Play it with --out.")
        return self._reader.write_page(self._review.game, path, self._story.commentary())[0]

    def _page(self) -> Page:
        return game_page(self._review, self._story, TEXT_WIDTH)

    def _screen(self) -> Page:
        page = game_page(self._review, self._story, min(get_terminal_size().columns, TEXT_WIDTH))
        answer = Section("", list(map(Paragraph, page.lead)))
        return replace(page, lead=[], sections=[answer, *page.sections])

    def _brief(self) -> str:
        return f"of game {self._review.game}: {counted(len(self._review.turns), 'turn')}"


class Mistakes(Result):
    """What went wrong over many games. Get one from `Run.mistakes`."""

    def __init__(self, found: Findings, folder: RunFolder, top: int) -> None:
        self._found, self._path, self._top = found, folder.path, top
        self._shown = shown_names(folder.plan)

    @property
    def diagnosis(self) -> pl.DataFrame:
        """For each entrant, the chance that it gave up a game by kind of move and by stage."""
        return pl.DataFrame(self._found.diagnosis_rows())

    @property
    def entrants(self) -> pl.DataFrame:
        """A row for each entrant: the chance that it gave up a move, with its 95% interval."""
        return pl.DataFrame(self._found.entrant_rows(), _RECORD)

    @property
    def worst_moves(self) -> pl.DataFrame:
        """The moves that gave up most, worst first."""
        return pl.DataFrame([it.summary() for it in self._found.worst_moves], _WHOSE | _JUDGEMENT)

    @property
    def lost_games(self) -> pl.DataFrame:
        """Every game that was lost from a winning position, the surest first."""
        return pl.DataFrame(self._found.lost_games, _WHOSE | _PEAK, orient="row")

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim mistakes --json` prints."""
        return self._found.summary()

    def _page(self) -> Page:
        return mistakes_page(self._found, self._top, self._shown)

    def _footer(self) -> str:
        worst = self._found.worst_moves
        return (
            f"To see a game: {command('review', self._path, str(worst[0].game))}" if worst else ""
        )

    def _brief(self) -> str:
        return f"in {self._path}: {counted(len(self._found.lost_games), 'game')} lost from ahead"


def check_reviewable(plan: Plan) -> None:
    """Refuses a run of another game."""
    if not isinstance(plan.rules, SequenceRules):
        raise InputError(
            f"Only Sequence can be reviewed, and this run is of {plan.game.title}. "
            "To see a game's moves, use seqsim replay."
        )


def find_mistakes(
    reader: GameReader,
    entrant: str | None,
    games: GameIds | None,
    top: int,
    winning: float,
    quiet: bool,
) -> Mistakes:
    """Judges every move of one entrant, or of all, in some games or all."""
    folder, plan = reader.folder, reader.folder.plan
    check_reviewable(plan)
    names = [it.name for it in plan.field] if entrant is None else [entrant_named(plan, entrant)]
    if not 1 <= whole_number(top, "top") <= MAX_TOP:
        raise InputError(f"--top must be from 1 to {MAX_TOP:,}, not {top}.")
    if not isinstance(winning, int | float):
        raise wrong_type("winning", "a chance from 0 to 1", winning)
    if not 0 <= winning <= 1:
        raise InputError(f"--winning is a chance from 0 to 1, such as 0.9, and not {winning:g}.")
    ids, finder, progress = (
        wanted_games(folder, games),
        MistakeFinder(names, top, winning),
        Progress(quiet),
    )
    if entrant is not None:
        own = games_of(folder, names[0], False, False)["game"].to_numpy()
        ids = [
            range(it, it + 1)
            for each in ids
            for it in own[slice(*own.searchsorted([each.start, each.stop]))].tolist()
        ]
    with progress.counting(sum(map(len, ids)), "Reviewing"):
        for stored in reader.games(ids, quiet):
            finder.add(stored)
            progress.add(1)
            progress.show()
    return Mistakes(finder.findings(), folder, top)
