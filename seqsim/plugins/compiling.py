"""Compiles a strategy, with its own helper functions, into a function that chooses a move."""

import ast
import hashlib
import inspect
import math
import sys
import warnings
from functools import cache
from types import ModuleType
from typing import Any

import numba
from numba import types

from seqsim.engine import choosing, table
from seqsim.files import write_whole
from seqsim.games.spec import find_game
from seqsim.kernels.cache import code_folder
from seqsim.kernels.jit import Kernel
from seqsim.kernels.pointers import cast_to
from seqsim.plugins.blame import explain_compiling
from seqsim.plugins.definition import LoadError
from seqsim.plugins.isolation.importer import plugin_modules
from seqsim.plugins.loading import Plugin
from seqsim.plugins.source import syntax_nodes

# Each strategy gets a loop of its own, so that it is inlined there and can be cached by itself.
_SCORER = """\
def choose(game: State) -> int:
    view = view_of(game)
{parameters}
    count, best = list_moves(game), -math.inf
    for index in range(count):
        kind, card, cell = unpack_move(game.moves[index])
        score = as_score(strategy(view, Move(kind, card, cell){arguments}))
        game.scores[index] = score
        best = score if score > best else best
    return choose_leader(game, count, best)
"""
_PICKER = """\
def choose(game: State) -> int:
{parameters}
    move = strategy(view_of(game){arguments})
    return pack_move(move[0], move[1], move[2]) if is_legal(game, move) else ILLEGAL
"""
_PUBLIC_MODULES = ("seqsim.games.sequence.public", "seqsim.dice", "seqsim.ten_card")
_USER_OPTIONS = {"boundscheck": True, "error_model": "python", "no_cfunc_wrapper": True}


@cache
def compile_chooser(plugin: Plugin) -> Kernel[..., int]:
    """The compiled function that gives the strategy's packed move for the game's state."""
    game = find_game(plugin.definition.game)
    folder = code_folder(__name__, game.stepper_type().__module__, *_PUBLIC_MODULES)
    code = _chooser_code(plugin)
    # Numba caches only what has a source file, and trusts the file's name and date.
    path = (
        folder
        / f"choose_{hashlib.sha256((plugin.folder.name + code).encode()).hexdigest()[:20]}.py"
    )
    if not path.exists():
        write_whole(path, code.encode())
    module = sys.modules[path.stem] = ModuleType(path.stem)
    strategy = _compile_own_functions(plugin)
    vars(module).update(_engine_names(plugin.definition.game), strategy=strategy)
    exec(compile(code, path, "exec"), vars(module))
    chooser: Kernel[..., int] = Kernel(module.choose, folder)
    try:
        with warnings.catch_warnings(action="ignore"):
            _ = chooser.address
    except Exception as error:
        raise LoadError(_why_not(error, plugin, strategy)) from None
    return chooser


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


def _chooser_code(plugin: Plugin) -> str:
    parameters = plugin.definition.parameters
    readings = [
        f"    value{slot} = {type(default).__name__}(game.parameters[game.side, {slot}])"
        for slot, default in enumerate(parameters.values())
    ]
    return (_PICKER if plugin.definition.picks else _SCORER).format(
        parameters="\n".join(readings),
        arguments="".join(f", {name}=value{slot}" for slot, name in enumerate(parameters)),
    )


def _engine_names(game: str) -> dict[str, Any]:
    stepper = find_game(game).stepper_type()
    return {
        "State": stepper.state_type,
        "Move": stepper.move_type,
        "view_of": cast_to(stepper.view_type),
        "list_moves": stepper.entries.list_moves,
        "is_legal": stepper.entries.is_legal,
        "pack_move": table.pack_move,
        "unpack_move": table.unpack_move,
        "as_score": choosing.as_score,
        "choose_leader": choosing.choose_leader,
        "math": math,
        "ILLEGAL": choosing.ILLEGAL,
    }


def _compile_own_functions(plugin: Plugin) -> Any:
    """Lets compiled code call the plug-in's functions, which stay plain for Python to call."""
    modules = plugin_modules(plugin.folder.name)
    names = {module.__name__ for module in modules}
    for module in modules:
        for function in list(vars(module).values()):
            if inspect.isfunction(function) and function.__module__ in names:
                compiled = numba.njit(forceinline=False, **_USER_OPTIONS)(function)
                # The type holds only a weak reference.
                vars(function).update(_compiled=compiled, _numba_type_=types.Dispatcher(compiled))
    return numba.njit(forceinline=True, no_cpython_wrapper=True, **_USER_OPTIONS)(plugin.function)


def _why_not(error: Exception, plugin: Plugin, strategy: Any) -> str:
    if strategy.nopython_signatures:  # The function itself compiled, so its result is at fault.
        returned = str(strategy.nopython_signatures[0].return_type)
        kind = "text" if "unicode" in returned or "[str]" in returned else returned
        wanted = "a Move, as it takes only a view" if plugin.definition.picks else "a number"
        line = plugin.function.__code__.co_firstlineno
        return f"{plugin.function.__name__} (line {line}) must return {wanted}, not {kind}."
    return (
        f"it cannot be compiled: {explain_compiling(error, plugin.folder)}. "
        "To run it as plain Python, write @strategy(compiled=False)."
    )
