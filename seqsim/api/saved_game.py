"""Keeps a person's game as a run of one game, which every command that reads runs can open.

All seats are played by one small plug-in that holds the moves, so no opponent has to repeat itself.
"""

from pathlib import Path

from seqsim.api.interactive import InteractiveGame
from seqsim.api.life_cycle import play, started
from seqsim.api.review import Review
from seqsim.files import PathLike
from seqsim.games.spec import find_game
from seqsim.plugins.source import Source
from seqsim.runs.folder import RunFolder
from seqsim.runs.options import Conditions
from seqsim.runs.plan import Entrant, Plan, PlannedRun, Team
from seqsim.tournament.stored_game import StoredGame
from seqsim.workers.pool import WorkerPool

_FILE = "recorded.py"
_PLUGIN = """\
from seqsim import Move, my_seat, notes, strategy

MOVES = {moves}


@strategy(compiled=False)
def recorded(view):
    \"""Makes the moves of one game that was played at the terminal.\"""
    return Move(*next(notes(view).setdefault("left", iter(MOVES[my_seat(view)]))))
"""


def planned_game(game: InteractiveGame) -> PlannedRun:
    """The run whose only game is this one."""
    setup, choices = game.setup, game.choices
    moves = [[tuple(game.stepper.move_of(move)) for move in own] for own in choices]
    source = Source(_FILE, {_FILE: _PLUGIN.format(moves=moves).encode()})
    seats = [
        Entrant(
            name=game.entrants.get(seat, "you"),
            typed=f"./{_FILE}",
            file=_FILE,
            hash=source.digest,
            parameters=game.stepper.habits_of(seat),
            description="The moves that it made in a game at the terminal.",
            compiled=False,
        )
        for seat in range(setup.players)
    ]
    sides: list[Entrant | Team] = []
    for side in range(setup.sides):
        sides.append(_entrant(seats[side :: setup.sides], [each.name for each in sides]))
    plan = Plan.model_validate(
        {
            **vars(setup),
            "engine": find_game(setup.rules.game).engine,
            "deals": 1,
            "entrants": sorted(sides, key=lambda entrant: entrant.name),
            "pairings": 1,
            "seatings": [[entrant.name for entrant in sides]],
        }
    )
    return PlannedRun(plan, {source.digest: source}).changed(format=plan.oldest_format)


def _entrant(members: list[Entrant], taken: list[str]) -> Entrant | Team:
    name = "+".join(member.name for member in members)
    name += f" {len(taken) + 1}" if name in taken else ""
    if len(members) == 1:
        return members[0].model_copy(update={"name": name})
    return Team(name=name, typed="+".join(each.typed for each in members), members=tuple(members))


def review_of(game: InteractiveGame) -> Review:
    """A finished game's review, in the person's colours and from their side."""
    return Review(StoredGame(planned_game(game).plan, 0, game.moves), game.side, game.colours)


def save_game(game: InteractiveGame, out: PathLike | None) -> Path:
    """Writes a finished game into a new folder, and gives that."""
    planned = planned_game(game)
    with (
        WorkerPool(Conditions(workers=1, quiet=True)) as pool,
        started(pool, out, "play", lambda path: RunFolder.create(path, planned)) as folder,
    ):
        play(pool, folder)
    return folder.path
