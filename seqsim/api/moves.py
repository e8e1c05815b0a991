"""Every move of a run, as a frame or as a file."""

from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import loky
import polars as pl

from seqsim.api.new_file import new_file
from seqsim.api.replay import GameIds, GameReader, wanted_games
from seqsim.errors import InputError, RunError
from seqsim.files import PathLike, whole_file
from seqsim.paths import user_path
from seqsim.progress import Progress
from seqsim.report.render.csv_file import stream_csv
from seqsim.report.render.parquet_file import stream_parquet
from seqsim.runs.folder import RunFolder
from seqsim.runs.options import Conditions
from seqsim.shell import command
from seqsim.tournament.moves import move_frames
from seqsim.tournament.reading import scan_rows

MAX_ROWS = 20_000_000  # In a frame, where they take about 1.7 GB.

_RANGES_WORTH_COUNTING = 1000
# Cards are plain text, so that users can take their names apart.
_CARDS_AS_TEXT = pl.selectors.enum().exclude("entrant", "do").cast(pl.String)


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
            (stream_csv if is_csv else stream_parquet)(counted(frames), file)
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
