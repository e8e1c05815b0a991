"""The player of a bot that is not bundled. None of the bot's code runs in this process.

The one exception is a trusted bot's machine code, which is linked into the engine's loop.
"""

import json
import re
from collections.abc import Hashable, Mapping
from functools import cache, cached_property
from itertools import count
from pathlib import Path
from typing import Any

from seqsim.bots.definition import Definition, LoadError, Value
from seqsim.bots.limits import Limits
from seqsim.bots.player import Player, StrategyFailedError, show_prints
from seqsim.bots.programs.conversation import Conversation
from seqsim.bots.programs.manifest import read_program
from seqsim.bots.python.compiling import kept_code
from seqsim.bots.python.guest import Guest, declared_by, warm_launcher
from seqsim.bots.running_bot import RunningBot, end_kept, keep, take_kept
from seqsim.bots.source import (
    FOLDER_MAIN,
    PROBLEM_FILE,
    PROGRAM_MAIN,
    borrowed_names,
    mentioned_names,
    uses_global_generators,
)
from seqsim.games.stepper import Stepper
from seqsim.kernels.machine_code import MachineCode
from seqsim.wording import listed

_GAME_NUMBER = -1  # Its key among a stepper's notes, which last as long as a game.
_MARKED = re.compile(rb"@[\w.]*strategy\b")
_game_numbers = count(-1, -1)


def outside_definition(folder: Path, main: str, limits: Limits) -> Definition:
    """What an unpacked plug-in declares. Raises LoadError."""
    if main == PROBLEM_FILE:
        raise LoadError((folder / PROBLEM_FILE).read_text(encoding="utf-8"))
    if main == PROGRAM_MAIN:
        return read_program(folder).definition
    code = {str(it): it.read_bytes() for it in folder.rglob("*.py")} if limits.own_work else {}
    if borrowed := borrowed_names(code):
        raise LoadError(f"it uses {listed(sorted(borrowed))}, which --own-work rules out.")
    # A lone file takes along the neighbours that it imports, which may be a rival's work.
    for other in folder.rglob("*.py") if main != FOLDER_MAIN and not limits.trust else ():
        if other != folder / main and _MARKED.search(other.read_bytes()):
            raise LoadError(
                f"it imports {other.name}, which is another bot. If both are your own, put them in "
                f"a folder with this one as {FOLDER_MAIN}, or give --trust."
            )
    return declared_by(folder, main, limits)


class OutsidePlayer(Player):
    """For one stepper's rules. No process is started until one is needed."""

    def __init__(
        self,
        folder: Path,
        main: str,
        definition: Definition,
        values: Mapping[str, Value],
        stepper: Stepper[Any, Any],
        limits: Limits,
    ) -> None:
        self._folder, self._main, self.definition = folder, main, definition
        self._values, self._stepper, self._limits = values, stepper, limits
        table, rules = stepper.table, stepper.rules.model_dump_json()
        what = [folder.name, definition.outside_files, values, rules, table.players, table.sides]
        self._key = json.dumps([*what, limits])
        self.uses_generators = not definition.is_program and uses_global_generators(folder)
        self.compiled = self.needs_seeding = False
        self.asks_about_lines = not definition.is_program
        self.asks_for_chances = not definition.is_program and not mentioned_names(
            folder
        ).isdisjoint(("win_chance_after", "win_chances", "win_chance", "advise"))
        self._chooser: MachineCode | None = None

    def try_out(self) -> None:
        self.link()
        if not self.compiled and (self.definition.is_program or self.definition.compiled):
            keep(self.take(None, range(0)))
        elif not self.compiled:
            warm_launcher(self._folder, self.definition, self._stepper, self._limits, False)

    def link(self) -> None:
        """Lets the engine's loop call it, if it is trusted and all machine code."""
        if self._limits.trust and self.definition.compiled and (code := self._machine_code):
            self._chooser, self.compiled = _linked(code), True
            self.needs_seeding = self.uses_generators

    @cached_property
    def _machine_code(self) -> bytes:
        guest = self.take(None, range(0))
        assert isinstance(guest, Guest)
        self.asks_about_lines = guest.asks_about_lines
        keep(guest)
        return guest.linkable_code

    def take(self, purpose: Hashable, deals: range) -> RunningBot:
        """A process that has seen none of these deals, or else LoadError.

        `purpose` is their seed, or whatever else tells them from others of the same numbers.
        """
        if self._limits.trust:
            purpose, deals = None, range(0)
        kept = take_kept((self._key, purpose), deals) or take_kept((self._key, None), deals)
        bot = kept or self._start()
        bot.key = self._key, purpose
        if deals:
            is_next = bot.seen and bot.seen[-1].stop == deals.start
            bot.seen.append(range(bot.seen.pop().start, deals.stop) if is_next else deals)
        return bot

    def _start(self) -> RunningBot:
        if self.definition.is_program:
            program = read_program(self._folder)
            return Conversation(program, self._values, self._stepper, self._limits)
        return Guest(
            self._folder, self._main, self.definition, self._values, self._stepper, self._limits
        )

    def close(self) -> None:
        end_kept(self._key)

    def sit(self, stepper: Stepper[Any, Any], seat: int) -> None:
        stepper.table.choosers[seat] = self._chooser.address if self._chooser else 0
        stepper.set_habits(seat, {**self.definition.habits, **self._values})
        self.give_parameters(stepper, seat)

    def give_parameters(self, stepper: Stepper[Any, Any], seat: int) -> None:
        if self._chooser:
            numbers = [self._values.get(*each) for each in self.definition.parameters.items()]
            stepper.table.parameters[seat, : len(numbers)] = numbers

    def choose(self, stepper: Stepper[Any, Any]) -> int:
        """For a game that is stepped by hand, where each seat has one process for every deal."""
        seat = stepper.table.seat
        if self.asks_for_chances:
            stepper.correct_chances(stepper.table)
        try:
            bot = self.take(("by hand", seat), range(0))
        except LoadError as error:
            raise StrategyFailedError("error", str(error)) from None
        try:
            bot.begin(stepper, seat, stepper.notes.setdefault(_GAME_NUMBER, next(_game_numbers)))
            return bot.choose(stepper) if isinstance(bot, Guest) else bot.answer(stepper, 1)
        finally:
            show_prints(bot.process.printed.news())
            keep(bot)

    choose_in_python = choose


_linked = cache(kept_code)
