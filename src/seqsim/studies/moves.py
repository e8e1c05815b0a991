"""Every event of a run's games, as a frame or as a file."""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import BinaryIO, NamedTuple

import loky
import numpy as np
import polars as pl

from seqsim.engine.notation import EVENT_COUNT
from seqsim.engine.outcome import FIRST_MEASURE, KIND, SEAT, TURN
from seqsim.errors import InputError, RunError
from seqsim.files import PathLike, new_file, user_path, whole_file
from seqsim.games.spec import Column
from seqsim.plans.options import Conditions
from seqsim.progress import Progress
from seqsim.report.render.csv_file import stream_csv
from seqsim.runs.folder import RunFolder
from seqsim.runs.looking import Looker, PlayAgain
from seqsim.runs.reading import scan_rows
from seqsim.runs.rows import nullable
from seqsim.studies.replay import GameIds, GameReader, wanted_games
from seqsim.wording import command
from seqsim.workers.process_group import ProcessGroup

_TURNS_AT_ONCE = 100_000
_FEWEST_BATCHES = 16  # So that the threads can share a few slow games.
_SAMPLE = 1000  # Games, for how long they are.


MAX_ROWS = 20_000_000  # In a frame, where they take about 1.7 GB.

_RANGES_WORTH_COUNTING = 1000
# Cards are plain text, so that users can take their names apart.
_CARDS_AS_TEXT = pl.col(pl.Enum).exclude("entrant", "do").cast(pl.String)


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


def _stream_parquet(frames: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    """Polars cannot add to a file, so the frames wait in a folder that not even a kill leaves."""
    group, parts = ProcessGroup(), list[Path]()
    try:
        for frame in frames:
            parts.append(group.folder / str(len(parts)))
            frame.write_ipc(parts[-1], compression="lz4")
        pl.scan_ipc(parts, glob=False).sink_parquet(file, compression_level=1)
    finally:
        group.clear()


class WrittenMoves(NamedTuple):
    """What `seqsim moves` has written."""

    path: Path
    games: int
    rows: int


def read_moves(
    reader: GameReader, games: GameIds | None, workers: int | None, quiet: bool
) -> pl.DataFrame:
    """The rows in memory, unless there are too many."""
    folder, rows, frames = reader.folder, 0, []
    ids = wanted_games(folder, games)
    if folder.store.files and len(ids) <= _RANGES_WORTH_COUNTING:
        wanted = pl.any_horizontal(
            False, *(pl.col("game").is_between(it.start, it[-1]) for it in ids)
        )
        turns = scan_rows(folder).filter(wanted).select(pl.col("turns").cast(pl.Int64).sum())
        _check_size(
            folder, turns.collect().item()
        )  # Every turn has a row, so most are refused now.
    with closing(_frames(reader, ids, workers, quiet)) as made:
        for frame in made:
            _check_size(folder, rows := rows + frame.height)
            frames.append(frame.with_columns(_CARDS_AS_TEXT))
    return pl.concat(frames)


def write_moves(
    reader: GameReader, games: GameIds | None, out: PathLike, workers: int | None = None
) -> WrittenMoves:
    """Writes the rows to a new Parquet or CSV file, whole or not at all."""
    folder, out = reader.folder, user_path(out, "--out")
    _check_target(out, folder)
    ids, is_csv, rows = wanted_games(folder, games), out.suffix.lower() == ".csv", 0

    def counted(frames: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        nonlocal rows
        for frame in frames:
            rows += frame.height
            yield frame if is_csv else frame.with_columns(_CARDS_AS_TEXT)

    try:
        with (
            closing(_frames(reader, ids, workers, quiet=False)) as frames,
            whole_file(out, may_replace=False) as file,
        ):
            (stream_csv if is_csv else _stream_parquet)(counted(frames), file)
    except (OSError, pl.exceptions.ComputeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise RunError(
            f"{out} could not be written: {cause}. Mend that, or give another --out."
        ) from None
    return WrittenMoves(out, sum(map(len, ids)), rows)


def _frames(
    reader: GameReader, ids: list[range], workers: int | None, quiet: bool
) -> Generator[pl.DataFrame, None, None]:
    conditions = Conditions(workers, quiet=quiet)
    threads, progress = conditions.workers or loky.cpu_count(), Progress(conditions.quiet)
    with reader.playing_again() as play_again, progress.explaining_compiles():
        yield from move_frames(reader.looker, ids, threads, progress, play_again)


def _check_size(folder: RunFolder, rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(
            f"These games have more than {MAX_ROWS:,} moves, which is the limit for a frame in "
            "memory. Ask for fewer, as in run.moves(range(10_000)), or write them all to a file: "
            f"{command('moves', folder.path, '--out', 'moves.parquet')}"
        )


def _check_target(out: Path, folder: RunFolder) -> None:
    if out.suffix.lower() not in (".parquet", ".csv"):
        raise InputError(f"--out must end in .parquet or .csv, and {out} does not.")
    new_file(out, "--out", folder)
