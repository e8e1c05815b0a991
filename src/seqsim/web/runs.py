"""The pages that list runs, show their standings and reports, and find and open their games."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import polars as pl
from flask import Blueprint, abort, redirect, request, url_for
from werkzeug import Response as Redirect

from seqsim.errors import InputError
from seqsim.games.sequence.rules import SequenceRules
from seqsim.plans.plan import shown_names
from seqsim.report.page import Chart, Page, Section
from seqsim.report.render.files import as_html, draw_pictures
from seqsim.runs.folder import PLAN_FILE, RunFolder
from seqsim.runs.looking import MovesNotStoredError, StoredGame
from seqsim.runs.store import ROWS
from seqsim.studies.replay import RESULTS, GameReader, find_games, game_ranges
from seqsim.studies.report import report_page
from seqsim.studies.review.game import review_game
from seqsim.studies.review.results import check_reviewable
from seqsim.studies.review.story import Story
from seqsim.studies.run import open_run, screen_page
from seqsim.web.pages import page
from seqsim.web.playing import games, given, show_stored
from seqsim.wording import command, counted

routes = Blueprint("runs", __name__, url_prefix="/runs")

_GAMES_A_PAGE = 30
_RUNS_KEPT = 8
_drawing = threading.Lock()  # matplotlib's style is shared by all threads.


class _Opened:
    """A run as it stood at some time."""

    def __init__(self, path: Path) -> None:
        self.reader = GameReader(path)
        self.folder = self.reader.folder

    @cached_property
    def standings(self) -> Page:
        """Without charts, which would be too slow to watch."""
        try:
            whole = screen_page(open_run(self.folder.path))
        except InputError as error:
            return Page("", [str(error)], [])
        sections = [
            Section(it.title, [block for block in it.blocks if not isinstance(block, Chart)])
            for it in whole.sections
        ]
        return Page(whole.title, whole.lead, [it for it in sections if it.blocks], whole.subtitle)

    @cached_property
    def report(self) -> str:
        """Made afresh, since a page that came with the folder could do anything."""
        with _drawing:
            report = report_page(self.reader, "bundled")[0]
            return as_html(report, draw_pictures(report))

    def game(self, number: int) -> StoredGame:
        """One that can be read with none of the folder's code."""
        try:
            (stored,) = self.reader.looker.games(game_ranges(number, self.folder), None)
        except MovesNotStoredError:
            raise InputError(
                "This run is too old to hold its moves, and none of its code is run here. To see "
                f"the game: {command('replay', self.folder.path, number, '--html', 'game.html')}"
            ) from None
        if not stored.recorded:
            raise InputError(f"Game {number} was not played, since an entrant had been withdrawn.")
        return stored


@lru_cache(_RUNS_KEPT)
def _as_of(path: Path, _changed: tuple[int, ...]) -> _Opened:
    return _Opened(path)


def _changes(path: Path) -> Iterator[int]:
    """A file is replaced whole, which shows in its folder's time."""
    for part in (PLAN_FILE, ROWS):
        with suppress(OSError):
            yield (path / part).stat().st_mtime_ns


def _opened(key: str) -> _Opened:
    path = given().runs().get(key) or given().runs(games().saved_runs()).get(key) or abort(404)
    return _as_of(path.absolute(), tuple(_changes(path)))


class _Listed(NamedTuple):
    changed: datetime
    name: str
    about: str
    address: str


@routes.get("/")
def index() -> str:
    """Every run and league, the latest first."""
    listed = (_listed(*each) for each in given().runs(games().saved_runs()).items())
    return page("runs", title="Runs", runs=sorted(listed, reverse=True))


def _listed(key: str, path: Path) -> _Listed:
    changed = datetime.fromtimestamp(max(_changes(path), default=0) / 1e9)
    address = url_for(".standings", key=key)
    try:
        plan = RunFolder.open(path).plan
    except InputError as error:
        return _Listed(changed, str(path), str(error), address)
    if plan.colours:  # A person's game, which has no standings worth the name.
        address = url_for(".game", key=key, number=0, review=1)
    shown = shown_names(plan)
    names = [shown[it.name] for it in plan.field]
    field = ", ".join(names) if len(names) < 5 else counted(len(names), "entrant")
    size = "A league" if plan.league else counted(plan.games, "game")
    return _Listed(changed, str(path), f"{size} of {plan.rules.name}: {field}", address)


@routes.get("/<key>/")
def standings(key: str) -> str:
    """They keep up with a run that is playing."""
    run = _opened(key)
    plan, stored = run.folder.plan, run.folder.store.games
    is_open = bool(plan.league) or stored < plan.games
    progress = "" if plan.league else f"{stored:,} of {plan.games:,} games so far. "
    return page(
        "standings",
        title=run.folder.path.name,
        key=key,
        page=run.standings,
        progress=f"{progress}This page keeps up as more are played." if is_open else "",
    )


@routes.get("/<key>/report")
def report(key: str) -> str:
    """The same as `seqsim report` writes."""
    return _opened(key).report


@routes.get("/<key>/games")
def find(key: str) -> str | Redirect:
    """A page of the games that fit the form, or the one whose number it gives."""
    run, asked = _opened(key), request.args
    if asked.get("game"):
        (ids, *_) = game_ranges(asked["game"].replace(",", ""), run.folder)
        return redirect(url_for(".game", key=key, number=ids.start))
    rows = find_games(run.folder, asked.get("entrant") or None, asked.get("result") or None)
    first = min(max(asked.get("from", 0, int), 0), 2**62)
    found = rows.filter(pl.col("game") >= first).head(_GAMES_A_PAGE + 1).collect().to_dicts()
    plan = run.folder.plan
    return page(
        "find",
        title=run.folder.path.name,
        key=key,
        asked=asked,
        names=shown_names(plan),
        sides=plan.sides,
        results=RESULTS,
        found=found[:_GAMES_A_PAGE],
        following=found[-1]["game"] if len(found) > _GAMES_A_PAGE else None,
        can_review=isinstance(plan.rules, SequenceRules),
    )


@routes.route("/<key>/games/<int:number>", methods=["GET", "POST"])
def game(key: str, number: int) -> str | Redirect:
    """One game to step through, with its review if that is asked for."""
    stored, story = _opened(key).game(number), None
    links = {"← Games": url_for(".find", key=key)}
    if "review" in request.args:
        check_reviewable(stored.plan)
        story = Story(review_game(stored), None)
    elif isinstance(stored.plan.rules, SequenceRules):
        links["Review"] = url_for(".game", key=key, number=number, review=1)
    return show_stored(stored, story, links)
