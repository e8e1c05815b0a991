"""Plays some of a run's games again with the folder's code, in the sandbox unless it is trusted."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

import polars as pl

from seqsim.bots.definition import WillNotLoadError
from seqsim.engine.heartbeat import NOBODY
from seqsim.errors import RunError
from seqsim.plans.options import Conditions
from seqsim.plans.plan import Plan
from seqsim.plans.seatings import Block
from seqsim.progress import Progress
from seqsim.runs.folder import RunFolder
from seqsim.runs.playing import play_games
from seqsim.runs.reading import scan_rows
from seqsim.runs.rows import Games, together
from seqsim.wording import command
from seqsim.workers.pool import WorkerPool

if TYPE_CHECKING:
    from seqsim.runs.looking import PlayAgain


def play_ids(pool: WorkerPool, planned: Plan, games: list[int]) -> Games:
    """Plays these games, each up to any fault. Only their own entrants are loaded."""
    plan, blocks = planned, []
    places = sorted({(plan.numbering.seating(it), plan.numbering.deal(it)) for it in games})
    for (seating, _), row in groupby(enumerate(places), lambda it: (it[1][0], it[1][1] - it[0])):
        deals = [deal for _, (_, deal) in row]
        blocks.append(Block(range(deals[0], deals[-1] + 1), range(seating, seating + 1)))
    seated = {name for block in blocks for name in plan.seatings[block.seatings.start]}
    absent = {name: {"cause": "withdrawn", "reason": ""} for name in {*plan.names} - seated}
    again = planned.changed(on_error="forfeit", withdrawn=absent)
    sink, faults = play_games(pool, again, blocks, may_withdraw=False)
    if faults and faults[0].game == NOBODY:
        raise WillNotLoadError(plan.names[faults[0].entrant], faults[0].detail)
    return together(sink.parts)


@contextmanager
def moves_by_playing(folder: RunFolder, conditions: Conditions) -> Iterator["PlayAgain"]:
    """For games whose moves were never stored. No process is started unless there is one."""
    with ExitStack() as stack:
        pools: list[WorkerPool] = []

        def records_of(games: list[int]) -> pl.DataFrame:
            planned = folder.planned(conditions.trust).changed(time_limit=conditions.time_limit)
            if not pools:
                where = "" if conditions.trust else ", in the sandbox"
                Progress().say(f"{folder.path} stored no moves, so its bots play again{where}.")
                pools.append(stack.enter_context(WorkerPool(replace(conditions, quiet=True))))
            rows, records = play_ids(pools[0], planned, games)
            stored = scan_rows(folder).filter(pl.col("game").is_in(games)).select("game", "trace")
            same = rows.join(stored.collect(), on=["game", "trace"])["game"]
            for game in set(games) - set(
                records["game"].filter(records["game"].is_in(same.implode()))
            ):
                raise RunError(
                    f"The moves of game {game} were not stored, and it went otherwise when it was "
                    "played again. One of its strategies does not repeat: it may keep state "
                    "between games, read the clock, or have met a limit. To find out: "
                    f"{command('strategies', 'check')} ENTRANT"
                )
            return records

        yield records_of
