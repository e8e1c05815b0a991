"""The files of a run's games, which are the one record of what has been played.

A file in `games/` is for a range of deals, and is named for the first. It holds the rows of any of
their games. Its twin in `moves/` holds those games' records, and is always written first.
"""

import hashlib
import io
import json
import re
import time
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl

from seqsim.errors import InputError
from seqsim.files import remove, write_whole
from seqsim.plans.plan import Plan
from seqsim.plans.played import CAUSES, NOT_PLAYED
from seqsim.plans.seatings import Block, Mask
from seqsim.runs.rows import RECORDS, Games, RowMaker, together
from seqsim.wording import counted

_SEAL = re.compile(rb"run=(\w+) deals=(\d{1,18}):(\d{1,18}) crc=(\w{8}) engine=(\d{1,9});")

ROWS, MOVES = "games", "moves"  # The folders.
FILE_GAMES = 200_000
SAVE_AFTER_SECONDS = 4.0  # At most. A file of few games is cheap to write, and waits less.

_STOPPED = "stopped.parquet"
_GAMES_WORTH_A_SECOND = 20_000
_MOST_TURNS, _MOST_IN_A_COLUMN = 10**7, 10**6
_MOST_LUCK = 100
_MOST_FILES_NAMED = 10


class Seal:
    """That of one run."""

    def __init__(self, plan: Plan) -> None:
        # Rules at their defaults are left out, so that a later release can add to them.
        rules = plan.rules.model_dump(mode="json", exclude_defaults=True)
        entrants = [(each.name, each.hash, each.parameters) for each in plan.members]
        facts = [plan.seed, plan.players, rules, [] if plan.league else entrants, plan.seatings]
        self._run = hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:16]
        self._engines = plan.engine, plan.game.engine

    def write(self, path: Path, frame: pl.DataFrame, deals: range) -> None:
        """Writes a file, whole or not at all."""
        file, bounds = io.BytesIO(), f"{deals.start}:{deals.stop}"
        blank = f"run={self._run} deals={bounds} crc=00000000 engine={self._engines[0]};"
        frame.write_parquet(file, compression_level=1, metadata={"seqsim": blank})
        seal = _find_seal(content := file.getvalue())
        assert seal is not None
        start, stop = seal.span(4)
        write_whole(path, content[:start] + _checksum(content, seal) + content[stop:])

    def deals_in(self, content: bytes) -> range:
        """The deals that a file is for. The ValueError says what is wrong with it."""
        seal = _find_seal(content)
        if seal is None or seal[4] != _checksum(content, seal):
            raise ValueError("is damaged")
        if seal[1].decode() != self._run or int(seal[5]) not in self._engines:
            raise ValueError("belongs to another run")
        return range(int(seal[2]), int(seal[3]))


def read_bytes(path: Path) -> bytes:
    """A file of a run."""
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def _find_seal(content: bytes) -> re.Match[bytes] | None:
    footer_size = int.from_bytes(content[-8:-4], "little")
    return _SEAL.search(content, max(len(content) - 8 - footer_size, 0))


def _checksum(content: bytes, seal: re.Match[bytes]) -> bytes:
    start, stop = seal.span(4)
    whole = memoryview(content)
    return b"%08x" % zlib.crc32(whole[stop:], zlib.crc32(whole[:start]))


def file_name(first_deal: int) -> str:
    """The name of the file that starts at a deal."""
    return f"{first_deal:012d}.parquet"


class Store:
    """What a run's folder holds. Each file is checked, byte by byte, when this is made."""

    def __init__(self, folder: Path, plan: Plan) -> None:
        self.folder, self.plan, self._seal = folder, plan, Seal(plan)
        self.files: dict[range, Path] = {}  # The sound ones by their deals, in order.
        self.damaged: dict[Path, str] = {}  # The others, with what is wrong.
        self._held: dict[range, Mask] = {}  # Which games a file has, unless it has all.
        self._seatings = range(plan.numbering.seatings)
        for path in sorted((folder / ROWS).glob("[!.]*.parquet")):
            try:
                self._take_in(path, read_bytes(path))
            except InputError:
                raise
            except (ValueError, pl.exceptions.PolarsError, pl.exceptions.PanicException) as fault:
                self.damaged[path] = str(fault) if type(fault) is ValueError else "is damaged"

    def _take_in(self, path: Path, content: bytes) -> None:
        deals = self._seal.deals_in(content)
        if path.name != file_name(deals.start):
            raise ValueError(f"is a copy of {file_name(deals.start)}")
        if deals.start < next(reversed(self.files), range(0)).stop:
            raise ValueError("repeats deals of the file before it")
        if not deals or deals.stop > self.plan.deals or len(deals) > 4 * FILE_GAMES:
            raise ValueError("holds deals that the run does not plan")
        if (twin := self.folder / MOVES / path.name).exists():
            try:
                self._seal.deals_in(read_bytes(twin))
            except ValueError as fault:
                raise ValueError(f"has its moves in {twin}, which {fault}") from None
        if pl.scan_parquet(content).select(pl.len()).collect().item() != self._games_in(deals):
            self._note_games(deals, pl.read_parquet(content, columns=["game"])["game"])
        self.files[deals] = path

    def _games_in(self, deals: range) -> int:
        return len(deals) * len(self._seatings)

    def _note_games(self, deals: range, games: pl.Series) -> None:
        self._held.pop(deals, None)
        if len(games) != self._games_in(deals):
            ids = self.plan.numbering.games(deals)
            held = np.isin(np.arange(ids.start, ids.stop), games.to_numpy())
            if held.sum() != len(games):
                raise ValueError("holds games that are not of its deals")
            self._held[deals] = held.reshape(len(deals), -1)

    @property
    def games(self) -> int:
        """How many are stored."""
        lacking = sum(int((~held).sum()) for held in self._held.values())
        return sum(map(self._games_in, self.files)) - lacking

    @property
    def deals(self) -> int:
        """How many are stored in every seating."""
        lacking = sum(int((~held.all(axis=1)).sum()) for held in self._held.values())
        return sum(map(len, self.files)) - lacking

    @property
    def missing(self) -> list[Block]:
        """The planned games that are not stored."""
        parts = (Block(deals, self._seatings).parts(~held) for deals, held in self._held.items())
        return [*(Block(gap, self._seatings) for gap in self._gaps()), *chain(*parts)]

    def ids(self) -> list[range]:
        """Those of the stored games."""
        found = []
        for deals in self.files:
            ids, held = self.plan.numbering.games(deals), self._held.get(deals)
            parts = None if held is None else Block(ids, range(1)).parts(held.reshape(-1, 1))
            found += [ids] if parts is None else [part.deals for part in parts]
        return found

    def _gaps(self) -> list[range]:
        starts = [0, *(deals.stop for deals in self.files)]
        stops = [*(deals.start for deals in self.files), self.plan.deals]
        return [gap for gap in map(range, starts, stops) if gap]

    def what_is_missing(self) -> list[str]:
        """A sentence for each file that is not there, or not full."""
        found = dict.fromkeys(self._gaps(), "is missing: it is for")
        found |= {
            it: f"lacks {counted(int((~held).sum()), 'game')} of" for it, held in self._held.items()
        }
        sentences = [
            f"{ROWS}/{file_name(it.start)} {found[it]} deals {it.start:,} to {it[-1]:,}."
            for it in sorted(found, key=lambda deals: deals.start)[:_MOST_FILES_NAMED]
        ]
        more = len(found) - len(sentences)
        return sentences + [f"So it goes for {counted(more, 'more file')}."] * bool(more)

    def scan(self) -> pl.LazyFrame:
        """The rows in order, read only as far as a query needs them."""
        files = list(self.files.values())
        return pl.scan_parquet(files, glob=False) if files else self.schema.to_frame(eager=False)

    def whole_deals(self, columns: list[str] | None = None) -> Iterator[pl.DataFrame]:
        """The rows of those in order, a file at a time, so that memory stays flat."""
        for deals in self.files:
            content = read_bytes(self.files[deals])  # A run in progress may have added to it.
            rows = self.rows(deals, columns, content)
            if (held := self._held.get(deals)) is not None:
                whole = pl.Series(np.flatnonzero(held.all(axis=1)) + deals.start)
                rows = rows.filter(
                    self.rows(deals, ["deal"], content)["deal"].is_in(whole.implode())
                )
            yield rows

    def rows(
        self, deals: range, columns: list[str] | None = None, content: bytes = b""
    ) -> pl.DataFrame:
        """Those of one file, whose content may have been read already."""
        with _refusing(path := self.files[deals]):
            wanted = columns or self.schema.names()
            return self._checked(pl.read_parquet(content or read_bytes(path), columns=wanted))

    def stored(self, deals: range) -> Games:
        """The games of one file. A twin that has been deleted has no records."""
        rows, twin = self.rows(deals), self.folder / MOVES / file_name(deals.start)
        with _refusing(twin):
            records = self._read_sealed(twin).cast(RECORDS) if twin.exists() else RECORDS.to_frame()
            return Games(rows, records.select(RECORDS.names())).where(pl.lit(True))

    def stopped(self) -> Games | None:
        """The games at whose faults the run has stopped. They do not count."""
        if not (path := self.folder / MOVES / _STOPPED).exists():
            return None
        with _refusing(path):
            both = self._read_sealed(path)
            rows = self._checked(both.select(self.schema.names()))
            return Games(rows, both.select(RECORDS.names()).cast(RECORDS))

    def save_stopped(self, games: Games | None) -> None:
        """Keeps those, to be looked at."""
        path = self.folder / MOVES / _STOPPED
        if games is None:
            return remove(path)
        return self._seal.write(path, games.rows.join(games.records, on="game"), range(0))

    def save(self, deals: range, games: Games) -> None:
        """Writes one file, and its twin."""
        name = file_name(deals.start)
        if games.records.is_empty():
            remove(self.folder / MOVES / name)
        else:
            self._seal.write(self.folder / MOVES / name, games.records, deals)
        self._seal.write(self.folder / ROWS / name, games.rows, deals)
        self._note_games(deals, games.rows["game"])
        files = self.files | {deals: self.folder / ROWS / name}
        self.files = dict(sorted(files.items(), key=lambda file: file[0].start))

    def deals_around(self, deal: int) -> range:
        """Those of the file that a deal's games are in, or belong in."""
        files, span = list(self.files), max(FILE_GAMES // len(self._seatings), 1)
        place = bisect_right(files, deal, key=lambda deals: deals.start)
        if place and deal in files[place - 1]:
            return files[place - 1]
        start = max(deal - deal % span, files[place - 1].stop if place else 0)
        following = files[place].start if place < len(files) else self.plan.deals
        return range(start, min(deal - deal % span + span, following))

    def _read_sealed(self, path: Path) -> pl.DataFrame:
        self._seal.deals_in(content := read_bytes(path))
        return pl.read_parquet(content)

    @cached_property
    def schema(self) -> pl.Schema:
        """That of the rows."""
        return RowMaker(self.plan).schema

    def _checked(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Anyone can make a seal, and these numbers are used as indices."""
        plan, board = self.plan, self.plan.game.board(self.plan.rules)
        most = {"winner": plan.sides - 1, "forfeiter": plan.sides - 1, "turns": _MOST_TURNS}
        most |= {f"score{side}": 1 for side in range(plan.sides)}
        for name in plan.extra_columns:
            is_line = board and name.startswith("line")
            most[name] = len(board.geometry.lines) - 1 if board and is_line else _MOST_IN_A_COLUMN
        for column in rows:
            may_be_null = column.name in ("winner", "forfeiter", "cause", *plan.extra_columns)
            may_be_null |= column.name.startswith("luck")
            is_sound = column.dtype == self.schema.get(column.name)
            is_sound = is_sound and (may_be_null or not column.has_nulls())
            if is_sound and column.name in most and column.count():
                is_sound = column.is_between(0, most[column.name]).all()
            if is_sound and column.name.startswith("luck"):
                is_sound = column.is_between(-_MOST_LUCK, _MOST_LUCK).all()
            if is_sound and column.name == "cause" and column.count():
                is_sound = column.is_in(CAUSES).all()
            if not is_sound:
                raise ValueError(f"has values in {column.name} that no game has")
        if "game" in rows and not (rows["game"].diff() > 0).all():
            raise ValueError("has its games out of order")
        if {"cause", "end", "turns", "forfeiter", "side0", "score0"} <= {*rows.columns}:
            self._check_forfeits(
                rows.filter(pl.col("cause").is_not_null() | (pl.col("end") == "forfeit"))
            )
        return rows

    def _check_forfeits(self, rows: pl.DataFrame) -> None:
        """No moves vouch for a game that was not played, so its row must make sense by itself."""
        sides, cause = range(self.plan.sides), pl.col("cause")
        is_absent = pl.any_horizontal(
            (pl.col("forfeiter") == side)
            & pl.col(f"side{side}").cast(pl.String).is_in(list(self.plan.withdrawn))
            & (pl.col(f"score{side}") <= 1 / len(sides))
            for side in sides
        )
        is_sound = (pl.col("end") == "forfeit") & (
            ~cause.is_in(NOT_PLAYED) | (is_absent & (pl.col("turns") == 0))
        )
        if not rows.select(is_sound.fill_null(False).all()).item():
            raise ValueError("has a forfeit that no game has")


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (ValueError, pl.exceptions.PolarsError, pl.exceptions.PanicException) as fault:
        problem = fault if type(fault) is ValueError else "is damaged"
        raise InputError(f"{path} {problem}. Restore it from a copy.") from None


@dataclass
class _OpenFile:
    parts: list[Games]
    games: int
    unsaved_since: float | None = None


class Writer:
    """Takes games in any order. A file is written again as it fills, as small ones waste room."""

    def __init__(self, store: Store) -> None:
        self._store, self._numbering = store, store.plan.numbering
        self._open: dict[range, _OpenFile] = {}

    def add(self, games: Games) -> None:
        """Takes some that are not stored yet."""
        while not games.rows.is_empty():
            deals = self._store.deals_around(games.rows["deal"][0])
            if deals not in self._open:
                before = [self._store.stored(deals)] if deals in self._store.files else []
                self._open[deals] = _OpenFile(before, sum(len(part.rows) for part in before))
            file, ids = self._open[deals], self._numbering.games(deals)
            file.parts.append(games.between(ids))
            file.games += len(file.parts[-1].rows)
            file.unsaved_since = file.unsaved_since or time.monotonic()
            games = games.between(range(ids.stop, 2**62))

    def save(self, everything: bool = False) -> bool:
        """Writes what is full or has waited long enough, and says whether there was any."""
        now, has_written = time.monotonic(), False
        for deals, file in list(self._open.items()):
            is_full = file.games == len(self._numbering.games(deals))
            wait = min(file.games / _GAMES_WORTH_A_SECOND, SAVE_AFTER_SECONDS)
            if file.unsaved_since and (everything or is_full or file.unsaved_since + wait <= now):
                file.parts = [together(file.parts)]
                self._store.save(deals, file.parts[0])
                file.unsaved_since, has_written = None, True
            if is_full or everything:
                del self._open[deals]
        return has_written
