"""A Python bot as its worker has it. All that comes back from its process is taken for a claim."""

import base64
import ctypes
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, StrictBool, StrictInt, ValidationError

from seqsim.bots.definition import Definition, LoadError, Value, habit_defaults
from seqsim.bots.limits import COMPILE_SECONDS, DEFAULT_MEMORY, Limits
from seqsim.bots.player import StrategyFailedError, show_prints
from seqsim.bots.processes.launching import launcher
from seqsim.bots.processes.printed import shown
from seqsim.bots.processes.process import Process
from seqsim.bots.processes.watchdog import Wait
from seqsim.bots.python.compiling import bot_code_path
from seqsim.bots.python.host import ANSWERED, seed_for
from seqsim.bots.python.warming import needs_of
from seqsim.bots.running_bot import RunningBot
from seqsim.bots.source import is_stateless, mentioned_names, uses_global_generators
from seqsim.engine.limits import MAX_PARAMETERS
from seqsim.engine.table import NONE
from seqsim.engine.views import INBOX_BYTES, MOST_VIEWS, Inbox, show_view, take_answer
from seqsim.games.spec import game_names
from seqsim.games.stepper import Stepper
from seqsim.kernels.cache import announce_cache_miss, digest, read_entry, write_entry

_GAMES_AT_ONCE = 176  # More would lose as much in the processor's cache as they saved in waking.
_LONGEST_CODE = 1 << 26
_LONGEST_DETAIL = 2_000
_GARBLED = "it wrote to a file descriptor that is seqsim's."

Reply = TypeVar("Reply", bound=BaseModel)
_Scalar = StrictBool | Annotated[StrictInt, Field(ge=-(2**63), lt=2**63)] | FiniteFloat | str


class _Failure(BaseModel):
    cause: Literal["error", "bad-score", "illegal-move", "exit", "memory"]
    detail: str


class _Declared(BaseModel):
    game: str
    compiled: bool
    picks: bool
    batch: bool
    players: tuple[int, ...] = Field(max_length=12)
    description: str
    parameters: dict[str, _Scalar] = Field(max_length=MAX_PARAMETERS)
    habits: dict[str, _Scalar]
    outside_files: str = Field(max_length=64)


class _Seated(BaseModel):
    asks_about_lines: bool
    is_linkable: bool
    code: str | None  # Machine code that it has just made, for the cache.


def declared_by(folder: Path, main: str, limits: Limits) -> Definition:
    """Has a process import a plug-in, and say what it is. Raises LoadError."""
    launcher(limits.trust).warm(**needs_of(folder))
    process = Process(folder, None, limits)
    try:
        found = _load(process, {"main": main}, limits.start, _Declared)
    finally:
        show_prints(process.printed.news())
        process.end()
    is_numbers = not any(isinstance(value, str) for value in found.parameters.values())
    is_sound = all(map(str.isidentifier, found.parameters)) and (is_numbers or not found.compiled)
    if found.game not in game_names() or not is_sound:
        raise LoadError(_GARBLED)
    checked: dict[str, Any] = {
        "description": _safe(found.description),
        "habits": habit_defaults(found.game, found.habits),
    }
    return Definition(**vars(found) | checked)


def warm_launcher(
    folder: Path, definition: Definition, stepper: Stepper[Any, Any], limits: Limits, compiles: bool
) -> dict[str, Any]:
    """Has the launcher load what a bot will need at a table. Gives that table as it was sent."""
    rules = {
        "rules": stepper.rules.model_dump_json(),
        "players": stepper.table.players,
        "sides": stepper.table.sides,
    }
    needs = needs_of(folder) | {"batch": definition.batch, "compiles": compiles}
    launcher(limits.trust).warm(**needs, table=rules)
    return rules


class Guest(RunningBot):
    """A process that has loaded the bot for one table, or else LoadError."""

    def __init__(
        self,
        folder: Path,
        main: str,
        definition: Definition,
        values: Mapping[str, Value],
        stepper: Stepper[Any, Any],
        limits: Limits,
    ) -> None:
        super().__init__()
        table, self.is_compiled = stepper.table, definition.compiled
        if definition.batch:
            self.most_games = MOST_VIEWS
        # Prints and the global generators belong to one game at a time.
        elif (
            self.is_compiled
            and not (uses_global_generators(folder) or "print" in mentioned_names(folder))
        ) or (not self.is_compiled and is_stateless(folder)):
            self.most_games = _GAMES_AT_ONCE
        # What an untrusted bot has made goes back to that bot alone.
        path = bot_code_path(
            digest(folder.name, stepper.shape, limits.trust, limits.own_work), definition.game
        )
        code = read_entry(path) if self.is_compiled else None
        compiles = self.is_compiled and code is None
        if compiles:
            announce_cache_miss()
        rules = warm_launcher(folder, definition, stepper, limits, compiles)
        room = limits._replace(memory=max(limits.memory, DEFAULT_MEMORY * compiles))
        self.process = Process(folder, None, room, INBOX_BYTES + self.most_games * table.size)
        order = {"main": main, "table": rules, "values": values}
        seated = _load(
            self.process,
            order | {"code": base64.b64encode(code or b"").decode()},
            max(limits.start, COMPILE_SECONDS * (self.is_compiled and not code)),
            _Seated,
        )
        self.process.printed.news()  # What it prints on import has been shown once.
        if seated.code is not None and self.is_compiled:
            write_entry(path, code := base64.b64decode(seated.code.encode() + b"=="))
        self.process.limits = limits
        self.asks_about_lines = seated.asks_about_lines
        self.linkable_code = code if code and seated.is_linkable else b""
        self.inbox: Inbox = (Inbox * 1).from_buffer(self.process.inbox)[0]
        self.inbox_address = ctypes.addressof(self.inbox)
        self._answers: Any = self.inbox.answers
        self._count = 0
        self.process.moves_made = self.answered

    def begin(self, stepper: Stepper[Any, Any], seat: int, game: int) -> None:
        self.inbox.game, self.inbox.generator_seed = game, seed_for(stepper, seat)

    def answer(self, stepper: Stepper[Any, Any], count: int) -> int:
        self._count = count
        line = self.process.ask(count.to_bytes(2), self.wait_for_move())
        if line != ANSWERED:
            failure, seconds = _failure(self.process, line), self.process.seconds
            if self.is_compiled and not self.process.is_over:
                # The same move in Python has a line to show, unless it is too slow there.
                with suppress(StrategyFailedError):
                    line = self.process.ask(b"", Wait(self.process.limits.move))
                    failure = StrategyFailedError(
                        failure.cause, _failure(self.process, line).detail
                    )
                self.process.seconds = seconds
            raise failure
        return 0

    def answered(self) -> int:
        return int(np.append(self._answers[: max(self._count - 1, 0)] != 0, False).argmin())

    def choose(self, stepper: Stepper[Any, Any]) -> int:
        """Its move at the stepper's table."""
        routines = stepper.routines_with("hide_cards", "is_open")
        show_view(stepper.table, routines, self.inbox, 0, 0, NONE)
        self.answer(stepper, 1)
        if not (move := take_answer(stepper.table, routines, self.inbox, 0, 0)):
            raise self.process.fault("illegal-move", "it picked an illegal move")
        return move


def _load(process: Process, order: dict[str, Any], limit: float, reply: type[Reply]) -> Reply:
    message = (
        json.dumps(
            order | {"trust": process.limits.trust, "own_work": process.limits.own_work}
        ).encode()
        + b"\n"
    )
    try:
        line = process.ask(message, Wait(limit), _LONGEST_CODE)
        try:
            return reply.model_validate_json(line)
        except ValidationError:
            raise _failure(process, line) from None
    except StrategyFailedError as failure:
        process.end()
        raise LoadError(failure.detail) from None


def _failure(process: Process, line: bytes) -> StrategyFailedError:
    try:
        failure = _Failure.model_validate_json(line)
    except ValidationError:
        return process.fault("error", _GARBLED)
    if failure.cause == "memory":
        process.end()
    return StrategyFailedError(failure.cause, process.explained(_safe(failure.detail)))


def _safe(text: str) -> str:
    return "\n".join(shown(line, _LONGEST_DETAIL) for line in text[:_LONGEST_DETAIL].splitlines())
