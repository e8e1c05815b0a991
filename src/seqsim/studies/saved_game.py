"""Keeps a person's game as a run of one game, which every command that reads runs can open."""

from pathlib import Path

import numpy as np

from seqsim.engine.heartbeat import NOBODY
from seqsim.errors import InputError
from seqsim.files import PathLike
from seqsim.games import notation
from seqsim.games.notation import Recorded
from seqsim.games.sequence.rules import GOAL, HAND
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.games.spec import find_game
from seqsim.games.stepper import new_stepper
from seqsim.plans.options import Conditions
from seqsim.plans.plan import Entrant, Plan, Team
from seqsim.plans.played import Played
from seqsim.runs.folder import RunFolder
from seqsim.runs.looking import StoredGame, seat_habits
from seqsim.runs.rows import Games, RowMaker, records_of
from seqsim.studies.life_cycle import play, started
from seqsim.studies.play import KEEP_DEAD, InteractiveGame, Opening, first_exchange
from seqsim.studies.review.results import Review
from seqsim.workers.pool import WorkerPool

_NO_RECORD = {"detail": None, "printed": None}


def _plan_of(game: InteractiveGame) -> Plan:
    """No seat has code, so nothing can be played again, and nothing needs to be."""
    setup = game.setup
    seats = [
        Entrant(
            name=game.entrants.get(seat, "you"),
            typed="./terminal",
            file="terminal",
            hash="0",
            parameters=game.stepper.habits_of(seat),
            description="The moves that it made in a game with a person.",
            compiled=False,
        )
        for seat in range(setup.players)
    ]
    sides: list[Entrant | Team] = []
    for side in range(setup.sides):
        sides.append(_entrant(seats[side :: setup.sides], [each.name for each in sides]))
    return Plan.model_validate(
        {
            **vars(setup),
            "engine": find_game(setup.rules.game).engine,
            "deals": game.deal + 1,
            "entrants": sorted(sides, key=lambda entrant: entrant.name),
            "pairings": 1,
            "seatings": [[entrant.name for entrant in sides]],
            "colours": game.colours,
        }
    )


def _entrant(members: list[Entrant], taken: list[str]) -> Entrant | Team:
    name = "+".join(member.name for member in members)
    name += f" {len(taken) + 1}" if name in taken else ""
    if len(members) == 1:
        return members[0].model_copy(update={"name": name})
    return Team(name=name, typed="+".join(each.typed for each in members), members=tuple(members))


def _stored(game: InteractiveGame) -> tuple[Plan, Games, Recorded]:
    plan, first, nobody = _plan_of(game), np.full(1, game.deal, np.int64), np.full(1, NOBODY)
    stepper = new_stepper(plan.rules, plan.players, plan.sides, plan.seed)
    seat_habits(stepper, plan, plan.seatings[0])
    recorded = notation.read(stepper, first, [game.notation], plan.outcome_rows)
    played = Played(first, recorded.outcomes, nobody, nobody, [game.notation])
    return plan, Games(RowMaker(plan)(played), records_of(played, [])), recorded


def review_of(game: InteractiveGame) -> Review:
    """A finished game's review, from the person's side."""
    return Review(stored_game(game), game.side)


def stored_game(game: InteractiveGame) -> StoredGame:
    """A finished game, as a run would give it."""
    plan, games, recorded = _stored(game)
    return StoredGame(plan, games.rows.row(0, named=True) | _NO_RECORD, recorded)


def opening_of(stored: StoredGame, turns: int) -> Opening:
    """A game's first turns, as they would go if every seat chose when to turn a card in."""
    told, twin, moves = stored.begun(), stored.begun(), list[int]()
    assert isinstance(twin, SequenceStepper)
    habits = list(map(twin.habits_of, range(stored.plan.players)))
    if any(risk for each in habits for name, risk in each.items() if name.startswith("slip.")):
        raise InputError("A player of this game makes slips, so it cannot be played on.")
    twin.set_habit(KEEP_DEAD, True)
    twin.begin(stored.deal)
    for move in stored.decisions(told):
        if twin.table.turns >= turns:
            break
        for each in [first_exchange(twin)] * (twin.table.event_count < told.table.event_count) + [
            move
        ]:
            moves.append(each)
            twin.play(each)
    if twin.result()["end"]:
        raise InputError("The game is over there. Go back, and step to an earlier turn.")
    handicaps = [{name: it for name, it in each.items() if name in (HAND, GOAL)} for each in habits]
    colours = list(stored.colours[: stored.plan.sides])
    return Opening(stored.deal, twin.table.seat, colours, handicaps, moves, twin.table.turns)


def save_game(game: InteractiveGame, out: PathLike | None) -> Path:
    """Writes a finished game into a new folder, and gives that."""
    plan, games, _ = _stored(game)

    def create(path: Path) -> RunFolder:
        return RunFolder.create(path, plan, lambda it: it.store.save(range(1), games))

    with WorkerPool(Conditions(quiet=True)) as pool, started(pool, out, "play", create) as folder:
        play(pool, folder)
    return folder.path
