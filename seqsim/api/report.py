"""Writes a run's report, and pages for a few of its games where that runs no stranger's code."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from seqsim.api.replay import replay_games
from seqsim.errors import InputError, RunError
from seqsim.files import write_whole
from seqsim.plugins.finding import bundled
from seqsim.plugins.source import Source, read_source
from seqsim.runs.folder import RunFolder, locked
from seqsim.runs.plan import PlannedRun
from seqsim.tournament.reading import scan_rows, sound_inventory
from seqsim.wording import listed

if TYPE_CHECKING:
    from seqsim.report.run.telling_games import TellingGame

_REPLAY_CHOICES = ("bundled", "all", "none")


class Report(NamedTuple):
    """The HTML file, and what to tell whoever asked for it."""

    page: Path
    cautions: list[str]


def write_run_report(path: Path, replay: str = "bundled") -> Report:
    """Writes report.html, report.md and their charts into the folder."""
    # Imported only now, since most uses of a run need no matplotlib.
    from seqsim.report.charts.fonts import font_cautions
    from seqsim.report.render.files import write_page
    from seqsim.report.run.analysis import analyse_run
    from seqsim.report.run.page import missing_files, run_page
    from seqsim.report.run.telling_games import games_section, telling_games

    check_replay(replay)
    RunFolder.open(path)  # What is not a run is refused before a lock is left in it.
    with locked(path):
        folder = RunFolder.open(path)
        analysis = analyse_run(folder.plan, sound_inventory(folder))
        games = telling_games(analysis, scan_rows(folder))
        replayed, cautions = _write_games(_replayable(folder, replay), games)
        page = write_page(run_page(analysis, games_section(games, replayed)), path)
    if missing := folder.inventory.missing:
        cautions += [
            f"{path} is unfinished, and its report says so.",
            *missing_files(missing),
            f"To play the rest: {folder.resume_command()}",
        ]
    return Report(page, cautions + font_cautions(folder.plan.names))


def check_replay(replay: str) -> None:
    """Refuses what `--replay` does not take."""
    if replay not in _REPLAY_CHOICES:
        raise InputError(f"--replay is {listed(_REPLAY_CHOICES, 'or')}, not {replay!r}.")


class _BundledRun(RunFolder):
    """A run that is played by this installation's strategies. Its own copies are never read."""

    def __init__(self, folder: RunFolder, sources: dict[str, Source]) -> None:
        super().__init__(folder.path, folder.plan)
        self.inventory, self._bundled = folder.inventory, sources

    def planned(self) -> PlannedRun:
        return PlannedRun(self.plan, self._bundled)


def _replayable(folder: RunFolder, replay: str) -> RunFolder | None:
    """The run as it may be played again, if it may."""
    if replay != "bundled":
        return folder if replay == "all" else None
    plan = folder.plan
    ours = {source.digest: source for source in map(read_source, bundled(plan.rules.game).values())}
    hashes = {member.hash for member in plan.members}
    if plan.engine != plan.game.engine or not hashes <= ours.keys():
        return None
    return _BundledRun(folder, {digest: ours[digest] for digest in hashes})


def _write_games(
    folder: RunFolder | None, games: Sequence["TellingGame"]
) -> tuple[list[int], list[str]]:
    """The ids of the games that got a page, and why if one did not. The report does without it."""
    from seqsim.report.viewer.page import game_html

    written: list[int] = []
    if folder is None or not games:
        return written, []
    try:
        with closing(replay_games(folder, [each.game for each in games], echo=False)) as replays:
            for each, (plan, transcript) in zip(games, replays, strict=True):
                write_whole(folder.path / each.path, game_html(plan, transcript).encode())
                written.append(each.game)
    except (InputError, RunError, OSError) as error:
        return written, [f"Not every game in the report has a page. {error}"]
    return written, []
