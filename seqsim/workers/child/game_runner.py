"""Inside a worker: seats a job's entrants at a table, and plays single games."""

import json
import random
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from seqsim.engine.heartbeat import BEATS, DEAL, EVENTS, LOADING, MEMBER, NOBODY, SEAT, SEATING
from seqsim.engine.loop import generator_seed, seed_generators
from seqsim.engine.outcome import FORFEIT, PLAYING
from seqsim.games.rulebook import rules_from_json
from seqsim.games.stepper import Stepper, new_stepper
from seqsim.plugins.definition import LoadError
from seqsim.plugins.isolation.containment import Containment, note_usual_settings
from seqsim.plugins.isolation.importer import plugin_folder
from seqsim.plugins.loading import Plugin, load_plugin
from seqsim.plugins.notices import tell_once
from seqsim.plugins.player import Player, StrategyFailedError
from seqsim.plugins.players import new_player
from seqsim.runs.played import Fault, Numbers
from seqsim.runs.seatings import in_seat_order
from seqsim.workers.messages import Job, WorkerFailedError

if TYPE_CHECKING:
    from seqsim.plugins.programs.manifest import Program

_TWISTER_WORDS = 624


@lru_cache(maxsize=4)
def _stepper_for(rules: str, players: int, sides: int) -> Stepper[Any, Any]:
    return new_stepper(rules_from_json(json.loads(rules)), players, sides, seed=0)


@contextmanager
def loading(heartbeat: Numbers, entrant: int, member: int = 0) -> Iterator[None]:
    """Shows whose code is being run for the first time, so that any failure is that entrant's."""
    heartbeat[BEATS] += 1
    heartbeat[MEMBER], heartbeat[LOADING] = member, entrant
    try:
        yield
    except LoadError as error:
        raise WorkerFailedError(Fault("load", str(error), entrant)) from None
    finally:
        heartbeat[LOADING] = NOBODY


@cache
def _containment_of(digest: str) -> Containment:
    return Containment(plugin_folder(digest))


@cache
def contained_plugin(digest: str, main: str) -> "Plugin | Program":
    """Imports a plug-in, and keeps for it alone whatever that does to the process."""
    note_usual_settings()
    return load_plugin(digest, main, _containment_of(digest).run)


def name_timer_setters(job: Job) -> None:
    """Tells the user who has left a timer running, which may never get to fire."""
    for entrant in job.members:
        if _containment_of(entrant.hash).has_left_timer:
            tell_once(f"{entrant.name} left a timer running. It counts only during its own moves.")


def stepper_of(job: Job) -> Stepper[Any, Any]:
    """The table for a job."""
    return _stepper_for(job.rules.model_dump_json(), job.players, job.sides)


def load_players(job: Job, numbers: Iterable[int], heartbeat: Numbers) -> dict[int, list[Player]]:
    """The members of some of a job's entrants, compiled in this order."""
    players: dict[int, list[Player]] = {}
    stepper = stepper_of(job)
    for number in numbers:
        players[number] = []
        for place, member in enumerate(job.entrants[number].members):
            with loading(heartbeat, number, place):
                try:
                    plugin = contained_plugin(member.hash, member.file)
                    run = _containment_of(member.hash).run
                    player = new_player(plugin, member.parameters, stepper, run, job.time_limit)
                    players[number].append(player)
                except LoadError as error:
                    raise LoadError(job.entrants[number].blamed(place, str(error))) from None
    if not all(player.compiled for members in players.values() for player in members):
        note_usual_settings()  # The compiler's libraries add to them.
    return players


class GameRunner:
    """One job at one table."""

    def __init__(self, job: Job, withdrawn: Mapping[int, str], heartbeat: Numbers) -> None:
        self.job, self.heartbeat = job, heartbeat
        self._signal = heartbeat.data  # Far quicker than NumPy for one number at a time.
        self.stepper = stepper_of(job)
        self.stepper.routines.seed = job.seed
        self._players = load_players(job, job.playing(withdrawn), heartbeat)
        self._explained: dict[int, int] = {}  # Each entrant's earliest game with a fault.
        self._seating = 0
        self._seated: list[Player] = []
        self.all_compiled = True

    def seat(self, seating: int) -> None:
        """Puts a seating's entrants at the table."""
        self._seating = self._signal[SEATING] = seating
        entrants = self.job.seatings[seating].tolist()
        if withdrawn := [entrant for entrant in entrants if entrant not in self._players]:
            self._players |= load_players(self.job, withdrawn, self.heartbeat)
        self._seated = in_seat_order([self._players[each] for each in entrants], self.job.players)
        for seat, player in enumerate(self._seated):
            player.sit(self.stepper, seat)
        self.all_compiled = all(player.compiled for player in self._seated)
        self.stepper.follow_lines(any(player.asks_about_lines for player in self._seated))
        needs_seeding = any(player.needs_seeding for player in self._seated)
        self.stepper.routines.seed_generators = seed_generators.address if needs_seeding else 0

    def play(self, deal: int, known: Fault | None, moves: list[int] | None = None) -> Fault | None:
        """Plays one game from Python, and leaves it on the table. `moves` gets its moves."""
        self._deal(deal)
        self.stepper.start()
        return self._play_on(deal, known, moves)

    def explain_next_fault(self) -> None:
        """Has its line looked for, even if the entrant has failed before."""
        self._explained.clear()

    def _deal(self, deal: int) -> None:
        self._signal[DEAL] = deal
        self.stepper.shuffle(deal)
        if self.stepper.routines.seed_generators:
            seed_generators(self.job.seed, deal)
        if not self.all_compiled:
            seed_python(generator_seed(self.job.seed, deal))
        self.stepper.deal()

    def _play_on(self, deal: int, known: Fault | None, moves: list[int] | None) -> Fault | None:
        stepper, table, signal = self.stepper, self.stepper.table, self._signal
        while table.end == PLAYING:
            move = table.forced
            if not move:
                if known and table.event_count >= known.events:
                    return self._forfeit(known)
                signal[SEAT] = table.seat
                signal[EVENTS] = table.event_count
                signal[BEATS] += 1
                try:
                    move = self._seated[table.seat].choose(stepper)
                except StrategyFailedError as failure:
                    fault = self._fault(failure, deal)
                    if fault.cause in ("hang", "crash"):  # A program's count as a worker's do.
                        raise WorkerFailedError(fault) from None
                    return self._forfeit(fault)
                finally:
                    signal[SEAT] = NOBODY
            stepper.play(move)
            if moves is not None:
                moves.append(move)
        return None

    def _fault(self, failure: StrategyFailedError, deal: int) -> Fault:
        table = self.stepper.table
        entrant = int(self.job.seatings[self._seating, table.side])
        game, detail = self.job.numbering.game(deal, self._seating), failure.detail
        if self._seated[table.seat].compiled and game <= self._explained.get(entrant, game):
            # Compiled code has no line numbers, but the same move in Python does.
            self._explained[entrant] = game
            self._signal[BEATS] += 1
            try:
                self._seated[table.seat].choose_in_python(self.stepper)
            except StrategyFailedError as in_python:
                detail = in_python.detail
        fault = Fault(failure.cause, detail)
        return self.job.placed(fault, deal, self._seating, table.seat, table.event_count)

    def _forfeit(self, fault: Fault) -> Fault:
        self.stepper.table.end = FORFEIT
        self.stepper.table.winners = forfeit_winners([fault.side], self.job.sides)
        return fault


def forfeit_winners(at_fault: list[int], sides: int) -> int:
    """One bit for each side that shares the point of a forfeited game."""
    everyone = (1 << sides) - 1
    return everyone - sum(1 << side for side in at_fault) or everyone


def seed_python(seed: int) -> None:
    """Starts `random` and `numpy.random` where Numba starts its own, so both forms play alike."""
    np.random.seed(seed + 1)
    words: Any = np.random.get_state()
    random.setstate((3, (*words[1].tolist(), _TWISTER_WORDS), None))
    np.random.seed(seed)
