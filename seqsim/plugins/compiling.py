"""Compiles a strategy, with its own helper functions, into a function that chooses a move."""

import ast
import inspect
import re
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from numba import types
from numba.core.errors import TypingError

from seqsim.engine import asking, choosing, table
from seqsim.games.spec import find_game
from seqsim.kernels.cache import digest, source_digest
from seqsim.kernels.jit import GeneratedKernel
from seqsim.kernels.linking import KERNEL_PREFIX, UNKNOWN_KERNELS, translator
from seqsim.kernels.machine_code import MachineCode
from seqsim.kernels.pointers import cast_to
from seqsim.plugins.blame import explain_compiling
from seqsim.plugins.definition import Definition, LoadError
from seqsim.plugins.finding import bundled
from seqsim.plugins.isolation.importer import plugin_modules
from seqsim.plugins.loading import Plugin
from seqsim.plugins.source import syntax_nodes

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
_ASK = re.compile(rb"\bask\b")
_USER_OPTIONS = {"boundscheck": True, "error_model": "python"}
# Whatever reads lines or tallies must do so through these, or they may not be kept up.
_LINE_KERNELS = re.compile(rf"{UNKNOWN_KERNELS}|{KERNEL_PREFIX}seqsim.engine.board.(?!helpers)")


class Chooser:
    """The compiled function that gives a strategy's packed move for a game's state."""

    def __init__(self, plugin: Plugin) -> None:
        self._plugin = plugin
        self._strategy = translated(plugin.function, plugin_modules(plugin.folder.name))
        # Code that asks has the bundled strategies compiled into it.
        asks = any(_ASK.search(path.read_bytes()) for path in plugin.folder.rglob("*.py"))
        sources = plugin.folder.name, asks and asked_digest(plugin.definition.game)
        self._choose = chooser_kernel(self._strategy, plugin.definition, _OWN_PARAMETER, sources)

    def for_shape(self, shape: Mapping[str, int]) -> MachineCode:
        """Its machine code for a table. Raises LoadError if the strategy cannot be compiled."""
        try:
            with warnings.catch_warnings(action="ignore"):
                return self._choose.for_shape(shape)
        except Exception as error:
            raise LoadError(_why_not(error, self._plugin, self._strategy)) from None


chooser_of = cache(Chooser)


def asks_about_lines(code: MachineCode) -> bool:
    """Whether a chooser may read more of a board than whose chip is where."""
    return any(map(_LINE_KERNELS.match, code.symbols))


@cache
def uses_global_generators(plugin: Plugin) -> bool:
    """Whether the code mentions a `random` module. Seeding those costs as much as half a game."""
    for path in plugin.folder.rglob("*.py"):
        for node in syntax_nodes(path.read_bytes()):
            if isinstance(node, ast.Attribute) and node.attr == "random":
                return True
            if isinstance(node, ast.alias) and "random" in node.name.split("."):
                return True
            if isinstance(node, ast.ImportFrom) and "random" in (node.module or "").split("."):
                return True
    return False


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
