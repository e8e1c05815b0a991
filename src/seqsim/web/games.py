"""The games that people have in the web app. Each is kept in a file, so a restart loses nothing."""

import re
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import datetime
from os.path import normpath
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from seqsim.errors import InputError
from seqsim.files import remove, write_whole
from seqsim.games.rulebook import rules_from_json
from seqsim.games.sequence.rules import SequenceRules
from seqsim.plans.options import TableOptions, make_setup
from seqsim.runs.folder import read_record
from seqsim.studies.play import InteractiveGame, Lineup, Opening, line_up
from seqsim.studies.real_table import Entry, RealTable
from seqsim.studies.saved_game import review_of, save_game
from seqsim.web.given import Given

FORMAT = 1
_FOLDER = "browser"
_KEY = re.compile(r"[0-9a-f]{16}")
_MOST_OPEN = 64


class Record(BaseModel):
    """A game's file. One at a real table has no opponent."""

    format: int = FORMAT
    rules: dict[str, Any]
    players: int
    sides: int
    seed: int
    colours: list[str]  # The person's first.
    opponent: str = ""
    opening: Opening | None = None
    moves: list[int] = []
    entries: list[Entry] = []
    turns: int = 0
    is_over: bool = False
    saved_as: list[Path] = []  # A run for each time that it ended.
    saved_moves: list[int] = []  # Those of the last of them.

    @property
    def title(self) -> str:
        """What a list of games calls it."""
        where = f"against {self.opponent}" if self.opponent else "at a real table"
        company = f" for {self.players}" * (self.players > 2)
        return f"{self.rules['name']}{company} {where}"


@dataclass
class Game:
    """One that is open. Hold its lock while it is read or changed."""

    key: str
    record: Record
    play: InteractiveGame | RealTable
    lock: threading.Lock = field(default_factory=threading.Lock)


class Games:
    """All of them."""

    def __init__(self, given: Given, runs: Path) -> None:
        self._given, self._runs, self._folder = given, runs, runs / _FOLDER
        self._open: dict[str, Game] = {}

    def start(self, record: Record) -> str:
        """Begins a game, and gives its key."""
        game = Game(secrets.token_hex(8), record, self._played(record))
        self._write(game)
        self._open[game.key] = game
        return game.key

    @contextmanager
    def held(self, key: str) -> Iterator[Game]:
        """A game, which nobody else can use meanwhile."""
        if not (game := self._open.get(key)):
            if not (_KEY.fullmatch(key) and self._path(key).is_file()):
                raise InputError(f"There is no such game in {self._folder}.")
            record = self._read(self._path(key))
            game = self._open.setdefault(key, Game(key, record, self._played(record)))
        for oldest in list(self._open.values())[:-_MOST_OPEN]:
            if oldest is not game and not oldest.lock.locked():
                self._open.pop(oldest.key, None)
        with game.lock:
            yield game

    def keep(self, game: Game) -> None:
        """Writes down how it stands, if that has changed."""
        play = game.play
        steps = {"entries": play.entries} if isinstance(play, RealTable) else {"moves": play.moves}
        facts = {"is_over": play.is_over, "turns": play.stepper.table.turns}
        if (record := game.record.model_copy(update=deepcopy(steps) | facts)) != game.record:
            game.record = record
            self._write(game)

    def discard(self, key: str) -> None:
        """Deletes one."""
        self._open.pop(key, None)
        if _KEY.fullmatch(key):
            remove(self._path(key))

    def _write(self, game: Game) -> None:
        try:
            write_whole(self._path(game.key), game.record.model_dump_json().encode())
        except OSError as error:
            raise InputError(
                f"{self._folder} cannot be written: {error.strerror}. Start seqsim elsewhere."
            ) from None

    def save_as_run(self, key: str) -> None:
        """Once, if it has ended and was played here from its deal."""
        with self.held(key) as game:
            play, record = game.play, game.record
            if isinstance(play, RealTable) or play.opening or not play.is_over:
                return
            if record.saved_moves != record.moves:
                name = f"{datetime.now():%Y%m%d-%H%M%S}-play-{secrets.token_hex(2)}"
                record.saved_as.append(save_game(play, self._runs / name))
                record.saved_moves = record.moves
                self._write(game)

    def records(self) -> list[tuple[str, datetime, Record]]:
        """With each one's key and when it last changed, the latest first."""
        found = []
        for path in self._folder.glob("*.json"):
            with suppress(InputError, OSError):
                found.append(
                    (path.stem, datetime.fromtimestamp(path.stat().st_mtime), self._read(path))
                )
        return sorted(found, key=lambda it: it[1], reverse=True)

    def saved_runs(self) -> list[Path]:
        """Those that its games became."""
        return [self._runs / it.name for *_, record in self.records() for it in record.saved_as]

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.json"

    def _read(self, path: Path) -> Record:
        return read_record(path, FORMAT, Record.model_validate)

    def _played(self, record: Record) -> InteractiveGame | RealTable:
        rules = rules_from_json(record.rules)
        if not isinstance(rules, SequenceRules):
            raise InputError("Only Sequence and its editions can be played here.")
        setup = make_setup(rules, record.players, record.sides, record.seed)
        if not record.opponent:
            table = RealTable(setup, record.colours)
            table.replay(record.entries)
            return table
        if normpath(record.opponent) not in map(normpath, self._given.opponents()):
            raise InputError(f"To play {record.opponent}, name it when you start seqsim serve.")
        lineup = Lineup(setup, rules, [record.opponent] * (setup.players - 1), self._given.trust)
        game = InteractiveGame(lineup, record.colours[0], record.opening)
        if record.moves:
            game.replay(record.moves)
        return game


def warm_up() -> None:
    """Loads or compiles what the first moves need, while the first page is being read."""
    game = InteractiveGame(line_up([], seed=0), None)
    game.play_others()
    game.advise(1)
    table = RealTable(TableOptions().setup(), game.colours)
    for entry in (Entry("first", 1), *(Entry("card", card) for card in range(7))):
        table.enter(entry)
    table.possible_moves()
    while not game.is_over:
        game.play(game.stepper.legal_moves()[0])
        game.play_others()
    review_of(game)
