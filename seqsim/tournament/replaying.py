"""Plays a run's games again by their ids, and checks each against its stored row."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

import polars as pl

from seqsim.errors import RunError
from seqsim.games.spec import TRANSCRIPT_FORMAT, Transcript
from seqsim.runs.folder import RunFolder
from seqsim.shell import command
from seqsim.workers.pool import WorkerPool

_BATCH = 200
_NOT_PLAYED = ("load", "withdrawn")


def replay(pool: WorkerPool, folder: RunFolder, ids: Sequence[range]) -> Iterator[Transcript]:
    """Each game's transcript. A game of the plan that has no row yet is simply played."""
    planned = folder.planned().changed(time_limit=pool.conditions.time_limit)
    files, deal_of = folder.inventory.files, folder.plan.numbering.deal
    waiting = chain.from_iterable(ids)
    while games := list(islice(waiting, _BATCH)):
        paths = [path for deals, path in files.items() if any(deal_of(g) in deals for g in games)]
        rows: dict[int, dict[str, Any]] = {}
        if paths:
            stored = pl.scan_parquet(paths, glob=False).filter(pl.col("game").is_in(games))
            rows = {row["game"]: row for row in stored.collect().to_dicts()}
        played = [game for game in games if rows.get(game, {}).get("cause") not in _NOT_PLAYED]
        transcripts = dict(zip(played, pool.record(planned, played), strict=True))
        for game in games:
            transcript = transcripts.get(game) or _unplayed(folder, rows[game])
            if game in rows and transcript["trace"] != rows[game]["trace"]:
                raise RunError(
                    f"Game {game} went otherwise than in the run, so one of its strategies does "
                    "not repeat: it may keep state between games, read the clock, or have met "
                    f"the time limit. To find out: {command('strategies', 'check')} ENTRANT"
                )
            yield transcript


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
