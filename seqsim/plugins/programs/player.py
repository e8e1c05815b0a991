"""The player of a program. Its process is kept from game to game, and from chunk to chunk."""

import atexit
import hashlib
import os
import sys
import threading
from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from weakref import WeakSet

from seqsim.engine.chance import choices_of
from seqsim.games.json_view import JsonView, compact
from seqsim.games.spec import find_game
from seqsim.games.stepper import Stepper
from seqsim.plugins.definition import LoadError, Value, is_own
from seqsim.plugins.player import Player, StrategyFailedError
from seqsim.plugins.programs.building import built
from seqsim.plugins.programs.conversation import PROTOCOL, Conversation
from seqsim.plugins.programs.limits import Limits
from seqsim.plugins.programs.manifest import Program


class _Instance:
    """A program under one set of rules and parameters, whichever process runs it at present."""

    def __init__(self, program: Program, hello: str) -> None:
        self._command, self._folder, self._hello = program.command, built(program), hello
        self._conversation: Conversation | None = None
        self.players: WeakSet[Player] = WeakSet()
        self.lock = threading.Lock()

    def ready(self, limits: Limits) -> Conversation:
        if self._conversation is None or self._conversation.is_over:
            self._conversation = Conversation(self._command, self._folder, limits)
            self._conversation.greet(self._hello)
        self._conversation.limits = limits
        return self._conversation

    def end(self) -> None:
        if self._conversation:
            self._conversation.end()


_instances: dict[tuple[str, str], _Instance] = {}
_finding = threading.Lock()


class ProgramPlayer(Player):
    """For one set of rules. The program is built and started here, which can raise LoadError."""

    compiled = needs_seeding = asks_about_lines = False

    def __init__(
        self,
        program: Program,
        values: Mapping[str, Value],
        stepper: Stepper[Any, Any],
        time_limit: float | None,
    ) -> None:
        self._values, self._limits = values, Limits.under(time_limit)
        own = {name: value for name, value in values.items() if is_own(name)}
        hello = {
            "type": "hello",
            "protocol": PROTOCOL,
            "game": stepper.rules.game,
            "rules": stepper.rules.model_dump(mode="json"),
            "parameters": program.definition.parameters | own,
        }
        self._instance = _instance_for(self, program, compact(hello))
        try:
            with self._instance.lock:
                self._instance.ready(self._limits)
        except StrategyFailedError as failure:
            raise LoadError(failure.detail) from None

    def sit(self, stepper: Stepper[Any, Any], seat: int) -> None:
        stepper.table.choosers[seat] = 0
        stepper.set_habits(seat, self._values)

    def give_parameters(self, stepper: Stepper[Any, Any], seat: int) -> None:
        """It has had them in its hello."""

    def choose(self, stepper: Stepper[Any, Any]) -> int:
        json_view = _json_view_of(stepper)
        codes, moves = json_view.moves()
        with self._instance.lock:
            try:
                conversation = self._instance.ready(self._limits)
            except LoadError as error:
                raise StrategyFailedError("error", str(error)) from None
            return codes[conversation.turn(turn_seed(stepper), json_view.view(), moves, len(codes))]

    def choose_in_python(self, stepper: Stepper[Any, Any]) -> int:
        return self.choose(stepper)


def turn_seed(stepper: Stepper[Any, Any]) -> int:
    """31 bits that the run's seed, the deal, the seat and the point in the game decide.

    They are hashed, since the state of the seat's stream could be worked back to that of the cards.
    """
    table = stepper.table
    facts = b"%d %d" % (table.streams[choices_of.function(table.seat)], table.event_count)
    return int.from_bytes(hashlib.blake2s(facts, digest_size=4).digest()) >> 1


@lru_cache(maxsize=4)
def _json_view_of(stepper: Stepper[Any, Any]) -> JsonView[Any]:
    return find_game(stepper.rules.game).json_view_type()(stepper)


def _instance_for(player: Player, program: Program, hello: str) -> _Instance:
    key = program.folder.name, hello
    with _finding:
        if key not in _instances:
            # A study goes through many sets of parameters, and must not keep a process for each.
            for idle in [each for each, instance in _instances.items() if not instance.players]:
                _instances.pop(idle).end()
            _instances[key] = _Instance(program, hello)
        _instances[key].players.add(player)
        return _instances[key]


@atexit.register
def _end_all() -> None:
    for instance in _instances.values():
        instance.end()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_instances.clear)  # Those pipes are the parent's.
