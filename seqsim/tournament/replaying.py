"""Plays a run's games again by their ids, and checks each against its stored row."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

import polars as pl

from seqsim.errors import InputError, RunError
from seqsim.games.spec import TRANSCRIPT_FORMAT, Transcript
from seqsim.runs.folder import RunFolder, command
from seqsim.runs.store import take_inventory
from seqsim.tournament.planning import Draft
from seqsim.workers.pool import WorkerPool

_BATCH = 200
_IDS = re.compile(r"([0-9]{1,18})(?:[-–]([0-9]{1,18}))?")
_NOT_PLAYED = ("load", "withdrawn")


def parse_game_ids(typed: Sequence[str | int], games: int) -> list[range]:
    """Ids and ranges such as 0-999, checked against the size of the run."""
    ranges = []
    for text in map(str, typed):
        match = _IDS.fullmatch(text.strip().replace("_", ""))
        ids = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not ids:
            raise InputError(f"'{text}' is not a game. Give an id such as 17, or a range: 0-999.")
        if ids.stop > games:
            raise InputError(f"The run has no game {ids[-1]}. Its ids run from 0 to {games - 1}.")
        ranges.append(ids)
    return ranges


def replay(pool: WorkerPool, folder: RunFolder, ids: Sequence[range]) -> Iterator[Transcript]:
    """Each game's transcript. A game of the plan that has no row yet is simply played."""
    draft = Draft(folder.plan, folder.sources()).changed(time_limit=pool.conditions.time_limit)
    files = take_inventory(folder.games, folder.plan).files
    seatings = len(folder.plan.seatings)
    waiting = chain.from_iterable(ids)
    while games := list(islice(waiting, _BATCH)):
        paths = [
            path for deals, path in files.items() if any(g // seatings in deals for g in games)
        ]
        rows: dict[int, dict[str, Any]] = {}
        if paths:
            stored = pl.scan_parquet(paths, glob=False).filter(pl.col("game").is_in(games))
            rows = {row["game"]: row for row in stored.collect().to_dicts()}
        played = [game for game in games if rows.get(game, {}).get("cause") not in _NOT_PLAYED]
        transcripts = dict(zip(played, pool.record(draft, played), strict=True))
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
    entrants = plan.seatings[row["game"] % len(plan.seatings)]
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
