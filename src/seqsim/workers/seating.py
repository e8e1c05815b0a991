"""Inside a worker: the players of a job's entrants, and where each of them thinks."""

from collections.abc import Container, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from seqsim.bots.definition import Definition, LoadError, is_own
from seqsim.bots.limits import Limits
from seqsim.bots.player import Player
from seqsim.bots.python.player import bundled_player
from seqsim.bots.source import plugin_folder
from seqsim.engine.loop import seed_generators
from seqsim.games.stepper import Stepper, shared_stepper
from seqsim.plans.plan import Entrant
from seqsim.plans.played import Fault
from seqsim.plans.seatings import in_seat_order
from seqsim.workers.messages import Job, WillNotPlayError

if TYPE_CHECKING:
    from seqsim.bots.outside import OutsidePlayer


class SeatApart(NamedTuple):
    """A seat whose bot plays in a process of its own."""

    entrant: int
    place: int  # Among the entrant's members.
    player: "OutsidePlayer"


def stepper_of(job: Job) -> Stepper[Any, Any]:
    """The table for a job."""
    return shared_stepper(job.rules, job.players, job.sides)


@contextmanager
def loading(job: Job, entrant: int, place: int) -> Iterator[None]:
    """Lays any failure to load to one member of an entrant."""
    try:
        yield
    except LoadError as error:
        detail = job.entrants[entrant].blamed(place, str(error))
        raise WillNotPlayError(Fault("load", detail, entrant)) from None


def player_of(job: Job, member: Entrant, is_apart: bool = False) -> Player:
    """A member, linked into this process if it may be. Raises LoadError."""
    is_apart |= member.hash in job.outside
    return _player(member.model_dump_json(), is_apart, stepper_of(job), job.limits)


@lru_cache(maxsize=1024)
def _player(entrant: str, is_apart: bool, stepper: Stepper[Any, Any], limits: Limits) -> Player:
    member = Entrant.model_validate_json(entrant)
    if not is_apart:
        return bundled_player(member.file, member.parameters, stepper)
    from seqsim.bots.outside import OutsidePlayer

    definition = Definition(
        game=stepper.rules.game,
        parameters={name: value for name, value in member.parameters.items() if is_own(name)},
        picks=True,  # Its own process knows, and nothing here asks.
        habits={},
        is_program=member.is_program,
        **member.model_dump(include={"compiled", "batch", "description", "outside_files"}),
    )
    folder = plugin_folder(member.hash)
    player = OutsidePlayer(folder, member.file, definition, member.parameters, stepper, limits)
    player.link()
    return player


def seat_entrants(job: Job, entrants: list[int], apart: Container[int]) -> dict[int, SeatApart]:
    """Puts each side's entrant at the job's table, and gives the seats that need a process."""
    stepper = stepper_of(job)
    members = in_seat_order(
        [list(enumerate(job.entrants[it].members)) for it in entrants], job.players
    )
    players, seats = [], {}
    for seat, (place, member) in enumerate(members):
        with loading(job, entrants[seat % job.sides], place):
            players.append(player_of(job, member))
        players[-1].sit(stepper, seat)
    is_apart = [
        not player.compiled or entrants[seat % job.sides] in apart
        for seat, player in enumerate(players)
    ]
    # The worker has one pair of global generators, which no seat may share under a secret seed.
    shares_none = any(is_apart) or bool(stepper.routines.secret)
    for seat, (place, member) in enumerate(members):
        if is_apart[seat] or (shares_none and players[seat].needs_seeding):
            stepper.table.choosers[seat], entrant = 0, entrants[seat % job.sides]
            with loading(job, entrant, place):
                player: Any = player_of(job, member, is_apart=True)
            seats[seat] = SeatApart(entrant, place, player)
    if any(player.asks_for_chances for player in players):
        stepper.correct_chances()
    following = seats if stepper.plain_kinds() else ()  # Those keep up their own lines.
    stepper.follow_lines(
        any(it.asks_about_lines for seat, it in enumerate(players) if seat not in following)
    )
    needs_seeding = not seats and any(player.needs_seeding for player in players)
    stepper.routines.seed_generators = seed_generators.address if needs_seeding else 0
    return seats
