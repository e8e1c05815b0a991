"""Inside a worker: recorded games as `replay --json` prints them."""

from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

import numpy as np

from seqsim.engine.outcome import END_ROW, WINNERS_ROW
from seqsim.engine.sheet import DRAWN, KIND
from seqsim.engine.table import unpack_move
from seqsim.games.spec import TRANSCRIPT_FORMAT, Transcript
from seqsim.games.stepper import Event, Stepper
from seqsim.runs.played import Numbers
from seqsim.runs.seatings import in_seat_order
from seqsim.workers.child.prints import PrintsByMove
from seqsim.workers.child.recorder import Recorder, each_game
from seqsim.workers.messages import Job, Recorded


def transcribe(recorder: Recorder, games: Sequence[int]) -> list[Transcript]:
    """Plays games again, and writes down all of each."""
    job, stepper = recorder.runner.job, recorder.runner.stepper
    prints = PrintsByMove(recorder.runner.heartbeat, job.numbering)
    transcripts: dict[int, Transcript] = {}
    with redirect_stdout(prints), redirect_stderr(prints):
        for places, deals, recorded in recorder.by_seating(games):
            for place, deal, alone in zip(places, deals.tolist(), each_game(recorded), strict=True):
                game = games[place]
                told = _heading(job, game) | _course(stepper, deal, alone, prints.of(game))
                if fault := recorder.faults.get(game):
                    told |= {"forfeiter": fault.side, "cause": fault.cause, "detail": fault.detail}
                transcripts[place] = told | {"trace": stepper.table.event_hash & 0xFFFFFFFF}
    return [transcripts[place] for place in range(len(games))]


def _heading(job: Job, game: int) -> Transcript:
    entrants = [job.entrants[each] for each in job.seatings[job.numbering.seating(game)]]
    teams = [entrant.members for entrant in entrants]
    seats = [member.name for member in in_seat_order(teams, job.players)]
    return {
        "format": TRANSCRIPT_FORMAT,
        "game": game,
        "players": job.players,
        "entrants": [entrant.name for entrant in entrants],
        **({"seats": seats} if max(map(len, teams)) > 1 else {}),
    }


def _course(
    stepper: Stepper[Any, Any], deal: int, recorded: Recorded, printed: dict[int, str]
) -> Transcript:
    """The game from its deal to its end, where it is left."""
    stepper.shuffle(deal)
    stepper.deal()
    opening = stepper.opening()
    sheet = stepper.sheet_of(np.array([deal]), recorded.moves, recorded.counts)
    # No move shows that a game was forfeited.
    stepper.table.end, stepper.table.winners = recorded.outcomes[[END_ROW, WINNERS_ROW], 0]
    events = stepper.narrate(list(map(Event._make, sheet[: DRAWN + 1].T.tolist())))
    course = {**opening, "events": events, **stepper.result()}
    if printed:
        _add_prints(course, sheet[KIND], stepper.is_narrated(sheet), recorded.moves, printed)
    return course


def _add_prints(
    course: Transcript, kinds: Numbers, is_told: Numbers, moves: Any, printed: dict[int, str]
) -> None:
    """Each goes to the move that came next, or to the game itself if it ended in a forfeit."""
    moves_at = np.flatnonzero(np.isin(kinds, unpack_move.function(moves)[0]))
    told_before = np.cumsum(is_told) - is_told
    for events_before, text in printed.items():
        later = moves_at[moves_at >= events_before]
        (course["events"][told_before[later[0]]] if later.size else course)["printed"] = text
