"""The `games/` folder. Its files are the one record of which deals have been played.

A file is named for its first deal, and carries a seal in its Parquet metadata: the run that it
belongs to, its deals, and a checksum of the file.
"""

import io
import re
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from seqsim.errors import InputError
from seqsim.files import write_whole
from seqsim.tournament.plan import Plan

FILE_GAMES = 200_000
SAVE_AFTER_SECONDS = 4.0

_SEAL = re.compile(rb"run=(\w+) deals=(\d+):(\d+) crc=(\w{8})")


@dataclass(frozen=True)
class Inventory:
    """What a `games/` folder holds."""

    files: dict[range, Path]  # Whole files by their deals, in order.
    damaged: dict[Path, str]  # The others, with what is wrong.
    missing: list[range]  # Deals of the plan that no whole file has.

    @property
    def deals(self) -> int:
        """How many deals are stored."""
        return sum(map(len, self.files))


def file_name(first_deal: int) -> str:
    """The name of the file that starts at a deal."""
    return f"{first_deal:012d}.parquet"


def take_inventory(folder: Path, plan: Plan) -> Inventory:
    """Checks every file, byte by byte."""
    files, damaged, missing = {}, {}, []
    reached = 0
    for path in sorted(folder.glob("*.parquet")):
        try:
            deals = _sealed_deals(path, plan)
            if deals.start < reached or deals.stop > plan.deals:
                raise ValueError("holds deals that the run does not need")
        except ValueError as fault:
            damaged[path] = str(fault)
            continue
        files[deals] = path
        missing.append(range(reached, deals.start))
        reached = deals.stop
    missing.append(range(reached, plan.deals))
    return Inventory(files, damaged, [gap for gap in missing if gap])


def read_rows(inventory: Inventory, columns: list[str] | None = None) -> Iterator[pl.DataFrame]:
    """The stored rows in order, a file at a time, so that memory does not grow with the run."""
    for path in inventory.files.values():
        yield pl.read_parquet(path, columns=columns, glob=False)


def _sealed_deals(path: Path, plan: Plan) -> range:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    seal = _find_seal(content)
    if seal is None or seal[4] != _checksum(content, seal):
        raise ValueError("is damaged")
    if seal[1].decode() != plan.identity:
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


def _sealed(rows: pl.DataFrame, deals: range, plan: Plan) -> bytes:
    blank = f"run={plan.identity} deals={deals.start}:{deals.stop} crc=00000000"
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
    unsaved_since: float | None = field(default_factory=time.monotonic)
    has_file: bool = False


class RowWriter:
    """Gathers chunks into large files.

    A slow run must save often, so a file is replaced by a longer one until it is large enough.
    """

    def __init__(self, folder: Path, plan: Plan) -> None:
        self._folder, self._plan = folder, plan
        self._stretches: list[_Stretch] = []

    def add(self, deals: range, rows: pl.DataFrame) -> None:
        """Takes the rows of some deals, in any order."""
        waiting = sorted([*self._stretches, _Stretch(deals, [rows])], key=lambda it: it.deals.start)
        joined = [waiting[0]]
        for stretch in waiting[1:]:
            last = joined[-1]
            if last.deals.stop != stretch.deals.start or stretch.has_file or self._is_full(last):
                joined.append(stretch)
                continue
            ages = [each.unsaved_since for each in (last, stretch) if each.unsaved_since]
            deals = range(last.deals.start, stretch.deals.stop)
            joined[-1] = _Stretch(deals, last.frames + stretch.frames, min(ages), last.has_file)
        self._stretches = joined

    def save(self, everything: bool = False) -> None:
        """Writes what is large enough or has waited long enough."""
        overdue = time.monotonic() - (0 if everything else SAVE_AFTER_SECONDS)
        for stretch in self._stretches:
            since = stretch.unsaved_since
            if since and (since <= overdue or self._is_full(stretch)):
                stretch.frames = [pl.concat(stretch.frames, rechunk=True)]
                content = _sealed(stretch.frames[0], stretch.deals, self._plan)
                write_whole(self._folder / file_name(stretch.deals.start), content)
                stretch.unsaved_since, stretch.has_file = None, True
        file_starts = {each.deals.start for each in self._stretches if each.has_file}
        self._stretches = [
            each
            for each in self._stretches
            if each.unsaved_since or not (self._is_full(each) or each.deals.stop in file_starts)
        ]

    def _is_full(self, stretch: _Stretch) -> bool:
        return len(stretch.deals) * len(self._plan.seatings) >= FILE_GAMES
