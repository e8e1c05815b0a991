"""Reads a run's stored rows back."""

from dataclasses import replace

import polars as pl

from seqsim.errors import InputError
from seqsim.plans.plan import Plan
from seqsim.runs.folder import RunFolder
from seqsim.runs.store import Store
from seqsim.stats.results import Results
from seqsim.stats.tally import Tally
from seqsim.wording import counted


def sound_store(folder: RunFolder) -> Store:
    """A run's games. It may be unfinished, but a damaged or empty one is refused."""
    refuse_damaged(folder)
    if not (folder.store.files or folder.store.stopped()):
        resume = folder.resume_command()
        raise InputError(f"{folder.path} is unfinished, with no games yet. To play them: {resume}")
    return folder.store


def counted_store(folder: RunFolder) -> Store:
    """The same, for results. Those count only the deals that every seating has played."""
    if not (store := sound_store(folder)).deals:
        raise InputError(
            f"{folder.path} has {counted(store.games, 'game')}, but no deal that every seating "
            f"has played, so it has no results yet. To go on: {folder.resume_command()}"
        )
    return store


def refuse_damaged(folder: RunFolder) -> None:
    """Refuses to count a run that has a damaged file."""
    for path, fault in folder.store.damaged.items():
        resume = folder.resume_command()
        raise InputError(f"{path} {fault}. To set it aside and play its games again: {resume}")


def new_tally(plan: Plan) -> Tally:
    """An empty tally for a plan's rows."""
    if plan.league:  # It can tell of the games, but not of who played them.
        return Tally(["all"], [[0] * plan.sides] * plan.sides)
    return Tally(plan.names, plan.numbered_seatings)


def read_tally(folder: RunFolder) -> Tally:
    """The tally of the stored games."""
    plan = folder.plan
    tally = new_tally(plan)
    by_side = [f"{column}{side}" for column in ("side", "score") for side in range(plan.sides)]
    columns = ["game", "deal", "end", "turns", "forfeiter", "cause", *by_side]
    for rows in folder.store.whole_deals(columns):
        tally.add(rows)
    return tally


def scan_rows(folder: RunFolder) -> pl.LazyFrame:
    """The stored rows in order, read only as far as a query needs them."""
    return folder.store.scan()


def with_times(results: Results, folder: RunFolder) -> Results:
    """The results with each entrant's time a move in the standings, if any has had a process."""
    if not (clocks := {name: it for name, it in folder.clocks().items() if it.moves > 0}):
        return results
    own = [clocks.get(name) for name in results.standings["entrant"]]
    standings = results.standings.with_columns(
        pl.Series("seconds_per_move", [it and it.seconds / it.moves for it in own], pl.Float64),
        pl.Series("slowest_move", [it and it.slowest for it in own], pl.Float64),
    )
    if folder.plan.warnings > 1:
        standings = standings.with_columns(
            warnings=pl.Series([it.warnings if it else 0 for it in own])
        )
    return replace(results, standings=standings)
