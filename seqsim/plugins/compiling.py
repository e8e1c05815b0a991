"""Compiles a strategy, with its own helper functions, into a function that chooses a move."""

import hashlib
import inspect
import pickle
import re
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numba import types
from numba.core.errors import TypingError

from seqsim.engine import asking, choosing, table
from seqsim.games.spec import find_game
from seqsim.kernels.cache import cache_root, code_folder, digest, source_digest
from seqsim.kernels.jit import GeneratedKernel
from seqsim.kernels.linking import KERNEL_PREFIX, UNKNOWN_KERNELS, compiler_name, translator
from seqsim.kernels.machine_code import MachineCode, compiled_anew, restored
from seqsim.kernels.pointers import cast_to
from seqsim.plugins.blame import explain_compiling
from seqsim.plugins.definition import Definition, LoadError
from seqsim.plugins.finding import bundled
from seqsim.plugins.loading import BUNDLED_PACKAGE, Plugin
from seqsim.plugins.source import spelled

# The strategy is compiled into these, which are compiled into one function with the game's loop.
_SCORER = """\
def score(game: State, kind: int, card: int, cell: int) -> float:
    return as_score(strategy(view_of(game), Move(kind, card, cell){arguments}))

def choose(game: State) -> int:
    return choose_by_score(game, score)
"""
_PICKER = """\
def choose(game: State) -> int:
    game.random_move = 0
    move = strategy(view_of(game){arguments})
    if move[0] != int(move[0]) or move[1] != int(move[1]) or move[2] != int(move[2]):
        return ILLEGAL
    is_fine = is_random_move(game, move[0], move[1], move[2]) or is_legal(game, move)
    return pack_move(move[0], move[1], move[2]) if is_fine else ILLEGAL
"""
REFUSED_ASK = "ask() refuses: "  # Marks a mistake that plain Python would not mend.
_OWN_PARAMETER = "game.parameters[game.seat, {slot}]"
_CONSTANTS_BYTES = hashlib.sha256().digest_size
_USER_OPTIONS = {"boundscheck": True, "error_model": "python"}
# Whatever reads lines or tallies must do so through these, or they may not be kept up.
_LINE_KERNELS = re.compile(rf"{UNKNOWN_KERNELS}|{KERNEL_PREFIX}seqsim.engine.board.(?!helpers)")


@cache
def _bundled_kernel(plugin: Plugin) -> tuple[Any, GeneratedKernel]:
    game = plugin.definition.game
    return _kernel_of(plugin, (game, plugin.function.__module__, asked_digest(game)))


def _kernel_of(plugin: Plugin, sources: object) -> tuple[Any, GeneratedKernel]:
    strategy = translated(plugin.function, modules_of(plugin))
    return strategy, chooser_kernel(strategy, plugin.definition, _OWN_PARAMETER, sources)


def bundled_chooser(plugin: Plugin, shape: Mapping[str, int]) -> MachineCode:
    """The function that gives a bundled strategy's packed move for a table. Raises LoadError."""
    strategy, kernel = _bundled_kernel(plugin)
    with _explaining(plugin, strategy):
        return kernel.for_shape(shape)


def own_chooser(
    plugin: Plugin, shape: Mapping[str, int], kept: bytes
) -> tuple[MachineCode, bytes | None]:
    """The same for the bot of this process, and what to keep if `kept` would not do."""
    constants = _constants_of(plugin)
    if kept.startswith(constants):
        return restored(kept[len(constants) :]), None
    strategy, kernel = _kernel_of(plugin, (plugin.folder.name, constants))
    with _explaining(plugin, strategy):
        code, saved = compiled_anew(kernel, digest(kernel.symbol, shape), shape)
    return code, saved and constants + saved


def kept_code(kept: bytes) -> MachineCode:
    """Loads what `own_chooser` gave to keep."""
    return restored(kept[_CONSTANTS_BYTES:])


def bot_code_path(name: str, game: str) -> Path:
    """Where that is kept. No sandbox can read it, and it holds for this seqsim only."""
    made_by = code_folder(compiler_name()).name, asked_digest(game), source_digest(Path(__file__))
    return cache_root() / "bots" / digest(name, made_by)


def modules_of(plugin: Plugin) -> list[ModuleType]:
    """Those of its modules that have been imported."""
    module = plugin.function.__module__
    package = BUNDLED_PACKAGE if module.startswith(BUNDLED_PACKAGE) else module.partition(".")[0]
    return [each for name, each in sys.modules.items() if name.startswith(f"{package}.")]


def _constants_of(plugin: Plugin) -> bytes:
    """A hash of the values that get compiled in, which may have come from any file."""
    values = [value for module in modules_of(plugin) for value in vars(module).values()]
    for function in list(filter(inspect.isfunction, values)):
        values += [function.__defaults__, *(it.cell_contents for it in function.__closure__ or ())]
    found = hashlib.sha256(plugin.definition.outside_files.encode())
    for value in values:
        if isinstance(value, int | float | str | bytes | tuple | np.ndarray | np.generic):
            with suppress(Exception):  # What cannot be pickled cannot be compiled in either.
                found.update(pickle.dumps(value))
    return found.digest()


@contextmanager
def _explaining(plugin: Plugin, strategy: Any) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:
        raise LoadError(spelled(_why_not(error, plugin, strategy))) from None


def asks_about_lines(code: MachineCode) -> bool:
    """Whether a chooser may read more of a board than whose chip is where."""
    return any(map(_LINE_KERNELS.match, code.symbols))


@cache
def asked_digest(game: str) -> str:
    """A short name for all the code that `ask` can bring into a strategy."""
    folders = {path.parent for path in bundled(game).values()}
    files = sorted(path for folder in folders for path in folder.glob("*.py"))
    return source_digest(Path(__file__).with_name("asking.py"), *files)


def chooser_kernel(
    strategy: Any, definition: Definition, parameter: str, sources: object
) -> GeneratedKernel:
    """From a game's state to a packed move. `parameter` is the code that reads one by its slot."""
    arguments = "".join(
        f", {name}={type(default).__name__}({parameter.format(slot=slot)})"
        for slot, (name, default) in enumerate(definition.parameters.items())
    )
    code = (_PICKER if definition.picks else _SCORER).format(arguments=arguments)
    module = generated_module(code, definition.game, sources, strategy=strategy)
    if not definition.picks:
        vars(module)["score"] = GeneratedKernel(module.score, inlined=True)
    return GeneratedKernel(module.choose)


def generated_module(code: str, game: str, sources: object, **names: Any) -> ModuleType:
    """Runs code that was written here. `sources` must stand for all the code behind `names`."""
    name = f"strategy_{digest(sources, source_digest(Path(__file__)), code)}"
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(_engine_names(game), **names)
    exec(code, vars(module))
    return module


def _engine_names(game: str) -> dict[str, Any]:
    stepper = find_game(game).stepper_type()
    return {
        "State": stepper.state_type,
        "Move": stepper.move_type,
        "View": stepper.view_type,
        "view_of": cast_to(stepper.view_type),
        "table_at": table.table_at,
        "asked_move": asking.asked_move,
        "unpack_move": table.unpack_move,
        "choose_by_score": stepper.entries.choose_by_score,
        "is_legal": stepper.entries.is_legal,
        "pack_move": table.pack_move,
        "as_score": choosing.as_score,
        "is_random_move": choosing.is_random_move,
        "ILLEGAL": choosing.ILLEGAL,
    }


def translated(strategy: Callable[..., Any], modules: Sequence[ModuleType]) -> Any:
    """A strategy for compiled code to call, with its modules' functions, which all stay plain."""
    names = {module.__name__ for module in modules}
    for module in modules:
        for function in list(vars(module).values()):
            is_own = inspect.isfunction(function) and function.__module__ in names
            if is_own and getattr(vars(function).get("_compiled"), "py_func", None) is not function:
                compiled = translator(function, forceinline=False, **_USER_OPTIONS)
                # The type holds only a weak reference.
                vars(function).update(_compiled=compiled, _numba_type_=types.Dispatcher(compiled))
    return translator(strategy, forceinline=True, **_USER_OPTIONS)


def _why_not(error: Exception, plugin: Plugin, strategy: Any) -> str:
    # If the function itself compiled, and the code round it has a wrong type, it is the result's.
    if strategy.nopython_signatures and isinstance(error, TypingError):
        returned = str(strategy.nopython_signatures[0].return_type)
        kind = "text" if "unicode" in returned or "[str]" in returned else returned
        wanted = "a Move, as it takes only a view" if plugin.definition.picks else "a number"
        line = plugin.function.__code__.co_firstlineno
        return f"{plugin.function.__name__} (line {line}) must return {wanted}, not {kind}."
    cause = explain_compiling(error, plugin.folder)
    if cause.startswith(REFUSED_ASK):
        return f"{cause.removeprefix(REFUSED_ASK)}."
    return (
        f"it cannot be compiled: {cause}. "
        "To run it as plain Python, write @strategy(compiled=False)."
    )
