"""Inside a Python bot's process: loads the bot, and answers the views that it is shown."""

import base64
import io
import json
import mmap
import os
import signal
import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from seqsim.engine.views import Inbox, answer_views, give_answer, read_view
from seqsim.games.stepper import Stepper, shared_stepper
from seqsim.plugins.compiling import own_chooser
from seqsim.plugins.definition import LoadError, Value
from seqsim.plugins.hosting.generators import Generators
from seqsim.plugins.hosting.importing import import_plugin
from seqsim.plugins.loading import Plugin
from seqsim.plugins.player import StrategyFailedError
from seqsim.plugins.python_player import PythonPlayer
from seqsim.plugins.source import uses_global_generators

ANSWERED = b"+\n"
_GAMES_REMEMBERED = 4096  # An environment takes turns between its games.


def serve(inbox_file: int) -> None:
    """The whole life of the process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    inbox = (Inbox * 1).from_buffer(memory)[0] if len(memory := _mapped(inbox_file)) > 1 else None
    orders, answers = _take_standard_streams()
    order = json.loads(orders.readline())

    def say(**message: Any) -> None:
        answers.write(json.dumps(message).encode() + b"\n")
        answers.flush()

    try:
        plugin = import_plugin(Path.cwd(), order["main"], order["trust"])
        if inbox is None:
            return say(**asdict(plugin.definition))
        seat = _Seat(
            plugin, order["values"], shared_stepper(**order["table"]), inbox, order["code"]
        )
    except LoadError as error:
        return say(cause="error", detail=str(error))
    say(**seat.facts)
    read, write, asked, answer = os.read, os.write, orders.fileno(), answers.fileno()
    while count := int.from_bytes(read(asked, 2)):
        try:
            seat.answer(count)
        except StrategyFailedError as failure:
            say(cause=failure.cause, detail=failure.detail)
            if plugin.definition.compiled:
                say(
                    cause=failure.cause,
                    detail=(seat.failure_again(in_python=True) or failure).detail,
                )
        else:
            write(answer, ANSWERED)
    return None


def _mapped(file: int) -> mmap.mmap:
    """With the file open, the bot could cut it short, and so crash the worker that writes to it."""
    memory = mmap.mmap(file, 0)
    if sys.platform != "win32":
        os.closerange(file, file + 64)  # The map has a descriptor of its own.
    return memory


def _take_standard_streams() -> tuple[io.BufferedReader, io.BufferedWriter]:
    """Leaves the bot no input, and one output for all that it prints."""
    ours = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout, sys.stderr = (
        io.TextIOWrapper(io.FileIO(it, "w"), "utf-8", "backslashreplace", write_through=True)
        for it in (1, 2)
    )
    return ours


class _Seat:
    """The bot at a table of its own, which takes on each view in turn."""

    def __init__(
        self,
        plugin: Plugin,
        values: Mapping[str, Value],
        stepper: Stepper[Any, Any],
        inbox: Inbox,
        code: str,
    ) -> None:
        definition, chooser, new_code = plugin.definition, None, None
        if definition.compiled:
            chooser, new_code = own_chooser(plugin, stepper.shape, base64.b64decode(code))
        self._player = PythonPlayer(plugin, values, chooser)
        for seat in range(stepper.table.players):
            self._player.sit(stepper, seat)
        self._stepper, self._inbox = stepper, inbox
        self._places = stepper.table, stepper.layout.address, inbox
        is_seeded = not chooser or uses_global_generators(plugin.folder)
        self._generators = Generators(is_compiled=bool(chooser)) if is_seeded else None
        self._game: int | None = None
        self._set_aside: dict[int | None, tuple[dict[int, Any], Any]] = {}
        self._answer: Callable[[int], None] = self._answer_plain
        if chooser or definition.batch:
            self._answer = self._answer_compiled if chooser else self._answer_batch
        self.facts = {
            "asks_about_lines": self._player.asks_about_lines,
            "is_linkable": bool(chooser and not chooser.uses_objects),
            "code": None if new_code is None else base64.b64encode(new_code).decode(),
        }

    def answer(self, count: int) -> None:
        """Answers the views in the first slots. Raises StrategyFailedError."""
        inbox, generators = self._inbox, self._generators
        if inbox.game != self._game:
            self._change_game()
        if not (generators and inbox.shares_generators):
            return self._answer(count)
        if inbox.has_generators:
            generators.restore(inbox.generators)
        self._answer(count)
        return generators.save(inbox.generators)

    def _change_game(self) -> None:
        stepper, generators, kept = self._stepper, self._generators, self._set_aside
        if self._inbox.game < 0:  # Stepped by hand, so the last game may not be over.
            kept[self._game] = stepper.notes, generators and generators.states()
            if len(kept) > _GAMES_REMEMBERED:
                del kept[next(iter(kept))]
        self._game = self._inbox.game
        stepper.notes, states = kept.pop(self._game, ({}, None))
        if generators:
            generators.set_states(states) if states else generators.seed(self._inbox.generator_seed)

    def _answer_plain(self, _count: int) -> None:
        table, layout, inbox = self._places
        read_view.native(table, layout, inbox, 0)
        give_answer.native(table, inbox, 0, self._player.choose_in_python(self._stepper))

    def _answer_compiled(self, count: int) -> None:
        with suppress(Exception):
            answer_views.native(*self._places, count)
        if self._inbox.answers[count - 1]:
            return
        raise self.failure_again() or StrategyFailedError("error", "its compiled code failed")

    def failure_again(self, in_python: bool = False) -> StrategyFailedError | None:
        """What comes of asking once more about the first view that has no answer."""
        read_view(*self._places, list(self._inbox.answers).index(0))
        try:
            with redirect_stdout(io.StringIO()):
                (self._player.choose_in_python if in_python else self._player.choose)(self._stepper)
        except StrategyFailedError as failure:
            return failure
        return None

    def _answer_batch(self, count: int) -> None:
        try:
            self._answer_together(range(count))
        except StrategyFailedError:
            if count == 1:
                raise
            # Only the game that it fails in alone is to be lost.
            for slot in range(list(self._inbox.answers).index(0), count):
                self._answer_together(range(slot, slot + 1))

    def _answer_together(self, slots: range) -> None:
        def each_view() -> Any:
            for place, slot in enumerate(slots):
                read_view.native(*self._places, slot)
                yield place

        moves = self._player.choose_for_all(self._stepper, each_view, len(slots))
        for slot, move in zip(slots, moves, strict=True):
            give_answer.native(self._stepper.table, self._inbox, slot, move)
