"""Every event of a run's games, as frames."""

from collections.abc import Generator, Sequence

import numpy as np
import polars as pl

from seqsim.engine.outcome import WINNERS_ROW
from seqsim.games.spec import Column
from seqsim.runs.folder import RunFolder
from seqsim.runs.played import Numbers
from seqsim.runs.rows import nullable, scores_of
from seqsim.tournament.replaying import replay_batches, stored_rows
from seqsim.workers.messages import Tabulated
from seqsim.workers.pool import WorkerPool

_TURNS_AT_ONCE = 100_000
_FEWEST_BATCHES = 16  # So that the workers can share a few slow games.
_SAMPLE = 1000  # Games, for how long they are.


def move_frames(
    pool: WorkerPool, folder: RunFolder, ids: Sequence[range]
) -> Generator[pl.DataFrame, None, None]:
    """The rows of `moves` in at least one frame, with all text as enums."""
    plan, games = folder.plan, sum(map(len, ids))
    seatings = np.array(plan.numbered_seatings, np.int16)
    with pool.progress.counting(games, "Replaying"):
        for batch in replay_batches(pool, folder, ids, "list_events", _batch_size(folder, ids)):
            batch.check()
            yield _frame(batch.played["game"].to_numpy(), batch.answer, seatings, plan.names)


def _batch_size(folder: RunFolder, ids: Sequence[range]) -> int:
    turns = next(stored_rows(folder, ids, _SAMPLE))["turns"]
    in_memory = _TURNS_AT_ONCE * turns.count() // max(turns.cast(pl.Int64).sum(), 1)
    shared = sum(map(len, ids)) // _FEWEST_BATCHES
    return max(int(min(in_memory or _SAMPLE, shared)), _FEWEST_BATCHES)


def _frame(games: Numbers, answer: Tabulated, seatings: Numbers, names: list[str]) -> pl.DataFrame:
    deals, seating = np.divmod(games, len(seatings))
    sides, winners = seatings.shape[1], answer.outcomes[WINNERS_ROW]
    scores = np.column_stack([scores_of(side)[winners] for side in range(sides)])
    # Each event's place in a table with a row for each game and a column for each side.
    mover = np.repeat(np.arange(len(games)) * sides, answer.events) + answer.columns["side"].numbers
    own = dict(answer.columns)
    columns = {
        "game": Column(np.repeat(games, answer.events)),
        "deal": Column(np.repeat(deals, answer.events)),
        **{name: own.pop(name) for name in ("turn", "seat", "side")},
        "entrant": Column(seatings[seating].take(mover), names),
        **own,
        "score": Column(scores.take(mover)),
        **answer.measures,
    }
    return pl.DataFrame({name: _series(column) for name, column in columns.items()})


def _series(column: Column) -> pl.Series:
    numbers, labels = nullable(column.numbers, column.numbers.dtype.type), column.labels
    return numbers if labels is None else pl.Series(labels, dtype=pl.Enum(labels)).gather(numbers)
