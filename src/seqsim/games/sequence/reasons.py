"""Says what a move does, in the words of the game."""

from collections.abc import Sequence

from seqsim.engine.board.helpers import gaps, lines_needing, lines_through, nth_line_through
from seqsim.games.sequence.helpers import finishes, line_gain, undoes
from seqsim.games.sequence.play.state import PASS, REMOVE, Move
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.wording import listed

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_LINES = {2: "pair", 3: "three", 4: "four", 5: "five"}
_MOST_GAPS = 10  # As far as `lines_needing` counts.


def reason_for(
    stepper: SequenceStepper, move: Move, colours: Sequence[str], whose: str = "your"
) -> str:
    """What a legal move does, such as "breaks green's four". `colours` has one for each side."""
    if move.kind == PASS:
        return "no card can be played"
    if move.kind == REMOVE:
        return listed(filter(None, (_breaking(stepper, move, colours), _reopening(stepper, move))))
    finished = finishes(stepper.view, move)
    needed = int(stepper.table.goals[stepper.table.side]) - int(
        stepper.table.sequences[stepper.table.side]
    )
    if finished >= needed:
        return f"{_finishing(stepper, needed, whose)} and wins"
    built = _finishing(stepper, finished, whose) if finished else _building(stepper, move.cell)
    effects = [effect for effect in (built, _blocking(stepper, move.cell, colours)) if effect]
    if effects:
        return listed(effects)
    is_open = any(_lines_needing(stepper, move.cell, stepper.table.side).values())
    return "starts a line" if is_open else "spends a card that is of little use"


def _breaking(stepper: SequenceStepper, move: Move, colours: Sequence[str]) -> str:
    owner = int(stepper.table.owner[move.cell])
    if undone := undoes(stepper.view, move):
        return f"undoes {colours[owner]}'s Sequence{'s' * (undone > 1)}"
    chips = _fullest_line(stepper, move.cell, owner)
    if chips < min(_LINES):
        return f"takes off a {'lone ' * _is_alone(stepper, move.cell)}{colours[owner]} chip"
    return f"breaks {colours[owner]}'s {_line(chips)}"


def _is_alone(stepper: SequenceStepper, cell: int) -> bool:
    """Whether a chip touches no other of its colour."""
    owners, width = stepper.table.owner, stepper.layout.width
    return not any(
        max(abs(other // width - cell // width), abs(other % width - cell % width)) == 1
        for other in range(stepper.layout.cells)
        if owners[other] == owners[cell]
    )


def _reopening(stepper: SequenceStepper, move: Move) -> str:
    view, side = stepper.view, stepper.table.side
    lines = (nth_line_through(view, move.cell, at) for at in range(lines_through(view, move.cell)))
    freed = [gaps(view, line, side) for line in lines if line_gain(view, move, line)]
    missing = min(freed, default=stepper.layout.line)
    chips = stepper.layout.line - missing
    return f"reopens a {_line(chips)}" if missing <= 2 and chips >= min(_LINES) else ""


def _finishing(stepper: SequenceStepper, finished: int, whose: str) -> str:
    if stepper.table.goals[stepper.table.side] == 1:
        return f"finishes {whose} Sequence"
    made = int(stepper.table.sequences[stepper.table.side])
    ordinals = listed(_ORDINALS[made : made + finished])
    return f"finishes {whose} {ordinals} Sequence{'s' * (finished > 1)}"


def _building(stepper: SequenceStepper, cell: int) -> str:
    chips = _fullest_line(stepper, cell, stepper.table.side) + 1
    return f"makes a {_line(chips)}" if chips >= min(_LINES) else ""


def _blocking(stepper: SequenceStepper, cell: int, colours: Sequence[str]) -> str:
    rivals = [side for side in range(stepper.table.sides) if side != stepper.table.side]
    rival = max(rivals, key=lambda side: _fullest_line(stepper, cell, side))
    chips = _fullest_line(stepper, cell, rival)
    return f"blocks {colours[rival]}'s {_line(chips)}" if chips >= min(_LINES) else ""


def _lines_needing(stepper: SequenceStepper, cell: int, side: int) -> dict[int, int]:
    """How many of a side's live lines through a cell have each number of gaps."""
    counts = range(min(stepper.layout.line, _MOST_GAPS) + 1)
    return {missing: lines_needing(stepper.view, cell, side, missing) for missing in counts}


def _fullest_line(stepper: SequenceStepper, cell: int, side: int) -> int:
    """The most spaces that count for a side in one of its live lines through a cell."""
    found = _lines_needing(stepper, cell, side)
    return max((stepper.layout.line - missing for missing in found if found[missing]), default=0)


def _line(chips: int) -> str:
    return _LINES.get(chips, f"line of {chips}")
