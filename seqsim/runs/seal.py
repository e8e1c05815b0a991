"""The seal in the metadata of a run's Parquet files: its run, its engine, its deals, a checksum."""

import hashlib
import io
import json
import re
import zlib
from pathlib import Path

import polars as pl

from seqsim.errors import InputError
from seqsim.files import write_whole
from seqsim.runs.plan import Plan

_SEAL = re.compile(rb"run=(\w+) deals=(\d{1,18}):(\d{1,18}) crc=(\w{8}) engine=(\d{1,9});")


class Seal:
    """That of one run."""

    def __init__(self, plan: Plan) -> None:
        # Rules at their defaults are left out, so that a later release can add to them.
        rules = plan.rules.model_dump(mode="json", exclude_defaults=True)
        entrants = [(each.name, each.hash, each.parameters) for each in plan.members]
        facts = [plan.seed, plan.players, rules, entrants, plan.seatings]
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
