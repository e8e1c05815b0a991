"""Imports a plug-in, and finds the strategy in it and what that declares."""

import hashlib
import importlib
import inspect
import math
import os
import random
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from seqsim.bots.decorator import Mark, mark_of
from seqsim.bots.definition import Definition, LoadError, Value, habit_defaults, table_sizes
from seqsim.bots.processes.sandbox import STARTED_IN
from seqsim.bots.python.blame import explain
from seqsim.bots.source import FOLDER_MAIN, PROGRAM_MAIN
from seqsim.engine.limits import MAX_PARAMETERS
from seqsim.errors import suggest
from seqsim.games.spec import find_game, game_names
from seqsim.kernels.cache import PACKAGE, cache_root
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
    if hasattr(module, "win_chances"):
        from seqsim.games.sequence.helpers import uncorrected_chances

        # Stored runs are replayed from it, so its games cannot rest on a fit for each table.
        vars(module)["win_chances"] = uncorrected_chances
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


def import_plugin(folder: Path, main: str, trust: bool) -> Plugin:
    """Whatever goes wrong becomes a LoadError."""
    opened = _OpenedFiles(folder)
    if trust:
        sys.addaudithook(opened.note)
    random.seed(0)  # What is drawn on import, such as a network's weights, is then always alike.
    np.random.seed(0)
    try:
        plugin = plugin_in(_run(folder, main), folder, main)
    except BaseException as error:
        problem = str(error) if isinstance(error, LoadError) else _explained(error, folder)
        if (folder / PROGRAM_MAIN).exists():
            problem = (
                f"{problem.rstrip('.')}. If it is meant to be run by the command in "
                f"{PROGRAM_MAIN}, give {main} another name."
            )
        raise LoadError(problem) from None
    if trust and len(list(folder.iterdir())) == 1:  # A lone file may write beside its user.
        with suppress(KeyError, OSError):
            os.chdir(os.environ[STARTED_IN])
    return replace(plugin, definition=replace(plugin.definition, outside_files=opened.digest()))


def _run(folder: Path, main: str) -> ModuleType:
    """The files form a package, so `import utils` and `from . import utils` are the same."""
    sys.dont_write_bytecode = True
    package = ModuleSpec(f"_seqsim_plugin_{folder.name}", None, is_package=True)
    package.submodule_search_locations = [str(folder)]
    sys.modules[package.name] = module_from_spec(package)
    # The main file may be named after a library that it uses, but bot.py is not.
    others = (path for path in folder.rglob("*.py") if path != folder / main or main == FOLDER_MAIN)
    names = {path.relative_to(folder).parts[0].removesuffix(".py") for path in others}
    sys.meta_path.insert(0, _PlainNames(package.name, names - sys.stdlib_module_names - {"seqsim"}))
    name = f"{package.name}.{Path(main).stem.replace('.', '_')}"
    loader = SourceFileLoader(name, str(folder / main))
    spec = spec_from_loader(name, loader)
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    sys.modules["__main__"] = module  # Where a pickle of its author's looks for classes.
    loader.exec_module(module)
    return module


class _PlainNames(MetaPathFinder, Loader):
    """Finds the plug-in's own modules before any library of the same name."""

    def __init__(self, package: str, names: set[str]) -> None:
        self._package, self._names = package, names
        for name in [each for each in sys.modules if each.partition(".")[0] in names]:
            del sys.modules[name]

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name.partition(".")[0] in self._names else None

    def exec_module(self, module: ModuleType) -> None:
        own = f"{self._package}.{module.__name__}"
        del sys.modules[module.__name__]  # A circular import must not find this empty one.
        sys.modules[module.__name__] = importlib.import_module(own)


class _OpenedFiles:
    """The user's files that a trusted plug-in reads on import, of which a run has no copy."""

    def __init__(self, folder: Path) -> None:
        system = sys.prefix, sys.base_prefix, "/proc", "/sys", "/dev", "/etc", "/usr"
        self._known = [folder, PACKAGE, cache_root(), *map(Path, system)]
        self._paths: set[Path] | None = set()

    def note(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and self._paths is not None and not isinstance(arguments[0], int):
            path, is_read = Path(os.fsdecode(arguments[0])), not arguments[2] & 3
            if is_read and not any(map(path.absolute().is_relative_to, self._known)):
                self._paths.add(path.absolute())

    def digest(self) -> str:
        paths, self._paths = sorted(filter(Path.is_file, self._paths or ())), None
        contents = b"".join(hashlib.sha256(path.read_bytes()).digest() for path in paths)
        return hashlib.sha256(contents).hexdigest()[:20] if paths else ""


def _explained(error: BaseException, folder: Path) -> str:
    hint = ""
    if isinstance(error, FileNotFoundError) and not (folder / FOLDER_MAIN).exists():
        hint = ". A plug-in with data files is a folder with bot.py in it: enter the folder."
    elif "null bytes" in str(error):
        return "a file of it is saved as UTF-16, which Python cannot read. Save it as UTF-8."
    elif isinstance(error, ImportError) and (error.name or "").partition(".")[0] == "seqsim":
        missing = re.search(r"cannot import name '(\w+)'", str(error))
        names = getattr(sys.modules.get(error.name or ""), "__all__", ())
        hint = f". {suggest(missing[1], names)}" if missing and names else ""
    return explain(error, folder) + hint
