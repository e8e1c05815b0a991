"""Runs a program's `build` command, once for each version of its files, in the cache."""

import json
import platform
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from seqsim.files import write_whole
from seqsim.kernels.cache import cache_root
from seqsim.plugins.definition import LoadError
from seqsim.plugins.isolation.process_group import how_it_ended
from seqsim.plugins.programs.limits import BUILD_LIMIT
from seqsim.plugins.programs.manifest import Program
from seqsim.plugins.programs.process import Process
from seqsim.shell import quoted

_MADE = ".built.json"  # Written last, with the name of each file that the build left.
_LINES_AT_EACH_END = 12


def built(program: Program) -> Path:
    """The folder that a program runs in. Raises LoadError."""
    if not program.build:
        return program.folder
    import filelock

    # Machines of several kinds may share a cache.
    folder = cache_root() / "builds" / f"{program.folder.name}-{sys.platform}-{platform.machine()}"
    try:
        folder.parent.mkdir(exist_ok=True)
        with filelock.FileLock(f"{folder}.lock"):
            if not _is_whole(folder):
                _build(program, folder)
    except OSError as error:
        raise LoadError(f"it cannot be built in {folder.parent}: {error}.") from None
    return folder


def _is_whole(folder: Path) -> bool:
    with suppress(OSError, ValueError):
        return all((folder / name).exists() for name in json.loads((folder / _MADE).read_bytes()))
    return False


def _build(program: Program, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(program.folder, folder)
    process = Process(program.build, folder, talks=False)
    try:
        code = process.code_within(BUILD_LIMIT)
    finally:
        process.end()
    if code != 0:
        how = f"ran past {BUILD_LIMIT:g} s" if code is None else f"failed ({how_it_ended(code)})"
        words = " ".join(map(quoted, program.build))
        lines = _both_ends(process.printed.lines())
        raise LoadError("\n  ".join([f"its build {how}: {words}", *lines]))
    names = [str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()]
    write_whole(folder / _MADE, json.dumps(names).encode())


def _both_ends(lines: list[str]) -> list[str]:
    """A compiler gives the cause first, and a build tool gives it last."""
    if len(lines) <= 2 * _LINES_AT_EACH_END:
        return lines
    return [*lines[:_LINES_AT_EACH_END], "…", *lines[-_LINES_AT_EACH_END:]]
