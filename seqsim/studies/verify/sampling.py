"""Runs a game's sampler over many deals, on several cores."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import loky

from seqsim.games.odds import Sampler
from seqsim.games.spec import find_game
from seqsim.progress import Progress
from seqsim.runs.options import TableSetup

# Deals between chances to interrupt.
_CHUNK = 100_000


def count_chances(
    setup: TableSetup, deals: int, workers: int | None, progress: Progress
) -> Counter[str]:
    """In how many of the first deals each chance came up. The workers make no difference to it.

    Samplers run none of the user's code and release the GIL, so threads serve as workers.
    """
    starts = range(0, deals, _CHUNK)
    with progress.explaining_compiles():
        samplers = [_ready(setup) for _ in starts[: workers or loky.cpu_count()]]
    counts: Counter[str] = Counter()
    with ThreadPoolExecutor(len(samplers)) as pool, progress.counting(deals, "Sampling"):
        for first in range(0, len(starts), len(samplers)):
            batch = starts[first : first + len(samplers)]
            chunks = [range(start, min(start + _CHUNK, deals)) for start in batch]
            for found in pool.map(lambda sampler, chunk: sampler.count(chunk), samplers, chunks):
                counts.update(found)
            progress.add(sum(map(len, chunks)))
            progress.show()
    return counts


def _ready(setup: TableSetup) -> Sampler:
    """A sampler whose code is compiled, which threads must not race to do."""
    rules = setup.rules
    sampler = find_game(rules.game).sampler_type()(rules, setup.players, setup.sides, setup.seed)
    sampler.count(range(0))
    return sampler
