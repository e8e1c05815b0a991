"""Writes a run's report, and pages for a few of its games."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from seqsim.errors import InputError, RunError
from seqsim.files import write_whole
from seqsim.runs.folder import RunFolder, locked
from seqsim.runs.reading import scan_rows
from seqsim.studies.replay import GameReader
from seqsim.wording import listed

if TYPE_CHECKING:
    from seqsim.report.run.telling_games import TellingGame

_REPLAY_CHOICES = ("bundled", "all", "none")


class Report(NamedTuple):
    """The HTML file, and what to tell whoever asked for it."""

    page: Path
    cautions: list[str]


def write_run_report(path: Path, replay: str = "bundled", trust: bool | None = None) -> Report:
    """Writes report.html, report.md and their charts into the folder."""
    # Imported only now, since most uses of a run need no matplotlib.
    from seqsim.report.charts.style import font_cautions
    from seqsim.report.render.files import write_page
    from seqsim.report.run.analysis import analyse_run
    from seqsim.report.run.page import run_page
    from seqsim.report.run.telling_games import games_section, telling_games

    check_replay(replay)
    RunFolder.open(path)  # What is not a run is refused before a lock is left in it.
    with locked(path):
        folder = RunFolder.open(path)
        analysis = analyse_run(folder)
        games = telling_games(analysis, scan_rows(folder))
        replayed, cautions = _write_games(GameReader(folder, trust), replay, games)
        page = write_page(run_page(analysis, games_section(games, replayed)), path)
    if analysis.missing:
        cautions += [
            f"{path} is unfinished, and its report says so.",
            *analysis.missing,
            f"To play the rest: {folder.resume_command()}",
        ]
    return Report(page, cautions + font_cautions(folder.plan.names))


def check_replay(replay: str) -> None:
    """Refuses what `--replay` does not take."""
    if replay not in _REPLAY_CHOICES:
        raise InputError(f"--replay is {listed(_REPLAY_CHOICES, 'or')}, not {replay!r}.")


def _write_games(
    reader: GameReader, replay: str, games: Sequence["TellingGame"]
) -> tuple[list[int], list[str]]:
    """The ids of the games that got a page, and why if one did not. The report does without it."""
    plan, written, cautions = reader.folder.plan, [], []
    if replay == "none" or plan.engine != plan.game.engine:
        return [], []
    from seqsim.report.viewer.page import game_html
    from seqsim.runs.looking import ForgedError, MovesNotStoredError

    reader.looker.check_stored_moves()
    with reader.playing_again() if replay == "all" else nullcontext() as play_again:
        for each in games:
            try:
                (game,) = reader.looker.games([range(each.game, each.game + 1)], play_again)
                page = game_html(plan, game.transcript(reader.looker.stepper))
                write_whole(reader.folder.path / each.path, page.encode())
                written.append(each.game)
            except MovesNotStoredError:
                pass
            except ForgedError:
                raise
            except (InputError, RunError, OSError) as error:
                cautions = [f"Not every game in the report has a page. {error}"]
    return written, cautions
