"""Opens the plans of earlier formats."""

from typing import Any

from seqsim.runs.plan import FORMAT


def upgraded(record: dict[str, Any]) -> dict[str, Any]:
    """A stored plan in the newest format. The folder itself changes only if it is resumed.

    Formats 1 to 3 differ from each other only in keys that have defaults, and their files of rows
    are those of format 4. But they stored no moves, so looking at a game of a bot that is not
    bundled means playing it again.
    """
    if record["format"] >= FORMAT:
        return record
    return record | {"format": FORMAT, "has_all_moves": False}
