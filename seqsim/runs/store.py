"""The `games/` folder. Its files are the one record of which deals have been played.

A file is named for its first deal, and carries a seal in its Parquet metadata: the run that it
belongs to, the engine that played it, its deals, and a checksum of the file.
"""

import hashlib
import io
import json
import math
import re
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from seqsim.errors import InputError
from seqsim.files import remove, write_whole
from seqsim.runs.plan import Plan

FILE_GAMES = 200_000
SAVE_AFTER_SECONDS = 4.0

_SEAL = re.compile(rb"run=(\w+) deals=(\d+):(\d+) crc=(\w{8}) engine=(\d+);")


@dataclass(frozen=True)
class Inventory:
    """What a `games/` folder holds."""

    files: dict[range, Path]  # Whole files by their deals, in order.
    damaged: dict[Path, str]  # The others, with what is wrong.
    planned: int  # How many deals the finished run has.

    @property
    def deals(self) -> int:
        """How many deals are stored."""
        return sum(map(len, self.files))

    @property
    def missing(self) -> list[range]:
        """The planned deals that no whole file has."""
        starts = [0, *(deals.stop for deals in self.files)]
        stops = [*(deals.start for deals in self.files), self.planned]
        return [gap for gap in map(range, starts, stops) if gap]

    def with_files(self, written: dict[Path, range]) -> "Inventory":
        """The same with some files that have just been written, and so need no check."""
        files = self.files | {deals: path for path, deals in written.items()}
        return replace(self, files=dict(sorted(files.items(), key=lambda file: file[0].start)))


def file_name(first_deal: int) -> str:
    """The name of the file that starts at a deal."""
    return f"{first_deal:012d}.parquet"


def take_inventory(folder: Path, plan: Plan) -> Inventory:
    """Checks every file, byte by byte."""
    files, damaged = {}, {}
    reached, identity = 0, _identity(plan)
    for path in sorted(folder.glob("[!.]*.parquet")):
        try:
            deals = _sealed_deals(path, plan, identity)
            if deals.start < reached:
                raise ValueError("repeats deals of the file before it")
            if deals.stop > plan.deals:
                raise ValueError("holds deals that the run does not plan")
        except ValueError as fault:
            damaged[path] = str(fault)
            continue
        files[deals] = path
        reached = deals.stop
    return Inventory(files, damaged, plan.deals)


def read_rows(inventory: Inventory, columns: list[str] | None = None) -> Iterator[pl.DataFrame]:
    """The stored rows in order, a file at a time, so that memory does not grow with the run."""
    for path in inventory.files.values():
        yield read_file_rows(path, columns)


def read_file_rows(path: Path, columns: list[str] | None = None) -> pl.DataFrame:
    """The rows of one file."""
    return pl.read_parquet(_read(path), columns=columns)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        advice = "" if path.exists() else " If the run is still being played, try again."
        raise InputError(f"{path} cannot be read: {error.strerror}.{advice}") from None


def _identity(plan: Plan) -> str:
    """Rules at their defaults are left out, so that a later release can add to them."""
    rules = plan.rules.model_dump(mode="json", exclude_defaults=True)
    entrants = [(each.name, each.hash, each.parameters) for each in plan.members]
    facts = json.dumps([plan.seed, plan.players, rules, entrants, plan.seatings], sort_keys=True)
    return hashlib.sha256(facts.encode()).hexdigest()[:16]


def _sealed_deals(path: Path, plan: Plan, identity: str) -> range:
    content = _read(path)
    seal = _find_seal(content)
    if seal is None or seal[4] != _checksum(content, seal):
        raise ValueError("is damaged")
    if seal[1].decode() != identity or int(seal[5]) not in (plan.engine, plan.game.engine):
        raise ValueError("belongs to another run")
    if path.name != file_name(int(seal[2])):
        raise ValueError(f"is a copy of {file_name(int(seal[2]))}")
    return range(int(seal[2]), int(seal[3]))


def _find_seal(content: bytes) -> re.Match[bytes] | None:
    footer_size = int.from_bytes(content[-8:-4], "little")
    return _SEAL.search(content, max(len(content) - 8 - footer_size, 0))


def _checksum(content: bytes, seal: re.Match[bytes]) -> bytes:
    start, stop = seal.span(4)
    whole = memoryview(content)
    return b"%08x" % zlib.crc32(whole[stop:], zlib.crc32(whole[:start]))


def _sealed(rows: pl.DataFrame, blank: str) -> bytes:
    file = io.BytesIO()
    rows.write_parquet(file, compression_level=1, metadata={"seqsim": blank})
    content = file.getvalue()
    seal = _find_seal(content)
    assert seal is not None
    return content[: seal.start(4)] + _checksum(content, seal) + content[seal.end(4) :]


@dataclass
class _Stretch:
    """Consecutive deals that are, or will be, one file."""

    deals: range
    frames: list[pl.DataFrame]
    unsaved_since: float = field(default_factory=time.monotonic)  # Infinite once it is saved.
    files: list[Path] = field(default_factory=list)  # Those that hold parts of it so far.

    def __add__(self, later: "_Stretch") -> "_Stretch":
        return _Stretch(
            range(self.deals.start, later.deals.stop),
            self.frames + later.frames,
            min(self.unsaved_since, later.unsaved_since),
            self.files + later.files,
        )


class RowWriter:
    """Gathers chunks into large files.

    A slow run must save often, and a small file costs many times the bytes of its games. So a
    file is replaced by a longer one, which may take in the next, until it is large enough.
    """

    def __init__(self, folder: Path, plan: Plan) -> None:
        self._folder, self._plan, self._identity = folder, plan, _identity(plan)
        self._stretches: list[_Stretch] = []
        self._closed_starts: set[int] = set()  # Of the files that will not be written again.
        self.written: dict[Path, range] = {}

    def add(self, deals: range, rows: pl.DataFrame) -> None:
        """Takes the rows of some deals, in any order."""
        waiting = sorted([*self._stretches, _Stretch(deals, [rows])], key=lambda it: it.deals.start)
        joined = [waiting[0]]
        for stretch in waiting[1:]:
            last = joined[-1]
            if last.deals.stop == stretch.deals.start and not self._is_full(last):
                joined[-1] = last + stretch
            else:
                joined.append(stretch)
        self._stretches = joined

    def save(self, everything: bool = False) -> None:
        """Writes what is large enough or has waited long enough."""
        overdue = time.monotonic() - (0 if everything else SAVE_AFTER_SECONDS)
        for stretch in list(self._stretches):
            cannot_grow = self._is_full(stretch) or stretch.deals.stop in self._closed_starts
            is_saved = stretch.unsaved_since == math.inf
            if stretch.unsaved_since <= overdue or (cannot_grow and not is_saved):
                self._write(stretch)
            if cannot_grow:
                self._closed_starts.add(stretch.deals.start)
                self._stretches = [each for each in self._stretches if each is not stretch]

    def _write(self, stretch: _Stretch) -> None:
        deals, path = stretch.deals, self._folder / file_name(stretch.deals.start)
        stretch.frames = [pl.concat(stretch.frames, rechunk=True)]
        blank = (
            f"run={self._identity} deals={deals.start}:{deals.stop} crc=00000000 "
            f"engine={self._plan.engine};"
        )
        write_whole(path, _sealed(stretch.frames[0], blank))
        self.written[path] = deals
        # A crash just here leaves deals in two files, which an inventory notices: none is lost.
        for merged in set(stretch.files) - {path}:
            del self.written[merged]
            remove(merged)
        stretch.unsaved_since, stretch.files = math.inf, [path]

    def _is_full(self, stretch: _Stretch) -> bool:
        return len(self._plan.numbering.games(stretch.deals)) >= FILE_GAMES
