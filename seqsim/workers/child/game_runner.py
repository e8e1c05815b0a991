"""Inside a worker: seats a job's entrants at a table, and plays or records single games."""

import json
import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np

from seqsim.engine import heartbeat as slots
from seqsim.engine.heartbeat import NOBODY
from seqsim.engine.loop import generator_seed, seed_generators
from seqsim.engine.outcome import FORFEIT, PLAYING
from seqsim.games.rulebook import rules_from_json
from seqsim.games.spec import TRANSCRIPT_FORMAT, Transcript
from seqsim.games.stepper import Dealer, new_dealer
from seqsim.plugins.definition import LoadError
from seqsim.plugins.loading import load_plugin
from seqsim.plugins.player import FoulError, Player
from seqsim.workers.messages import Fault, Job, MishapError, Numbers

_TWISTER_WORDS = 624


@lru_cache(maxsize=4)
def _dealer_for(rules: str, players: int, sides: int) -> Dealer[Any, Any]:
    return new_dealer(rules_from_json(json.loads(rules)), players, sides, seed=0)


@contextmanager
def loading(beacon: Numbers, entrant: int) -> Iterator[None]:
    """Shows whose code is being run for the first time, and lays any failure at its door."""
    beacon[slots.BEATS] += 1
    beacon[slots.LOADING] = entrant
    try:
        yield
    except LoadError as error:
        raise MishapError(Fault("load", str(error), entrant)) from None
    finally:
        beacon[slots.LOADING] = NOBODY


class Host:
    """One job at one table."""

    def __init__(self, job: Job, withdrawn: Mapping[int, str], beacon: Numbers) -> None:
        self.job, self.beacon = job, beacon
        self._signal = beacon.data  # Far quicker than NumPy for one number at a time.
        self.dealer = _dealer_for(job.rules.model_dump_json(), job.players, job.sides)
        self.dealer.routines.seed = job.seed
        self._players: dict[int, Player] = {}
        for entrant, contestant in enumerate(job.contestants):
            if entrant not in withdrawn:
                with loading(beacon, entrant):
                    plugin = load_plugin(contestant.digest, contestant.main)
                    self._players[entrant] = Player(plugin, contestant.values)
        self._explained: dict[int, int] = {}  # Each entrant's earliest game with a fault.
        self._seating = 0
        self._seated: list[Player] = []
        self.all_compiled = True

    def seat(self, seating: int) -> None:
        """Puts a seating's entrants at the table."""
        self._seating = self._signal[slots.SEATING] = seating
        self._seated = [self._players[entrant] for entrant in self.job.seatings[seating].tolist()]
        for side, player in enumerate(self._seated):
            player.sit(self.dealer, side)
        self.all_compiled = all(player.compiled for player in self._seated)
        needs_seeding = any(player.needs_seeding for player in self._seated)
        self.dealer.routines.seed_generators = seed_generators.address if needs_seeding else 0

    def play(self, deal: int, known: Fault | None) -> Fault | None:
        """Plays one game from Python, and leaves it on the table."""
        self._deal(deal)
        self.dealer.entries.start(self.dealer.table)
        return self._play_on(deal, known, None)

    def record(self, game: int, known: Fault | None) -> Transcript:
        """Plays one game, and writes down all of it."""
        deal, seating = divmod(game, len(self.job.seatings))
        dealer = self.dealer
        self.seat(seating)
        self._deal(deal)
        transcript = {
            "format": TRANSCRIPT_FORMAT,
            "game": game,
            "players": self.job.players,
            "entrants": [self.job.contestants[each].name for each in self.job.seatings[seating]],
            **dealer.opening(),
        }
        dealer.entries.start(dealer.table)
        events = dealer.news()
        self._explained.clear()
        fault = self._play_on(deal, known, events)
        transcript |= {"events": events, **dealer.result()}
        if fault:
            transcript |= {"forfeiter": fault.side, "cause": fault.cause, "detail": fault.detail}
        return transcript | {"trace": dealer.table.event_hash & 0xFFFFFFFF}

    def _deal(self, deal: int) -> None:
        self._signal[slots.DEAL] = deal
        self.dealer.shuffle(deal)
        if self.dealer.routines.seed_generators:
            seed_generators(self.job.seed, deal)
        if not self.all_compiled:
            _seed_python(generator_seed(self.job.seed, deal))
        self.dealer.entries.deal(self.dealer.table)

    def _play_on(self, deal: int, known: Fault | None, events: list[Any] | None) -> Fault | None:
        dealer, table, signal = self.dealer, self.dealer.table, self._signal
        play = dealer.entries.play.native
        while table.end == PLAYING:
            move = table.forced
            if not move:
                if known and table.event_count >= known.events:
                    return self._forfeit(known)
                side = signal[slots.SIDE] = table.side
                signal[slots.EVENTS] = table.event_count
                signal[slots.BEATS] += 1
                try:
                    move = self._seated[side].choose(dealer)
                except FoulError as foul:
                    return self._forfeit(self._fault(foul, deal))
                finally:
                    signal[slots.SIDE] = NOBODY
            play(table, move)
            if events is not None:
                events += dealer.news()
        return None

    def _fault(self, foul: FoulError, deal: int) -> Fault:
        table = self.dealer.table
        entrant = int(self.job.seatings[self._seating, table.side])
        game, detail = deal * len(self.job.seatings) + self._seating, foul.detail
        if self._seated[table.side].compiled and game <= self._explained.get(entrant, game):
            # Compiled code has no line numbers, but the same move in Python does.
            self._explained[entrant] = game
            self._signal[slots.BEATS] += 1
            try:
                self._seated[table.side].choose_in_python(self.dealer)
            except FoulError as in_python:
                detail = in_python.detail
        return Fault(foul.cause, detail, entrant, game, table.side, table.event_count)

    def _forfeit(self, fault: Fault) -> Fault:
        self.dealer.table.end = FORFEIT
        self.dealer.table.winners = sharers([fault.side], self.job.sides)
        return fault


def sharers(at_fault: list[int], sides: int) -> int:
    """One bit for each side that shares the point of a forfeited game."""
    everyone = (1 << sides) - 1
    return everyone - sum(1 << side for side in at_fault) or everyone


def _seed_python(seed: int) -> None:
    """Starts `random` and `numpy.random` where Numba starts its own, so both forms play alike."""
    np.random.seed(seed + 1)
    words: Any = np.random.get_state()
    random.setstate((3, (*words[1].tolist(), _TWISTER_WORDS), None))
    np.random.seed(seed)
