"""Runs the parts that are named, or all: `order`, `luck` and `cost`."""

import json
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from statistics import NormalDist, mean
from typing import Any

import numpy as np
import polars as pl
from scipy.stats import spearmanr

from seqsim import Run, play_league, play_tournament

HERE = Path(__file__).parent
BOTS, GAMES, REPEATS = 60, 6_000, 3
_SPREAD = NormalDist(0.39, 0.16)  # It gives ratings a standard deviation of about 80 Elo.
SLIPS = [_SPREAD.inv_cdf((bot + 0.5) / BOTS) for bot in range(BOTS)]
FIELD = [
    f"b{bot:02}={HERE / 'careless.py'}:slips={slips:.4f},number={bot}"
    for bot, slips in enumerate(SLIPS)
]
MEASURED = [0, 2, 10, 30, 49, 57, 59]  # The ratings of the rest lie on a smooth curve between.
OWN: dict[str, Any] = {"trust": True, "quiet": True}
PAIRS = [
    ("random", f"careless={HERE / 'careless.py'}:slips=0.9"),
    ("beginner", "greedy"),
    ("greedy", "line-value"),
    ("expert", "master"),
]


def order(folders: Iterator[Path]) -> None:
    """Rank correlations with the truth, which 420,000 games between seven bots give."""

    def elo(run: Run, column: str = "elo") -> Any:
        by_name = run.standings.filter(pl.col("entrant").str.contains(r"^b\d")).sort("entrant")
        return by_name[column].to_numpy()

    def tournament(games: int, seed: int, **more: Any) -> Run:
        return play_tournament(FIELD, games=games, seed=seed, out=next(folders), **OWN, **more)

    def report(name: str, runs: list[Run]) -> float:
        found = [spearmanr(truth, elo(run))[0] for run in runs]
        each = ", ".join(f"{it:.3f}" for it in found)
        print(f"{name}, {len(runs[0].games):,} games: {mean(found):.3f} ({each})", flush=True)
        return float(mean(found))

    some = [FIELD[bot] for bot in MEASURED]
    known = elo(play_tournament(some, games=20_000, seed=0, out=next(folders), **OWN))
    truth = np.polynomial.Polynomial.fit(np.take(SLIPS, MEASURED), known, 3)(np.array(SLIPS))
    truth, seeds = truth - truth.mean(), range(1, REPEATS + 1)
    print(f"{BOTS} bots, whose ratings have a standard deviation of {truth.std():.0f} Elo")
    leagues = [play_league(next(folders), FIELD, games=GAMES, seed=it, **OWN) for it in seeds]
    mark = report("League", [*leagues])
    is_covered = [(elo(it, "elo_low") <= truth) & (truth <= elo(it, "elo_high")) for it in leagues]
    print(f"  {np.sum(is_covered)} of its {np.size(is_covered)} intervals hold the truth")
    for games in (4, 8, 16, 32, 64):
        if report("Round robin", [tournament(games, seed) for seed in seeds]) >= mark:
            break
    for games in (100, 200, 400, 800, 1600):
        if report("Gauntlet", [tournament(games, it, against="greedy") for it in seeds]) >= mark:
            break


def luck(folders: Iterator[Path]) -> None:
    """The share of the games that gives the same interval, once luck is taken out."""
    for pair in PAIRS:
        rows = play_league(next(folders), pair, games=1_000, seed=1, **OWN).games
        is_first = pl.col("side0") == pair[0]
        own = (
            pl.when(is_first).then(f"{name}0").otherwise(f"{name}1").mean().alias(name)
            for name in ("score", "luck")
        )
        deals = rows.group_by("deal").agg(own)
        share = 1 - np.corrcoef(deals["score"], deals["luck"])[0, 1] ** 2
        margin = 1.96 * deals["luck"].to_numpy().std() / len(deals) ** 0.5
        print(
            f"{pair[0]} and {pair[1].partition('=')[0]}, {len(rows):,} games: "
            f"{share:.0%} of the games are needed. "
            f"The mean luck is {deals['luck'].to_numpy().mean():+.3f} ± {margin:.3f}.",
            flush=True,
        )


def cost(folders: Iterator[Path]) -> None:
    """What choosing tables and storing games take, beside the bots' own time."""
    field, path = [f"{HERE / 'slow.py'}:number={bot}" for bot in range(200)], next(folders)
    play_league(path, field, games=2, seed=1, **OWN)
    before, began = time.process_time(), time.monotonic()
    games = len(play_league(path, games=200, **OWN).games)
    used, passed = time.process_time() - before, time.monotonic() - began
    clocks = json.loads((path / "clocks.json").read_text())["entrants"].values()
    thinking = sum(seconds for _, seconds, *_ in clocks)
    print(
        f"200 entrants at 10 ms a move, {games} games in {passed:.0f} s: the bots thought for "
        f"{thinking:.0f} s, and the league itself used {used:.1f} s ({used / thinking:.1%})"
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (order, luck, cost)}
    with tempfile.TemporaryDirectory() as scratch:
        new_folders = (Path(scratch, str(number)) for number in count())
        for name in sys.argv[1:] or parts:
            parts[name](new_folders)
