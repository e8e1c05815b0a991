"""Writes a run's report, with a few of its games inside it."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from seqsim.errors import InputError, RunError
from seqsim.plans.plan import shown_names
from seqsim.report.page import Page
from seqsim.runs.folder import RunFolder, locked
from seqsim.runs.reading import scan_rows
from seqsim.studies.replay import GameReader
from seqsim.wording import listed

if TYPE_CHECKING:
    from seqsim.runs.looking import StoredGame

_REPLAY_CHOICES = ("bundled", "all", "none")
_MOST_GAMES = 100  # So that the file can still be mailed.
_DEALS_SAMPLED = 200_000


class Report(NamedTuple):
    """The HTML file, and what to tell whoever asked for it."""

    page: Path
    cautions: list[str]
    feedback: Path | None = None  # The folder with a page for each author.


def write_run_report(path: Path, replay: str = "bundled", trust: bool | None = None) -> Report:
    """Writes report.html, report.md and their charts into the folder."""
    # Imported only now, since most uses of a run need no matplotlib.
    from seqsim.report.charts.style import font_cautions
    from seqsim.report.render.files import as_html, write_file, write_page
    from seqsim.studies.feedback import FOLDER, feedback_pages
    from seqsim.studies.league.results import League
    from seqsim.studies.run import open_run

    check_replay(replay)
    RunFolder.open(path)  # What is not a run is refused before a lock is left in it.
    has_feedback = False
    with locked(path):
        reader = GameReader(RunFolder.open(path), trust)
        folder, (page, cautions) = reader.folder, report_page(reader, replay)
        file, run = write_page(page, path), open_run(path)
        for name, feedback in feedback_pages(run, reader, replay != "none"):
            write_file(path / name, as_html(feedback, {}).encode())
            has_feedback = True
        if isinstance(run, League):
            run.write_standings()
    if missing := folder.store.what_is_missing():
        cautions += [
            f"{path} is unfinished, and its report says so.",
            *missing,
            f"To play the rest: {folder.resume_command()}",
        ]
    return Report(
        file, cautions + font_cautions(folder.plan.names), path / FOLDER if has_feedback else None
    )


def report_page(reader: GameReader, replay: str) -> tuple[Page, list[str]]:
    """A run's report, and why if it lacks one of its games."""
    from seqsim.report.run import telling_games as telling
    from seqsim.report.run.analysis import analyse_run
    from seqsim.report.run.page import run_page
    from seqsim.report.viewer import game_in_report
    from seqsim.studies.league.results import League, league_page
    from seqsim.studies.verify.page import odds_section
    from seqsim.studies.verify.verification import verify

    plan, rows = reader.folder.plan, scan_rows(reader.folder)
    analysis = None if plan.league else analyse_run(reader.folder)
    picked = telling.telling_games(analysis, rows) if analysis else []
    in_field = {shown_names(plan)[it.name] for it in plan.field}
    faults = [it for it in telling.faults(plan, rows) if it.entrant in in_field]
    games, cautions = _read_games(
        reader, replay, [it.game for it in picked] + [it.game for it in faults]
    )
    details = {game: it.transcript().get("detail", "") for game, it in games.items()}
    forfeits = telling.forfeits_section(plan, faults, details)
    if analysis:
        odds = odds_section(verify(replace(plan.setup, seed=0), _DEALS_SAMPLED))
        page = run_page(analysis, [forfeits, telling.games_section(picked, games)], odds)
    else:
        page = league_page(League(reader.folder), forfeits)
    return replace(page, games=list(map(game_in_report, games.values()))), cautions


def check_replay(replay: str) -> None:
    """Refuses what `--replay` does not take."""
    if replay not in _REPLAY_CHOICES:
        raise InputError(f"--replay is {listed(_REPLAY_CHOICES, 'or')}, not {replay!r}.")


def _read_games(
    reader: GameReader, replay: str, ids: Sequence[int]
) -> tuple[dict[int, "StoredGame"], list[str]]:
    """Those that can be read, and why if one cannot. The report does without it."""
    plan, games, cautions = reader.folder.plan, {}, []
    if replay == "none" or plan.engine != plan.game.engine:
        return {}, []
    from seqsim.runs.looking import ForgedError, MovesNotStoredError

    reader.looker.check_stored_moves()
    with reader.playing_again() if replay == "all" else nullcontext() as play_again:
        for game in ids[:_MOST_GAMES]:
            try:
                (games[game],) = reader.looker.games([range(game, game + 1)], play_again)
            except MovesNotStoredError:
                pass
            except ForgedError:
                raise
            except (InputError, RunError) as error:
                cautions = [f"The report lacks some of the games that it tells of. {error}"]
    return games, cautions
