"""How memory, time and disk grow with a run, and how well workers share it.

Run it on an idle machine: python -m benchmarks.scale [--sizes 1M 10M 100M] [--parts size ...]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from seqsim.plans.options import parse_count

PAIRINGS = 10  # Of the default field.
MOST_MEGABYTES = 600
MOST_GROWTH = 1.25
MOST_BYTES_A_GAME = 25
LEAST_SPEED_UP = 1.8
LEAST_BUSY = 0.9
LOOK_EVERY = 0.1
SLOW_BOT = """
from seqsim import gain, strategy

@strategy(compiled=False)
def slow(view, move):
    return gain(view, move) + sum(range(2_000)) * 0
"""


@dataclass
class Usage:
    """What a command used. Memory is resident memory, in megabytes."""

    seconds: float = 0.0
    main_peak: float = 0.0
    worker_peak: float = 0.0
    child_seconds: dict[int, float] = field(default_factory=dict)

    def look_at(self, main: psutil.Process) -> None:
        """Takes one sample."""
        with suppress(psutil.Error, OSError):
            self.main_peak = max(self.main_peak, peak_megabytes(main))
            for child in main.children():
                self.worker_peak = max(self.worker_peak, peak_megabytes(child))
                self.child_seconds[child.pid] = sum(child.cpu_times()[:2])


def peak_megabytes(process: psutil.Process) -> float:
    """Linux keeps a high-water mark; elsewhere a peak between two samples is missed."""
    if sys.platform == "linux":
        for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
            if line.startswith("VmHWM"):
                return int(line.split()[1]) * 1024 / 1e6
    return float(process.memory_info().rss / 1e6)


def measure(*arguments: object) -> Usage:
    """Runs a seqsim command, start-up and all."""
    usage, started = Usage(), time.perf_counter()
    command = [sys.executable, "-m", "seqsim", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as running:
        main = psutil.Process(running.pid)
        while running.returncode is None:
            usage.look_at(main)
            with suppress(subprocess.TimeoutExpired):
                running.wait(LOOK_EVERY)
    if running.returncode:
        sys.exit(f"seqsim {arguments[0]} failed.")
    usage.seconds = time.perf_counter() - started
    return usage


def tournament(folder: Path, games: int, *options: object) -> tuple[Path, Usage]:
    """Plays so many games for each pairing into a new folder."""
    run = Path(tempfile.mkdtemp(dir=folder))
    return run, measure("tournament", "--games", games, "--out", run, *options)


def by_size(folder: Path, sizes: Sequence[int]) -> Iterator[tuple[str, bool]]:
    """The quickest pairing, which is the hardest on the store, at each size on two workers."""
    print("| Games | tournament s | main MB | worker MB | report s | report MB | Bytes a game |")
    print("|--:|--:|--:|--:|--:|--:|--:|")
    peaks, disk = [], []
    for games in sizes:
        run, played = tournament(folder, games, "random", "twin=random", "--workers", 2)
        disk.append(sum(path.stat().st_size for path in run.rglob("*") if path.is_file()) / games)
        report = measure("report", run)
        peaks.append((played.main_peak, played.worker_peak, report.main_peak))
        print(
            f"| {games:,} | {played.seconds:.1f} | {played.main_peak:.0f} "
            f"| {played.worker_peak:.0f} | {report.seconds:.1f} | {report.main_peak:.0f} "
            f"| {disk[-1]:.1f} |",
            flush=True,
        )
    for name, each in zip(("main", "worker", "report"), zip(*peaks, strict=True), strict=True):
        growth = max(each) / min(each)
        holds = growth <= MOST_GROWTH and max(each) <= MOST_MEGABYTES
        yield f"Memory of {name}: at most {max(each):.0f} MB, within {growth - 1:.0%}", holds
    yield f"Disk: at most {max(disk):.1f} bytes a game", max(disk) <= MOST_BYTES_A_GAME


def two_workers(folder: Path, games: int) -> Iterator[tuple[str, bool]]:
    """The same run on one worker and on two."""
    one, two = (tournament(folder, games // PAIRINGS, "--workers", n)[1].seconds for n in (1, 2))
    sentence = f"{games:,} games: {one:.1f} s on one worker, {two:.1f} s on two"
    yield f"{sentence}, {one / two:.2f} times as fast", one / two >= LEAST_SPEED_UP


def mixed_field(folder: Path, games: int) -> Iterator[tuple[str, bool]]:
    """One slow plain-Python entrant among compiled ones, on two workers."""
    (folder / "slow.py").write_text(SLOW_BOT)
    entrants = (folder / "slow.py", "random", "greedy", "blocking")
    usage = tournament(folder, games, *entrants, "--workers", 2)[1]
    least, most = (seconds / usage.seconds for seconds in sorted(usage.child_seconds.values())[-2:])
    sentence = f"Mixed field: workers busy for {least:.0%} and {most:.0%} of {usage.seconds:.1f} s"
    yield sentence, least >= LEAST_BUSY


def main() -> None:
    """Prints the measurements, and exits with 1 if one misses its goal."""
    parser = argparse.ArgumentParser(description=__doc__)
    sizes = [10**6, 10**7, 10**8]
    parser.add_argument("--sizes", nargs="+", type=parse_count, default=sizes, help="games in all")
    parser.add_argument("--worker-games", type=parse_count, default=4 * 10**6, help="games in all")
    parser.add_argument("--mixed-games", type=parse_count, default=4_000, help="for each pairing")
    names = ["size", "workers", "mixed"]
    parser.add_argument("--parts", nargs="+", choices=names, default=names)
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}\n")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        tournament(folder, 100)  # Fills the cache, so that no measurement includes compiling.
        parts = {
            "size": by_size(folder, options.sizes),
            "workers": two_workers(folder, options.worker_games),
            "mixed": mixed_field(folder, options.mixed_games),
        }
        findings = [finding for name in options.parts for finding in parts[name]]
    for sentence, holds in findings:
        print(f"{'ok    ' if holds else 'MISSED'} {sentence}")
    sys.exit(not all(holds for _, holds in findings))


if __name__ == "__main__":
    main()
