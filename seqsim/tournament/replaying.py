"""Plays a run's games again by their ids, and checks each against its stored row."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from seqsim.engine.outcome import TRACE_ROW
from seqsim.errors import InputError, RunError
from seqsim.games.spec import TRANSCRIPT_FORMAT, Transcript
from seqsim.runs.folder import RunFolder
from seqsim.runs.played import Numbers
from seqsim.runs.store import read_file_rows
from seqsim.shell import command
from seqsim.workers.messages import ReplayRequest
from seqsim.workers.pool import WorkerPool

_TRANSCRIPTS_AT_ONCE = 200
_NOT_PLAYED = ["load", "withdrawn"]
_FILES_KEPT = 2
# What is needed of a stored row.
_SCHEMA = pl.Schema(
    {
        "game": pl.Int64(),
        "winner": pl.Int8(),
        "end": pl.String(),
        "turns": pl.Int32(),
        "forfeiter": pl.Int8(),
        "cause": pl.String(),
        "trace": pl.UInt32(),
    }
)
_WAS_PLAYED = ~pl.col("cause").is_in(_NOT_PLAYED).fill_null(False)


class Batch(NamedTuple):
    """Some games that have been played again."""

    rows: pl.DataFrame  # One for each id, in order, with nulls where no row is stored yet.
    played: pl.DataFrame  # The same, without the games that a withdrawal kept from being played.
    answer: Any  # What the worker made of those.

    def check(self) -> None:
        """Refuses an answer whose `outcomes` are not those of the stored games."""
        traces = self.answer.outcomes[TRACE_ROW].astype(np.uint32).tolist()
        for game, stored, trace in zip(*self.played["game", "trace"], traces, strict=True):
            _check(game, stored, trace)


def stored_rows(folder: RunFolder, ids: Sequence[range], at_once: int) -> Iterator[pl.DataFrame]:
    """The rows of games in batches, of which there is at least one."""
    files, numbering = folder.inventory.files, folder.plan.numbering
    paths, held = list(files.values()), list(map(numbering.games, files))
    starts = [games.start for games in held]

    @lru_cache(_FILES_KEPT)
    def read(file: int) -> pl.DataFrame:
        return read_file_rows(paths[file], _SCHEMA.names()).cast(_SCHEMA)

    def rows_of(games: Numbers) -> pl.DataFrame:
        found, in_file = [_SCHEMA.to_frame()], np.searchsorted(starts, games, "right") - 1
        for file in np.unique(in_file[in_file >= 0]).tolist():
            places = np.unique(games[in_file == file]) - starts[file]
            found.append(read(file)[places[places < len(held[file])]])
        wanted = pl.DataFrame({"game": games})
        return wanted.join(pl.concat(found), on="game", how="left", maintain_order="left")

    waiting = chain.from_iterable(ids)
    for _ in range(0, max(sum(map(len, ids)), 1), at_once):
        yield rows_of(np.fromiter(islice(waiting, at_once), np.int64))


def replay_batches(
    pool: WorkerPool, folder: RunFolder, ids: Sequence[range], request: ReplayRequest, at_once: int
) -> Iterator[Batch]:
    """Games in batches, yet to be checked. One of the plan that has no row is simply played."""
    planned = folder.planned().changed(time_limit=pool.conditions.time_limit)
    sent: deque[pl.DataFrame] = deque()

    def games_to_play() -> Iterator[list[int]]:
        for rows in stored_rows(folder, ids, at_once):
            sent.append(rows)
            yield rows.filter(_WAS_PLAYED)["game"].to_list()

    for answer in pool.replay(request, planned, games_to_play()):
        rows = sent.popleft()
        yield Batch(rows, rows.filter(_WAS_PLAYED), answer)


def replay(pool: WorkerPool, folder: RunFolder, ids: Sequence[range]) -> Iterator[Transcript]:
    """Each game's transcript."""
    for batch in replay_batches(pool, folder, ids, "record", _TRANSCRIPTS_AT_ONCE):
        transcripts = iter(batch.answer)
        for row in batch.rows.iter_rows(named=True):
            transcript = (
                _unplayed(folder, row) if row["cause"] in _NOT_PLAYED else next(transcripts)
            )
            _check(row["game"], row["trace"], transcript["trace"])
            yield transcript


def moves_by_game(
    pool: WorkerPool, folder: RunFolder, ids: Sequence[range]
) -> Iterator[tuple[int, list[int]]]:
    """Each played game's id and packed moves, the forced ones included."""
    for batch in replay_batches(pool, folder, ids, "keep_moves", _TRANSCRIPTS_AT_ONCE):
        for game, trace, recorded in zip(*batch.played["game", "trace"], batch.answer, strict=True):
            _check(game, trace, int(recorded.outcomes[TRACE_ROW, 0].astype(np.uint32)))
            yield game, recorded.moves.tolist()


def stored_moves(pool: WorkerPool, folder: RunFolder, game: int) -> list[int]:
    """Those of one game."""
    if moves := dict(moves_by_game(pool, folder, [range(game, game + 1)])):
        return moves[game]
    raise InputError(f"Game {game} was not played, since an entrant had been withdrawn.")


def _check(game: int, stored: int | None, trace: int) -> None:
    if stored not in (None, trace):
        raise RunError(
            f"Game {game} went otherwise than in the run, so one of its strategies does "
            "not repeat: it may keep state between games, read the clock, or have met "
            f"the time limit. To find out: {command('strategies', 'check')} ENTRANT"
        )


def _unplayed(folder: RunFolder, row: dict[str, Any]) -> Transcript:
    plan = folder.plan
    entrants = plan.seatings[plan.numbering.seating(row["game"])]
    reason = plan.withdrawal_reasons.get(entrants[row["forfeiter"]], "")
    return {
        "format": TRANSCRIPT_FORMAT,
        "game": row["game"],
        "players": plan.players,
        "entrants": list(entrants),
        "events": [],
        **{key: row[key] for key in ("winner", "end", "turns", "forfeiter", "cause")},
        "detail": f"it was withdrawn, so the game was not played; {reason}",
        "trace": row["trace"],
    }
