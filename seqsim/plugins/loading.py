"""Runs a plug-in's file and finds the strategy in it, or reads what a program declares."""

import inspect
import math
import operator
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from seqsim.engine.limits import MAX_PARAMETERS
from seqsim.errors import suggest
from seqsim.games.spec import game_names
from seqsim.plugins.blame import explain
from seqsim.plugins.decorator import Mark, mark_of
from seqsim.plugins.definition import Definition, LoadError, Value, habit_defaults
from seqsim.plugins.isolation.importer import import_plugin, plugin_folder
from seqsim.plugins.isolation.plugin_scope import PluginScope
from seqsim.plugins.source import PROBLEM_FILE, PROGRAM_MAIN, spelled
from seqsim.wording import listed

if TYPE_CHECKING:
    from seqsim.plugins.programs.manifest import Program


@dataclass(frozen=True, eq=False)
class Plugin:
    """A plug-in that has been imported."""

    folder: Path  # Where its files are. An unpacked one is named for their hash.
    function: Callable[..., Any]
    definition: Definition
    scope: PluginScope | None = None


@cache
def load_plugin(
    digest: str, main: str, run: Callable[..., Any] = operator.call
) -> "Plugin | Program":
    """Imports an unpacked plug-in, by way of `run`. Whatever goes wrong becomes a LoadError."""
    folder = plugin_folder(digest)
    if main == PROBLEM_FILE:
        raise LoadError((folder / PROBLEM_FILE).read_text(encoding="utf-8"))
    if main == PROGRAM_MAIN:
        from seqsim.plugins.programs.manifest import read_program

        return read_program(folder)
    try:
        return _imported(digest, main, run)
    except LoadError as error:
        if not (folder / PROGRAM_MAIN).exists():
            raise
        raise LoadError(
            f"{str(error).rstrip('.')}. If it is meant to be run by the command in {PROGRAM_MAIN}, "
            f"give {main} another name."
        ) from None


def _imported(digest: str, main: str, run: Callable[..., Any]) -> Plugin:
    folder = plugin_folder(digest)
    try:
        module, scope = run(partial(import_plugin, digest), main)
    except BaseException as error:
        raise LoadError(spelled(explain(error, folder)) + _hint(error)) from None
    function, mark = _only_strategy(module, main)
    return Plugin(folder, function, define(function, mark), scope)


def _hint(error: BaseException) -> str:
    if isinstance(error, FileNotFoundError):
        return ". A plug-in with data files is a folder with bot.py in it: enter the folder."
    if isinstance(error, ImportError) and (error.name or "").partition(".")[0] == "seqsim":
        missing = re.search(r"cannot import name '(\w+)'", str(error))
        names = getattr(sys.modules.get(error.name or ""), "__all__", ())
        return f". {suggest(missing[1], names)}" if missing and names else ""
    return ""


def _only_strategy(module: ModuleType, main: str) -> tuple[Callable[..., Any], Mark]:
    marked = {value: mark for value in list(vars(module).values()) if (mark := mark_of(value))}
    own = [each for each in marked if each.__module__ == module.__name__] or list(marked)
    if len(own) == 1:
        return getattr(own[0], "py_func", own[0]), marked[own[0]]
    if own:
        names = listed(function.__name__ for function in own)
        raise LoadError(f"{main} has @strategy on {names}. Keep it on one.")
    functions = [
        name
        for name, value in vars(module).items()
        if inspect.isfunction(value) and value.__module__ == module.__name__
    ]
    found = f"only {listed(functions)}" if functions else "and no other outside a class"
    raise LoadError(
        f"{main} has no @strategy function, {found}. Put @strategy on the one that plays, "
        "at the top level of the file."
    )


def define(function: Callable[..., Any], mark: Mark) -> Definition:
    """What a marked function declares."""
    if mark.game not in game_names():
        raise LoadError(f"there is no game '{mark.game}'. {suggest(str(mark.game), game_names())}")
    if not inspect.isfunction(function):
        raise LoadError("@strategy goes on a function that is written with def.")
    arguments = list(inspect.signature(function).parameters.values())
    required = [each for each in arguments if each.default is each.empty]
    if len(required) not in (1, 2) or any(
        each.kind > each.POSITIONAL_OR_KEYWORD for each in required
    ):
        raise LoadError(
            f"{function.__name__} must take (view, move) to score moves or (view) to pick one, "
            "and every other argument needs a default."
        )
    kinds = (bool, int, float) if mark.compiled else (bool, int, float, str)
    parameters = {
        each.name: _default(each) for each in arguments if isinstance(each.default, kinds)
    }
    if len(parameters) > MAX_PARAMETERS:
        raise LoadError(f"{function.__name__} has more than {MAX_PARAMETERS} parameters.")
    if endless := [name for name, value in parameters.items() if _is_endless(value)]:
        raise LoadError(f"the default of {listed(endless)} must be a finite number.")
    return Definition(
        game=mark.game,
        compiled=bool(mark.compiled),
        picks=len(required) == 1,
        description=inspect.getdoc(function) or "",
        parameters=parameters,
        habits=habit_defaults(mark.game, mark.defaults),
    )


def _default(argument: inspect.Parameter) -> Value:
    """The default as a built-in value: a plug-in's own classes cannot leave its process."""
    default = argument.default
    if isinstance(default, bool):
        return default
    if isinstance(default, str):
        return "".join(default)
    is_real = isinstance(default, float) or argument.annotation in (float, "float")
    return float(default) if is_real else int(default)


def _is_endless(value: Value) -> bool:
    return isinstance(value, float) and not math.isfinite(value)
