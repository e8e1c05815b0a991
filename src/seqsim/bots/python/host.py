"""Inside a Python bot's process: loads the bot, and answers the views that it is shown."""

import base64
import hashlib
import io
import json
import math
import mmap
import os
import random
import signal
import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout, suppress
from dataclasses import asdict
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numba import _helperlib as numba_generators

from seqsim.bots.definition import LoadError, Value
from seqsim.bots.player import StrategyFailedError
from seqsim.bots.python.compiling import own_chooser
from seqsim.bots.python.loading import BUNDLED_PACKAGE, Plugin, bundled_plugin, import_plugin
from seqsim.bots.python.player import PythonPlayer
from seqsim.bots.source import is_stateless, uses_global_generators
from seqsim.engine.chance import choices_of
from seqsim.engine.loop import generator_seed, seed_both
from seqsim.engine.views import (
    INBOX_BYTES,
    Inbox,
    answer_by_calling,
    answer_views,
    give_answer,
    open_view,
)
from seqsim.games.stepper import Stepper, shared_stepper

_WORDS = 624  # In the state of a Mersenne Twister. Its place among them comes next.

_WITHHELD = {
    "seqsim": ("ask", "win_chance_after", "win_chances"),
    "seqsim.bots.python.compiling": ("ask",),
    "seqsim.games.sequence.public": ("win_chance_after", "win_chances"),
    "seqsim.games.sequence.helpers": ("win_chance_after", "win_chances", "uncorrected_chances"),
    "seqsim.games.sequence.chances": ("rate_moves",),
}

ANSWERED = b"+\n"
_GAMES_REMEMBERED = 4096  # An environment takes turns between its games.


def seed_for(stepper: Stepper[Any, Any], seat: int) -> int:
    """The even seed of a seat's generators. Under a secret seed, no seat can work out another's."""
    routines, deal = stepper.routines, stepper.deal_number
    if not routines.secret:
        return generator_seed(routines.seed, deal)
    facts = b"%d %d %d" % (routines.secret, deal, choices_of.function(seat))
    return int.from_bytes(hashlib.blake2s(facts, digest_size=4).digest()) & ~1


class Generators:
    """Python's two, or Numba's own copies of them. The same seed starts both pairs alike."""

    def __init__(self, is_compiled: bool = False) -> None:
        self._numba = (
            [numba_generators.rnd_get_py_state_ptr(), numba_generators.rnd_get_np_state_ptr()]
            if is_compiled
            else []
        )

    def seed(self, seed: int) -> None:
        """Starts them."""
        if self._numba:
            return seed_both(seed)
        np.random.seed(seed + 1)
        words: Any = np.random.get_state()
        random.setstate((3, (*words[1].tolist(), _WORDS), None))
        return np.random.seed(seed)

    def states(self) -> Any:
        """Where they have got to."""
        if self._numba:
            return list(map(numba_generators.rnd_get_state, self._numba))
        return random.getstate(), np.random.get_state()

    def set_states(self, states: Any) -> None:
        """Takes them back there."""
        for generator, state in zip(self._numba, states, strict=False):
            numba_generators.rnd_set_state(generator, state)
        if not self._numba:
            random.setstate(states[0])
            np.random.set_state(states[1])

    def save(self, rows: Any) -> None:
        """Writes each as plain numbers: its words, its place, and any spare Gaussian."""
        own, numpys = self.states()
        if self._numba:
            rows[:] = [[*words, place, math.nan] for place, words in (own, numpys)]
            return
        rows[0] = [*own[1], math.nan if own[2] is None else own[2]]
        rows[1, :_WORDS], rows[1, _WORDS:] = numpys[1], [numpys[2], numpys[4]]
        rows[1, -1] = numpys[4] if numpys[3] else math.nan

    def restore(self, rows: Any) -> None:
        """Reads what another bot's process has saved, which may be anything."""
        with suppress(ValueError, OverflowError), np.errstate(invalid="ignore"):
            words = rows[:, :_WORDS].astype(np.uint32)
            own, numpys = (int(row[_WORDS]) % (_WORDS + 1) for row in rows)
            spare = [None if math.isnan(row[-1]) else float(row[-1]) for row in rows]
            if self._numba:
                return self.set_states([(own, words[0].tolist()), (numpys, words[1].tolist())])
            numpy_state = "MT19937", words[1], numpys, spare[1] is not None, spare[1] or 0.0
            self.set_states([(3, (*words[0].tolist(), own), spare[0]), numpy_state])
        return None


def _withhold_own_players() -> None:
    """From a bot that reaches for them by names that its text does not show."""

    def withheld(*_: object, **__: object) -> None:
        raise RuntimeError("--own-work rules out seqsim's own players and its model")

    for module, names in _WITHHELD.items():
        vars(import_module(module)).update(dict.fromkeys(names, withheld))
    bundled = [BUNDLED_PACKAGE, *(it for it in sys.modules if it.startswith(BUNDLED_PACKAGE))]
    sys.modules.update(dict.fromkeys(bundled))  # type: ignore[arg-type]
    bundled_plugin.cache_clear()


def serve(inbox_file: int) -> None:
    """The whole life of the process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    memory = _mapped(inbox_file)
    orders, answers = _take_standard_streams()
    order = json.loads(orders.readline())

    def say(**message: Any) -> None:
        answers.write(json.dumps(message).encode() + b"\n")
        answers.flush()

    if order["own_work"]:
        _withhold_own_players()
    try:
        plugin = import_plugin(Path.cwd(), order["main"], order["trust"])
        if len(memory) < INBOX_BYTES:
            return say(**asdict(plugin.definition))
        seat = _Seat(
            plugin, order["values"], shared_stepper(**order["table"]), memory, order["code"]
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
    """The bot, with a table of its own and a stepper for each slot of its inbox."""

    def __init__(
        self,
        plugin: Plugin,
        values: Mapping[str, Value],
        stepper: Stepper[Any, Any],
        memory: mmap.mmap,
        code: str,
    ) -> None:
        definition, chooser, new_code = plugin.definition, None, None
        if definition.compiled:
            chooser, new_code = own_chooser(plugin, stepper.shape, base64.b64decode(code))
        self._player = PythonPlayer(plugin, values, chooser)
        for seat in range(stepper.table.players):
            self._player.sit(stepper, seat)
        inbox, size = (Inbox * 1).from_buffer(memory)[0], stepper.table.size
        self._inbox, self._slots = inbox, range((len(memory) - INBOX_BYTES) // size)
        self._stepper_in = cache(
            lambda slot: stepper.at_table(
                stepper.state_type.from_address(inbox.address + INBOX_BYTES + slot * size)
            )
        )
        self._places = stepper.table, stepper.routines_to_follow(), inbox
        is_seeded = uses_global_generators(plugin.folder) or not (
            chooser or is_stateless(plugin.folder)
        )
        self._generators = Generators(is_compiled=bool(chooser)) if is_seeded else None
        self._game: int | None = None
        self._set_aside: dict[int | None, tuple[dict[int, Any], Any]] = {}
        self._answer: Callable[[int], None] = self._answer_plain
        if chooser or definition.batch:
            self._answer = self._answer_compiled if chooser else self._answer_batch
        elif not (definition.picks or getattr(stepper.rules, "draft", False)):
            self._answer = self._answer_by_scores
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
        stepper, generators, kept = self._stepper_in(0), self._generators, self._set_aside
        if self._inbox.game < 0:  # Stepped by hand, so the last game may not be over.
            kept[self._game] = stepper.notes, generators and generators.states()
            if len(kept) > _GAMES_REMEMBERED:
                del kept[next(iter(kept))]
        self._game = self._inbox.game
        stepper.notes, states = kept.pop(self._game, ({}, None))
        if generators:
            generators.set_states(states) if states else generators.seed(self._inbox.generator_seed)

    def _answer_plain(self, count: int) -> None:
        (table, routines, inbox), choose = self._places, self._player.choose_in_python
        open_, give, stepper_in = open_view.native, give_answer.native, self._stepper_in
        for place in range(count):
            give(table, inbox, place, choose(stepper_in(open_(table, routines, inbox, place))))

    @cached_property
    def _views(self) -> list[Any]:
        return [self._stepper_in(slot).view for slot in self._slots]

    def _answer_by_scores(self, count: int) -> None:
        """The same a fifth sooner, for a scorer that has no card to take."""
        stepper, ids = self._stepper_in(0), (id(self._player.function), id(self._views))
        try:
            answer_by_calling.native(*self._places, count, stepper.move_objects.known, *ids)
        except BaseException as error:
            raise self._player.failure(error, stepper) from error

    def _answer_compiled(self, count: int) -> None:
        failure = None
        try:
            if answer_views.native(*self._places, count):
                return
        except Exception as error:  # It may not come again, if the global generators caused it.
            failure = self._player.failure(error, self._stepper_in(0))
        raise self.failure_again() or failure or StrategyFailedError("error", "it gave no move")

    def failure_again(self, in_python: bool = False) -> StrategyFailedError | None:
        """What comes of asking once more about the first view that has no answer."""
        place = list(self._inbox.answers).index(0)
        stepper = self._stepper_in(int(self._inbox.slots[place]))
        own = choices_of.function(stepper.table.seat)
        stepper.table.streams[own] = stepper.real.streams[own]  # As it was before the first try.
        open_view(*self._places, place)
        try:
            with redirect_stdout(io.StringIO()):
                (self._player.choose_in_python if in_python else self._player.choose)(stepper)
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
            for place in range(list(self._inbox.answers).index(0), count):
                self._answer_together(range(place, place + 1))

    def _answer_together(self, places: range) -> None:
        steppers = [self._stepper_in(open_view.native(*self._places, it)) for it in places]
        answers = self._inbox.answers
        for place, move in zip(places, self._player.choose_for_all(steppers), strict=True):
            answers[place] = move
