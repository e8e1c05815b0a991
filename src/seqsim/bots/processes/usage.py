"""What a bot's processes are using. Only Linux says; elsewhere they seem to use nothing."""

import mmap
import os
import shutil
import signal
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from seqsim.files import PathLike

_LEAST_FILE_BYTES = 1 << 14  # So that countless empty files count too.


class Use(NamedTuple):
    """That of one process."""

    parent: int
    group: int
    has_ended: bool
    threads: int
    memory: int  # Bytes that it alone has touched; a library that it reads is not among them.


def groups() -> dict[int, list[int]]:
    """Every process, by its group."""
    found = defaultdict(list)
    for process in _numbers("/proc"):
        with suppress(OSError):
            found[os.getpgid(process)].append(process)
    return found


def last_process() -> str:
    """The number of the one that the machine began last."""
    return _read("/proc/loadavg").rpartition(" ")[2]


def use_of(process: int) -> Use | None:
    """None if it has gone."""
    lines = (line.partition(":") for line in _read(f"/proc/{process}/status").splitlines())
    status = {key: value.split()[0] for key, _, value in lines if value.strip()}
    if "PPid" not in status:
        return None
    memory = sum(int(status.get(key, 0)) for key in ("RssAnon", "RssShmem", "VmSwap")) * 1024
    threads, group = int(status["Threads"]), int(status.get("NSpgid", 0))
    if status["State"] == "Z" and threads > 1:  # The first thread has left, and tells nothing.
        statm = _read(f"/proc/{max(_numbers(f'/proc/{process}/task'), default=0)}/statm").split()
        memory = int(statm[1]) * mmap.PAGESIZE if statm else 0
    return Use(int(status["PPid"]), group, status["State"] == "Z" and threads == 1, threads, memory)


def own_share(process: int, use: Use) -> int:
    """Its memory with shared pages divided among those that share them. This is slow to read."""
    lines = (line.split() for line in _read(f"/proc/{process}/smaps_rollup").splitlines())
    sizes = [int(it[1]) for it in lines if it[0] in ("Pss_Anon:", "Pss_Shmem:", "SwapPss:")]
    return sum(sizes) * 1024 if len(sizes) > 1 else use.memory


def children(parent: int, but_groups: Container[int]) -> list[int]:
    """A process's children, other than those in some groups."""
    others = (it for group, each in groups().items() if group not in but_groups for it in each)
    return [it for it in others if (use := use_of(it)) and use.parent == parent]


def thread_times(processes: Iterable[int]) -> dict[int, tuple[float, float]]:
    """The seconds that each of their threads has run, and has waited for a core."""
    times = {}
    for process in processes:
        for thread in _numbers(f"/proc/{process}/task"):
            if figures := _read(f"/proc/{process}/task/{thread}/schedstat").split():
                times[thread] = int(figures[0]) / 1e9, int(figures[1]) / 1e9
    return times


def is_over_size(folder: Path, processes: Iterable[int], most: int) -> bool:
    """Whether a folder, with the removed files that are still open, takes more than `most`."""
    try:
        for size in _sizes(folder, processes):
            if (most := most - max(size, _LEAST_FILE_BYTES)) < 0:
                return True
    except OSError:  # A part that cannot be read could hold anything.
        return True
    return False


def _sizes(folder: Path, processes: Iterable[int]) -> Iterator[int]:
    waiting = [os.fspath(folder)]
    while waiting:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                waiting += [entry.path] * entry.is_dir(follow_symlinks=False)
                yield entry.stat(follow_symlinks=False).st_size
    for process in processes:
        for number in _numbers(f"/proc/{process}/fd"):
            with suppress(OSError):
                if not (status := Path(f"/proc/{process}/fd/{number}").stat()).st_nlink:
                    yield status.st_size


def remove_folder(folder: PathLike) -> None:
    """Removes what a bot has written, even in folders that it made unreadable."""
    with suppress(OSError, RecursionError):
        for parent, folders, _ in os.walk(folder):
            for path in (Path(parent, name) for name in folders):
                if not path.is_symlink():
                    path.chmod(0o700)
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)


def how_it_ended(code: int) -> str:
    """A process's return code, as a signal's name if it is one."""
    return {-number: number.name for number in signal.Signals}.get(code, f"exit code {code}")


def _numbers(folder: str) -> list[int]:
    with suppress(OSError):
        return [int(name) for name in os.listdir(folder) if name.isdigit()]  # noqa: PTH208
    return []


def _read(path: str) -> str:
    with suppress(OSError), open(path, "rb", buffering=0) as file:  # noqa: PTH123 (far quicker)
        return file.read(1 << 13).decode(errors="replace")
    return ""
