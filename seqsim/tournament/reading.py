"""Folds a run's stored rows into its results."""

from seqsim.errors import InputError
from seqsim.runs.folder import RunFolder, command
from seqsim.runs.plan import Plan
from seqsim.runs.store import Inventory, read_rows, take_inventory
from seqsim.stats.results import Results, summarize
from seqsim.stats.tally import Tally


def sound_inventory(folder: RunFolder) -> Inventory:
    """A run's files. It may be unfinished, but a damaged or empty one is refused."""
    inventory = take_inventory(folder.games, folder.plan)
    resume = command("resume", folder.path)
    refuse_damaged(inventory, resume)
    if not inventory.files:
        raise InputError(f"{folder.path} is unfinished, with no games yet. To play them: {resume}")
    return inventory


def refuse_damaged(inventory: Inventory, resume: str) -> None:
    """Refuses to count a run that has a damaged file. `resume` is the command that mends it."""
    for path, fault in inventory.damaged.items():
        raise InputError(f"{path} {fault}. To set it aside and play its games again: {resume}")


def new_tally(plan: Plan) -> Tally:
    """An empty tally for a plan's rows."""
    return Tally(plan.names, plan.numbered_seatings)


def fold(plan: Plan, inventory: Inventory) -> Results:
    """The results of the stored games."""
    tally = new_tally(plan)
    by_side = [f"{column}{side}" for column in ("side", "score") for side in range(plan.sides)]
    for rows in read_rows(
        inventory, ["game", "deal", "end", "turns", "forfeiter", "cause", *by_side]
    ):
        tally.add(rows)
    return summarize(tally)
