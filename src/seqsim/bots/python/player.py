"""The player of a Python strategy in the process that has imported it, compiled or plain."""

import re
import reprlib
import signal
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from seqsim.bots.definition import Value
from seqsim.bots.player import Player, StrategyFailedError
from seqsim.bots.python.blame import explain
from seqsim.bots.python.compiling import asks_about_lines, bundled_chooser, take_for
from seqsim.bots.python.loading import Plugin, bundled_plugin
from seqsim.bots.source import mentions_random
from seqsim.engine.choosing import ILLEGAL, NOT_A_NUMBER
from seqsim.engine.move_objects import BadScoreError, choose_by_calling
from seqsim.games.stepper import Stepper
from seqsim.kernels.machine_code import MachineCode

# What compiled code raises where a path through a scorer has no `return`.
_NO_SCORE = re.compile(r"expected \w+, got None")


class PythonPlayer(Player):
    """For tables of the shape that its `chooser` was compiled for, if it has one."""

    def __init__(
        self, plugin: Plugin, values: Mapping[str, Value], chooser: MachineCode | None
    ) -> None:
        definition = plugin.definition
        self._plugin, self._chooser = plugin, chooser
        self.compiled, self.needs_seeding = chooser is not None, False
        self.asks_about_lines = chooser is None or asks_about_lines(chooser)
        own = {name: values.get(name, default) for name, default in definition.parameters.items()}
        self._numbers = list(own.values()) if self.compiled else []
        self._habits = {**definition.habits, **values}
        changed = {
            name: value for name, value in own.items() if value != definition.parameters[name]
        }
        self.function = partial(plugin.function, **changed) if changed else plugin.function
        self._picks, self._is_batch = definition.picks, definition.batch
        self._take = None if self._is_batch else take_for(plugin.function, definition.game)

    @property
    def address(self) -> int:
        """Where the engine's loop can call it, or 0."""
        return self._chooser.address if self._chooser else 0

    def sit(self, stepper: Stepper[Any, Any], seat: int) -> None:
        stepper.table.choosers[seat] = self.address
        stepper.set_habits(seat, self._habits)
        self.give_parameters(stepper, seat)

    def give_parameters(self, stepper: Stepper[Any, Any], seat: int) -> None:
        stepper.table.parameters[seat, : len(self._numbers)] = self._numbers

    def choose(self, stepper: Stepper[Any, Any]) -> int:
        if self._chooser is None:
            return self.choose_in_python(stepper)
        try:
            move: int = self._chooser.call(stepper.table)
        except BaseException as error:
            stepper.real.is_asking = False  # The error may have come from within `ask`.
            if isinstance(error, TypeError) and _NO_SCORE.fullmatch(str(error)):
                raise StrategyFailedError("bad-score", "it scored a move as None") from None
            raise self.failure(error, stepper) from None
        if move == NOT_A_NUMBER:
            raise StrategyFailedError("bad-score", "it scored a move as NaN")
        if move == ILLEGAL:
            raise StrategyFailedError("illegal-move", "it picked an illegal move")
        return move

    def choose_in_python(self, stepper: Stepper[Any, Any]) -> int:
        if self._is_batch:
            return next(self.choose_for_all([stepper]))
        if self._take and stepper.table.taking:
            return int(self._take.native(stepper.table))
        view, function = stepper.view, self.function
        try:
            if not self._picks:
                known = stepper.move_objects.known
                return choose_by_calling.native(stepper.table, known, id(function), id(view))
            answer = function(view)
        except BadScoreError as error:  # Not the strategy's own, so not to be shown as its cause.
            raise self.failure(error, stepper) from None
        except BaseException as error:
            raise self.failure(error, stepper) from error
        return _legal_code(stepper, answer)

    def choose_for_all(self, steppers: Sequence[Stepper[Any, Any]]) -> Iterator[int]:
        """A batch strategy's moves."""
        from seqsim.games.sequence import encoding

        stepper, count = steppers[0], len(steppers)
        planes, action_count = encoding.sizes(stepper.table)
        observations = np.empty((count, planes, stepper.layout.cells), np.int8)
        masks = np.empty((count, action_count), np.bool_)
        write_planes = encoding.write_planes.for_shape(stepper.shape).call
        for each, observation, mask in zip(steppers, observations, masks, strict=True):
            write_planes(each.table, each.table.seat, observation)
            encoding.write_mask.native(each.table, mask)
        try:
            shape = count, planes, -1, stepper.layout.width
            actions = np.asarray(self.function(observations.reshape(shape), masks))
        except BaseException as error:
            raise self.failure(error, stepper) from error
        if actions.shape != (count,) or actions.dtype.kind not in "iu":
            given = f"{actions.dtype} of shape {actions.shape}"
            wanted = "a whole number for each game"
            raise StrategyFailedError("illegal-move", f"it must return {wanted}, not {given}")
        for each, action in zip(steppers, actions.tolist(), strict=True):
            if not (move := encoding.packed_move.native(each.table, action % 2**63)):
                detail = f"it picked action {action}, which its mask does not allow"
                raise StrategyFailedError("illegal-move", detail)
            yield move

    def failure(self, error: BaseException, stepper: Stepper[Any, Any]) -> BaseException:
        """What to raise for an error in the strategy."""
        if isinstance(error, BadScoreError):
            move, score = error.args
            fault = "a number too large for a float" if isinstance(score, int) else ""
            fault = fault or f"{reprlib.repr(score)}, which is not a number"
            detail = f"it scored the move '{stepper.describe(move)}' as {fault}"
            return StrategyFailedError("bad-score", detail)
        if isinstance(error, KeyboardInterrupt) and _user_can_interrupt():
            return error
        cause = "exit" if isinstance(error, SystemExit) else "error"
        cause = "memory" if isinstance(error, MemoryError) else cause
        return StrategyFailedError(cause, explain(error, self._plugin.folder))


def bundled_player(file: str, values: Mapping[str, Value], stepper: Stepper[Any, Any]) -> Player:
    """An installed strategy, compiled for a table. Raises LoadError."""
    plugin = bundled_plugin(file, stepper.rules.game)
    chooser = bundled_chooser(plugin, stepper.shape) if plugin.definition.compiled else None
    player = PythonPlayer(plugin, values, chooser)
    player.needs_seeding = mentions_random(plugin.folder / file)
    return player


def _user_can_interrupt() -> bool:
    return signal.getsignal(signal.SIGINT) is not signal.SIG_IGN


def _legal_code(stepper: Stepper[Any, Any], move: object) -> int:
    code = stepper.code_of(move)
    if code is not None:
        return code
    if isinstance(move, stepper.move_type):
        raise StrategyFailedError(
            "illegal-move", f"it picked an illegal move: {stepper.describe(move)}"
        )
    raise StrategyFailedError(
        "illegal-move", f"it returned {reprlib.repr(move)}, which is not a Move"
    )
