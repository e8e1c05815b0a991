"""Reads a run's stored rows back."""

import polars as pl

from seqsim.errors import InputError
from seqsim.runs.folder import RunFolder
from seqsim.runs.plan import Plan
from seqsim.runs.store import Inventory, read_rows
from seqsim.stats.tally import Tally


def sound_inventory(folder: RunFolder) -> Inventory:
    """A run's files. It may be unfinished, but a damaged or empty one is refused."""
    refuse_damaged(folder)
    if not folder.inventory.files:
        resume = folder.resume_command()
        raise InputError(f"{folder.path} is unfinished, with no games yet. To play them: {resume}")
    return folder.inventory


def refuse_damaged(folder: RunFolder) -> None:
    """Refuses to count a run that has a damaged file."""
    for path, fault in folder.inventory.damaged.items():
        resume = folder.resume_command()
        raise InputError(f"{path} {fault}. To set it aside and play its games again: {resume}")


def new_tally(plan: Plan) -> Tally:
    """An empty tally for a plan's rows."""
    return Tally(plan.names, plan.numbered_seatings)


def read_tally(folder: RunFolder) -> Tally:
    """The tally of the stored games."""
    plan, inventory = folder.plan, folder.inventory
    tally = new_tally(plan)
    by_side = [f"{column}{side}" for column in ("side", "score") for side in range(plan.sides)]
    for rows in read_rows(
        inventory, ["game", "deal", "end", "turns", "forfeiter", "cause", *by_side]
    ):
        tally.add(rows)
    return tally


def scan_rows(folder: RunFolder) -> pl.LazyFrame:
    """The stored rows in order, read only as far as a query needs them."""
    return pl.scan_parquet(list(folder.inventory.files.values()), glob=False)
