"""Starts a program's commands. Its `build` is run once for each version of its files and tools."""

import errno
import json
import os
import platform
import shutil
import stat
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from seqsim.bots.definition import LoadError
from seqsim.bots.limits import BUILD_SECONDS, DEFAULT_MEMORY, Limits
from seqsim.bots.player import StrategyFailedError
from seqsim.bots.processes.process import Process
from seqsim.bots.processes.usage import how_it_ended, remove_folder
from seqsim.bots.programs.manifest import Program
from seqsim.files import write_whole
from seqsim.kernels.cache import cache_root, digest
from seqsim.wording import shell_quoted

_LINES_AT_EACH_END = 12


def started(words: Sequence[str], folder: Path, limits: Limits, is_build: bool = False) -> Process:
    """A command, running in a folder. Raises LoadError."""
    try:
        return Process(folder, [_executable(words[0], folder), *words[1:]], limits, 0, is_build)
    except OSError as error:
        raise LoadError(_why_not(words[0], folder, error, limits.trust)) from None


def built(program: Program, limits: Limits) -> Path:
    """The folder that a program runs in. Raises LoadError."""
    if not program.build:
        return program.folder
    import filelock

    # Machines of several kinds may share a cache, and what a newer compiler made may not run.
    tools = [_tool(words[0]) for words in (program.build, program.command)]
    facts = sys.platform, platform.machine(), tools, limits.trust, program.definition.outside_files
    folder = cache_root() / "builds" / f"{program.folder.name}-{digest(*facts)}"
    made = folder.with_suffix(".json")  # Written last, with the name of each file that was left.
    try:
        folder.parent.mkdir(exist_ok=True)
        with filelock.FileLock(f"{folder}.lock"):
            if not _is_whole(folder, made):
                made.unlink(missing_ok=True)
                _build(program, folder, limits._replace(memory=max(limits.memory, DEFAULT_MEMORY)))
                files = (path for path in folder.rglob("*") if path.is_file())
                write_whole(
                    made, json.dumps([str(it.relative_to(folder)) for it in files]).encode()
                )
    except OSError as error:
        raise LoadError(f"it cannot be built in {folder.parent}: {error}.") from None
    return folder


def _tool(word: str) -> object:
    path = None if _is_path(word) else shutil.which(word)
    return path and (Path(path).resolve(), Path(path).stat().st_mtime)


def _is_whole(folder: Path, made: Path) -> bool:
    with suppress(OSError, ValueError):
        return all((folder / name).exists() for name in json.loads(made.read_bytes()))
    return False


def _build(program: Program, folder: Path, limits: Limits) -> None:
    remove_folder(folder)
    shutil.copytree(program.folder, folder)
    process = started(program.build, folder, limits, is_build=True)
    try:
        process.close_input()
        code = process.code_within(BUILD_SECONDS)
    except StrategyFailedError as failure:
        remove_folder(folder)
        raise LoadError(f"in its build, {failure.detail}") from None
    finally:
        process.end()
    if code != 0:
        remove_folder(folder)
        how = f"ran past {BUILD_SECONDS:g} s" if code is None else f"failed ({how_it_ended(code)})"
        words = " ".join(map(shell_quoted, program.build))
        lines = _both_ends(process.printed.lines())
        raise LoadError(process.explained("\n  ".join([f"its build {how}: {words}", *lines])))


def _both_ends(lines: list[str]) -> list[str]:
    """A compiler gives the cause first, and a build tool gives it last."""
    if len(lines) <= 2 * _LINES_AT_EACH_END:
        return lines
    return [*lines[:_LINES_AT_EACH_END], "…", *lines[-_LINES_AT_EACH_END:]]


def _is_path(word: str) -> bool:
    return Path(word).name != word


def _executable(word: str, folder: Path) -> str:
    """In full, since Windows looks neither in a process's own folder nor for a script."""
    if not _is_path(word):
        return shutil.which(word) or word
    path = folder / word
    if path.is_file() and path.resolve().is_relative_to(folder.resolve()):
        path.chmod(path.stat().st_mode | stat.S_IXUSR)  # Archives and some disks lose it.
    return str(path)


def _why_not(word: str, folder: Path, error: OSError, trust: bool) -> str:
    is_there = os.path.isfile(folder / word)  # noqa: PTH113 (Path raises on a long name)
    if error.errno == errno.ENOEXEC:
        return (
            f"'{word}' is not a program for this machine. In bot.toml, put its interpreter before "
            "it, or give a build command that makes it."
        )
    if error.errno == errno.EACCES and not trust:
        return f"the sandbox does not let '{word}' start. If the bot is your own, give --trust."
    if error.errno != errno.ENOENT:
        return f"'{word}' cannot be started: {error.strerror}."
    if is_there and _is_path(word):
        return (
            f"the interpreter of '{word}' is missing. Check its first line, which must not end "
            "as lines do on Windows."
        )
    if is_there:
        return f"'{word}' is not on the PATH. For the file in its folder, write ./{word}."
    if _is_path(word):
        return f"there is no file '{word}'. Correct the path, or build the file in bot.toml."
    if " " in word:
        return f"there is no program '{word}'. In bot.toml, put each word in quotes of its own."
    return f"'{word}' is not installed, or is not on the PATH. Install it, or correct bot.toml."
