"""Inside a worker: the events of recorded games, as columns of numbers."""

from collections.abc import Sequence

import numpy as np

from seqsim.engine.outcome import FIRST_EXTRA_ROW
from seqsim.engine.recording import EVENT_COUNT
from seqsim.engine.sheet import FIRST_MEASURE, KIND, SEAT, TURN
from seqsim.games.spec import Column
from seqsim.workers.child.recorder import Recorder
from seqsim.workers.messages import Tabulated


def tabulate(recorder: Recorder, games: Sequence[int]) -> Tabulated:
    """Plays games again, and lists the events that their transcripts have."""
    stepper = recorder.runner.stepper
    names = stepper.measure_names()
    outcomes = np.zeros((FIRST_EXTRA_ROW, len(games)), np.int32)
    sheets = [np.empty((FIRST_MEASURE + len(names), 0), np.int32)]
    owners = [np.empty(0, np.int64)]  # For each event, its game's place in `games`.
    for places, deals, recorded in recorder.by_seating(games):
        outcomes[:, places] = recorded.outcomes
        sheets.append(stepper.sheet_of(deals, recorded.moves, recorded.counts))
        owners.append(np.repeat(places, recorded.counts[EVENT_COUNT]))
    sheet, owner = np.hstack(sheets), np.concatenate(owners)
    order = np.argsort(owner, kind="stable")
    order = order[stepper.is_narrated(sheet)[order]]
    sheet = sheet.take(order, axis=1)
    seats = sheet[SEAT].astype(np.int8)
    kinds = np.searchsorted(sorted(stepper.event_names), sheet[KIND]).astype(np.int8)
    columns = {
        "turn": Column(sheet[TURN]),
        "seat": Column(seats),
        "side": Column(seats % stepper.table.sides),
        "do": Column(kinds, [name for _, name in sorted(stepper.event_names.items())]),
        **stepper.event_columns(sheet),
    }
    measures = map(Column, sheet[FIRST_MEASURE:].astype(np.int16))
    events = np.bincount(owner[order], minlength=len(games))
    return Tabulated(outcomes, events, columns, dict(zip(names, measures, strict=True)))
