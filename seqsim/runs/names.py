"""What tables and charts call entrants. Rows, CSV files and JSON keep the names as typed."""

from collections import Counter
from pathlib import PureWindowsPath

from seqsim.errors import InputError, suggest
from seqsim.plugins.source import FOLDER_MAIN
from seqsim.runs.plan import Entrant, Plan, Team


def shown_names(plan: Plan) -> dict[str, str]:
    """Each name with `class/ada.py` as `ada`, unless two entrants would then look alike."""
    short = {entrant.name: _shortened(entrant) for entrant in plan.entrants}
    uses = Counter([*short.values(), *(name for name in short if name != short[name])])
    return {name: shown if uses[shown] == 1 else name for name, shown in short.items()}


def shown_withdrawals(plan: Plan) -> dict[str, str]:
    """Why each withdrawn entrant was, by the name that is shown."""
    shown = shown_names(plan)
    return {shown[name]: reason for name, reason in plan.withdrawal_reasons.items()}


def _shortened(entrant: Entrant | Team) -> str:
    name = entrant.name
    paths = {member.path for member in entrant.members if member.path}
    for path in sorted(paths, key=len, reverse=True):
        name = name.replace(path, short_path(path))
    return name


def short_path(typed: str) -> str:
    """`class/ada.py`, `class/ada/` or `class/ada/bot.py` as `ada`."""
    path = PureWindowsPath(typed)  # It takes either slash, as a run may come from any system.
    if path.name == FOLDER_MAIN and path.parent.name.strip(".~"):
        return path.parent.name
    return (path.stem if path.suffix.lower() == ".py" else path.name).strip(".") or typed


def entrant_named(plan: Plan, typed: object) -> str:
    """An entrant's name, from that or from what the standings print."""
    full = {shown: name for name, shown in shown_names(plan).items()}
    if typed not in (*plan.names, *full):
        raise InputError(f"The run has no entrant '{typed}'. {suggest(str(typed), full)}")
    return str(typed) if typed in plan.names else full[str(typed)]
