"""The player of a Python plug-in, compiled or plain."""

import math
import operator
import re
import reprlib
import signal
from array import array
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from seqsim.engine.choosing import ILLEGAL, NOT_A_NUMBER, best_move
from seqsim.games.stepper import Stepper
from seqsim.plugins.blame import explain
from seqsim.plugins.compiling import asks_about_lines, chooser_of, uses_global_generators
from seqsim.plugins.definition import LoadError, Value
from seqsim.plugins.isolation.plugin_scope import PluginScope
from seqsim.plugins.loading import Plugin
from seqsim.plugins.player import Player, StrategyFailedError
from seqsim.plugins.source import spelled

# What compiled code raises where a path through a scorer has no `return`.
_NO_SCORE = re.compile(r"expected \w+, got None")


class PythonPlayer(Player):
    """For tables of one shape. Compiling happens here, so making one can raise LoadError.

    Every call of the plug-in's plain Python goes through `run`.
    """

    def __init__(
        self,
        plugin: Plugin,
        values: Mapping[str, Value],
        shape: Mapping[str, int],
        run: Callable[..., Any] = operator.call,
    ) -> None:
        definition = plugin.definition
        self._plugin = plugin
        self.compiled = definition.compiled
        self.needs_seeding = self.compiled and uses_global_generators(plugin)
        try:
            self._chooser = chooser_of(plugin).for_shape(shape) if self.compiled else None
        except LoadError as error:
            raise LoadError(spelled(str(error))) from None
        self.asks_about_lines = self._chooser is None or asks_about_lines(self._chooser)
        own = {name: values.get(name, default) for name, default in definition.parameters.items()}
        self._numbers = list(own.values()) if self.compiled else []
        self._habits = {**definition.habits, **values}
        changed = {
            name: value for name, value in own.items() if value != definition.parameters[name]
        }
        function = partial(plugin.function, **changed) if changed else plugin.function
        ask = function if definition.picks else partial(_scores, function)
        self._ask = partial(_within, plugin.scope, ask) if plugin.scope else ask
        self._picks, self._run = definition.picks, run

    def sit(self, stepper: Stepper[Any, Any], seat: int) -> None:
        stepper.table.choosers[seat] = self._chooser.address if self._chooser else 0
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
            stepper.table.is_asking = False  # The error may have come from within `ask`.
            if isinstance(error, TypeError) and _NO_SCORE.fullmatch(str(error)):
                raise StrategyFailedError("bad-score", "it scored a move as None") from None
            raise self._failure(error) from None
        if move == NOT_A_NUMBER:
            raise StrategyFailedError("bad-score", "it scored a move as NaN")
        if move == ILLEGAL:
            raise StrategyFailedError("illegal-move", "it picked an illegal move")
        return move

    def choose_in_python(self, stepper: Stepper[Any, Any]) -> int:
        picks = self._picks
        question: Any = stepper.view if picks else (stepper.view, stepper.legal_moves())
        try:
            answer = self._run(self._ask, question)
        except BaseException as error:
            raise self._failure(error) from error
        return _legal_code(stepper, answer) if picks else _best_code(stepper, question[1], answer)

    def _failure(self, error: BaseException) -> BaseException:
        if isinstance(error, KeyboardInterrupt) and _user_can_interrupt():
            return error
        cause = "exit" if isinstance(error, SystemExit) else "error"
        return StrategyFailedError(cause, spelled(explain(error, self._plugin.folder)))


def _scores(score: Callable[..., Any], question: tuple[Any, list[Any]]) -> list[Any]:
    view, moves = question
    return [score(view, move) for move in moves]


def _within(scope: PluginScope, ask: Callable[[Any], Any], question: Any) -> Any:
    with scope:
        return ask(question)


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


def _best_code(stepper: Stepper[Any, Any], moves: list[Any], scores: list[Any]) -> int:
    try:
        stepper.table.scores[: len(scores)] = array("d", scores)
    except (TypeError, ValueError, OverflowError):
        pass
    else:
        if (code := best_move.native(stepper.table)) != NOT_A_NUMBER:
            return code
    move, score = next(pair for pair in zip(moves, scores, strict=True) if not _is_number(pair[1]))
    detail = f"it scored the move '{stepper.describe(move)}' as {reprlib.repr(score)}"
    raise StrategyFailedError("bad-score", f"{detail}, which is not a number")


def _is_number(score: Any) -> bool:
    try:
        return not math.isnan(score)
    except (TypeError, ValueError, OverflowError):
        return False
