"""Every event of a run's games, as frames."""

from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
import polars as pl

from seqsim.engine.notation import EVENT_COUNT
from seqsim.engine.sheet import FIRST_MEASURE, KIND, SEAT, TURN
from seqsim.games.spec import Column
from seqsim.progress import Progress
from seqsim.runs.rows import nullable
from seqsim.tournament.looking import Looker, PlayAgain

_TURNS_AT_ONCE = 100_000
_FEWEST_BATCHES = 16  # So that the threads can share a few slow games.
_SAMPLE = 1000  # Games, for how long they are.


def move_frames(
    looker: Looker, ids: Sequence[range], threads: int, progress: Progress, play_again: PlayAgain
) -> Generator[pl.DataFrame, None, None]:
    """The rows of `moves` in at least one frame, with all text as enums."""
    batches = looker.batches(ids, _batch_size(looker, ids), play_again)
    running: deque[tuple[Future[pl.DataFrame], int]] = deque()

    def next_frame() -> pl.DataFrame:
        frame, games = running.popleft()
        progress.add(games)
        progress.show()
        return frame.result()

    # The engine's loops let other threads run.
    with progress.counting(sum(map(len, ids)), "Replaying"), ThreadPoolExecutor(threads) as pool:
        yield _frame(looker, None)
        for number, batch in enumerate(batches):
            running.append((pool.submit(_frame, looker, batch), len(batch)))
            if len(running) > threads or not number:  # The first compiles for all.
                yield next_frame()
        while running:
            yield next_frame()


def _batch_size(looker: Looker, ids: Sequence[range]) -> int:
    store = looker.folder.store
    first_file = [store.rows(deals, ["turns"]) for deals in list(store.files)[:1]]
    turns = [each for rows in first_file for each in rows["turns"][:_SAMPLE]]
    in_memory = _TURNS_AT_ONCE * len(turns) // max(sum(turns), 1)
    shared = sum(map(len, ids)) // _FEWEST_BATCHES
    return max(min(in_memory or _SAMPLE, shared), _FEWEST_BATCHES)


def _frame(looker: Looker, batch: pl.DataFrame | None) -> pl.DataFrame:
    stepper, plan = looker.stepper, looker.folder.plan
    names, sides = stepper.measure_names(), range(plan.sides)
    sheets = [np.empty((FIRST_MEASURE + len(names), 0), np.int32)]
    games, events = [looker.no_rows], [np.empty(0, np.int32)]
    for rows, recorded, _ in looker.read(batch) if batch is not None else ():
        deals = rows["deal"].to_numpy().copy()
        sheets.append(stepper.sheet_of(deals, recorded.moves, recorded.counts))
        games.append(rows)
        events.append(recorded.counts[EVENT_COUNT])
    rows, sheet = pl.concat(games, how="diagonal"), np.hstack(sheets)
    owner = np.repeat(np.arange(len(rows)), np.concatenate(events))  # Each event's row.
    places = rows["place"].to_numpy() if len(rows) else owner
    order = np.argsort(places[owner], kind="stable")
    order = order[stepper.is_narrated(sheet)[order]]
    sheet, owner = sheet.take(order, axis=1), owner[order]
    seats = sheet[SEAT].astype(np.int8)
    mover = owner * plan.sides + seats % plan.sides  # In a table of games by sides.
    entrants = np.column_stack([rows[f"side{side}"].to_physical().cast(pl.Int16) for side in sides])
    scores = np.column_stack([rows[f"score{side}"] for side in sides])
    kinds = np.searchsorted(sorted(stepper.event_names), sheet[KIND]).astype(np.int8)
    columns = {
        **{name: Column(rows[name].to_numpy()[owner]) for name in ("game", "deal")},
        "turn": Column(sheet[TURN]),
        "seat": Column(seats),
        "side": Column(seats % plan.sides),
        "entrant": Column(entrants.take(mover), plan.names),
        "do": Column(kinds, [name for _, name in sorted(stepper.event_names.items())]),
        **stepper.event_columns(sheet),
        "score": Column(scores.take(mover)),
        **dict(zip(names, map(Column, sheet[FIRST_MEASURE:].astype(np.int16)), strict=True)),
    }
    return pl.DataFrame({name: _series(column) for name, column in columns.items()})


def _series(column: Column) -> pl.Series:
    numbers, labels = nullable(column.numbers, column.numbers.dtype.type), column.labels
    return numbers if labels is None else pl.Series(labels, dtype=pl.Enum(labels)).gather(numbers)
