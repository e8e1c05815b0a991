"""Finds the strategy in a plug-in's module, and what it declares."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from seqsim.engine.limits import MAX_PARAMETERS
from seqsim.errors import suggest
from seqsim.games.spec import find_game, game_names
from seqsim.plugins.blame import explain
from seqsim.plugins.decorator import Mark, mark_of
from seqsim.plugins.definition import Definition, LoadError, Value, habit_defaults, table_sizes
from seqsim.wording import listed

BUNDLED_PACKAGE = "seqsim.bundled"


@dataclass(frozen=True, eq=False)
class Plugin:
    """A plug-in that has been imported."""

    folder: Path  # Where its files are. An unpacked one is named for their hash.
    function: Callable[..., Any]
    definition: Definition


def plugin_in(module: ModuleType, folder: Path, main: str) -> Plugin:
    """The one strategy of a module. Raises LoadError."""
    function, mark = _only_strategy(module, main)
    return Plugin(folder, function, define(function, mark))


@cache
def bundled_plugin(file: str, game: str) -> Plugin:
    """An installed strategy, which is part of seqsim, and so is imported into this very process."""
    package = import_module(f"{BUNDLED_PACKAGE}.{find_game(game).bundled_folder}".rstrip("."))
    folder = Path(next(iter(package.__path__)))
    try:
        module = import_module(f"{package.__name__}.{Path(file).stem}")
    except Exception as error:  # It may have been edited.
        raise LoadError(explain(error, folder)) from None
    return plugin_in(module, folder, file)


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
    if mark.batch and (len(required), mark.game) != (2, "sequence"):
        raise LoadError(
            f"with batch=True, {function.__name__} must take (observations, masks), "
            "and play Sequence."
        )
    is_compiled = bool(mark.compiled) and not mark.batch
    kinds = (bool, int, float) if is_compiled else (bool, int, float, str)
    parameters = {
        each.name: _default(each) for each in arguments if isinstance(each.default, kinds)
    }
    if len(parameters) > MAX_PARAMETERS:
        raise LoadError(f"{function.__name__} has more than {MAX_PARAMETERS} parameters.")
    if endless := [name for name, value in parameters.items() if _is_endless(value)]:
        raise LoadError(f"the default of {listed(endless)} must be a finite number.")
    return Definition(
        game=mark.game,
        compiled=is_compiled,
        picks=len(required) == 1,
        description=inspect.getdoc(function) or "",
        parameters=parameters,
        habits=habit_defaults(mark.game, mark.defaults),
        batch=bool(mark.batch),
        players=table_sizes(mark.players),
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
