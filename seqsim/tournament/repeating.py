"""Tries whether the bots of reused games would play them the same way again."""

from typing import Any

import polars as pl

from seqsim.runs.folder import RunFolder
from seqsim.tournament.playing_again import play_ids
from seqsim.tournament.reading import scan_rows
from seqsim.workers.pool import WorkerPool

_GAMES_TRIED = 4  # For each bot.


def not_repeating(pool: WorkerPool, folder: RunFolder) -> tuple[str, ...]:
    """The entrants that chose otherwise when their last few stored games were played again."""
    plan = folder.plan
    outsiders = {it.name for it in plan.entrants if {m.hash for m in it.members} & plan.outside}
    if not (outsiders and folder.store.files):
        return ()
    sides = [f"side{side}" for side in range(plan.sides)]
    seats = (
        scan_rows(folder).select("game", "trace", *sides).unpivot(sides, index=["game", "trace"])
    )
    own = seats.filter(pl.col("value").is_in(outsiders - plan.withdrawn.keys()))
    tried = own.group_by("value").tail(_GAMES_TRIED).collect()
    if tried.is_empty():
        return ()
    rows, records = play_ids(pool, folder.planned(pool.conditions.trust), tried["game"].to_list())
    differing = rows.join(tried, on=["game", "trace"], how="anti").join(records, on="game")
    found = {
        name for row in differing.iter_rows(named=True) for name in _first_to_differ(folder, row)
    }
    return tuple(sorted(found & outsiders))


def _first_to_differ(folder: RunFolder, again: dict[str, Any]) -> list[str]:
    from seqsim.games.notation import written_move  # Most runs need no compiler in this process.
    from seqsim.tournament.looking import Looker, MovesNotStoredError

    try:
        (stored,) = Looker(folder).games([range(again["game"], again["game"] + 1)], None)
    except MovesNotStoredError:
        return [again[f"side{side}"] for side in range(folder.plan.sides)]
    stepper, written = stored.begun(), b""
    for move in stored.decisions(stepper):
        written += b"" if stepper.table.forced else written_move(stepper, move)
        if not again["moves"].startswith(written):
            break
    return [stored.entrants[stepper.table.side]]
