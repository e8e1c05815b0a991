"""Compiles a strategy into a function that chooses a move, and lets it `ask` a bundled one."""

import hashlib
import inspect
import linecache
import pickle
import re
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.core.errors import TypingError

from seqsim.bots.definition import Definition, LoadError
from seqsim.bots.entrants import find_source, parse_single
from seqsim.bots.python.blame import explain_compiling
from seqsim.bots.python.loading import BUNDLED_PACKAGE, Plugin, bundled_plugin
from seqsim.engine import choosing, table
from seqsim.engine.helpers import TableView
from seqsim.errors import InputError
from seqsim.games.spec import find_game, game_names
from seqsim.games.stepper import Stepper
from seqsim.kernels.cache import cache_root, code_folder, digest, source_digest
from seqsim.kernels.calls import compile_by_text
from seqsim.kernels.instructions import cast_to
from seqsim.kernels.jit import GeneratedKernel, Kernel
from seqsim.kernels.linking import KERNEL_PREFIX, UNKNOWN_KERNELS, compiler_name, translator
from seqsim.kernels.machine_code import MachineCode, compiled_anew, restored
from seqsim.kernels.records import Handle, owner_of

# The strategy is compiled into these, which are compiled into one function with the game's loop.
_SCORER = """\
def score(game: State, kind: int, card: int, cell: int) -> float:
    return as_score(strategy(view_of(game), Move(kind, card, cell){arguments}))

def choose(game: State) -> int:
{taking}    return choose_by_score(game, score)
"""
_PICKER = """\
def choose(game: State) -> int:
{taking}    game.random_move[0] = 0
    move = strategy(view_of(game){arguments})
    if move[0] != int(move[0]) or move[1] != int(move[1]) or move[2] != int(move[2]):
        return ILLEGAL
    is_fine = is_random_move(game, move[0], move[1], move[2]) or is_legal(game, move)
    return pack_move(move[0], move[1], move[2]) if is_fine else ILLEGAL
"""
_TAKING = """\
    taken = sensible_take(game)
    if taken:
        return taken
"""
REFUSED_ASK = "ask() refuses: "  # Marks a mistake that plain Python would not mend.
_OWN_PARAMETER = "game.parameters[game.seat, {slot}]"
_CONSTANTS_BYTES = hashlib.sha256().digest_size
_USER_OPTIONS: dict[str, Any] = {"boundscheck": True, "error_model": "python"}
# Whatever reads lines or tallies must do so through these, or they may not be kept up.
_LINE_KERNELS = re.compile(rf"{UNKNOWN_KERNELS}|{KERNEL_PREFIX}seqsim.engine.board.(?!helpers)")

_PARAMETER = "table_at(game.real).asked_parameters[{slot}]"
_ANSWER = """\
def answer(view: View) -> Move:
    kind, card, cell = unpack_move(asked_move(table_at(view), choose))
    return Move(kind, card, cell)
"""
_QUESTION = """\
def question(view: View) -> Move:
    real = table_at(table_at(view).real)
{settings}    return answer(view)
"""
_SETTING = "    real.asked_parameters[{slot}] = {value!r}\n"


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
    made_by = code_folder(compiler_name()).name, asked_digest(game)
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
        raise LoadError(_why_not(error, plugin, strategy)) from None


def asks_about_lines(code: MachineCode) -> bool:
    """Whether a chooser may read more of a board than whose chip is where."""
    return any(map(_LINE_KERNELS.match, code.symbols))


@cache
def asked_digest(game: str) -> str:
    """A short name for all the code that `ask` can bring into a strategy."""
    folders = {path.parent for path in find_game(game).bundled().values()}
    files = sorted(path for folder in folders for path in folder.glob("*.py"))
    return source_digest(Path(__file__), *files)


def chooser_kernel(
    strategy: Any, definition: Definition, parameter: str, sources: object
) -> GeneratedKernel:
    """From a game's state to a packed move. `parameter` is the code that reads one by its slot."""
    arguments = "".join(
        f", {name}={type(default).__name__}({parameter.format(slot=slot)})"
        for slot, (name, default) in enumerate(definition.parameters.items())
    )
    taking = _TAKING if take_for(strategy.py_func, definition.game) else ""
    code = (_PICKER if definition.picks else _SCORER).format(arguments=arguments, taking=taking)
    module = generated_module(code, definition.game, sources, strategy=strategy)
    if not definition.picks:
        vars(module)["score"] = GeneratedKernel(module.score, inlined=True)
    return GeneratedKernel(module.choose)


def take_for(function: Callable[..., Any], game: str) -> Kernel[..., int] | None:
    """What takes the face-up cards of a strategy whose file never mentions taking one."""
    text = "".join(linecache.getlines(function.__code__.co_filename))
    knows = re.search(r"\b(TAKE|face_up|move_of)\b", text)
    return None if knows else find_game(game).stepper_type().entries.sensible_take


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
        "asked_move": choosing.asked_move,
        "unpack_move": table.unpack_move,
        "choose_by_score": stepper.entries.choose_by_score,
        "sensible_take": stepper.entries.sensible_take,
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


class _Asked(NamedTuple):
    answer: GeneratedKernel  # One for each strategy, whatever its parameters.
    parameters: list[float]


def ask(view: TableView, strategy: str) -> Any:
    """The move that a bundled strategy would make here, such as `"line-value:attack=2"`.

    It has parameters, a memory and imagined games of its own. In compiled code, the text must be
    fixed.
    """
    if not (isinstance(view, TableView) and isinstance(strategy, str)):
        given = f"{type(view).__name__}, {type(strategy).__name__}"
        raise TypeError(f"ask() takes (view, strategy), but was given ({given})")
    stepper = owner_of(view)
    answer, parameters = _read(strategy, stepper.rules.game)
    stepper.real.asked_parameters[: len(parameters)] = parameters
    try:
        return answer.for_shape(stepper.shape).call(view)
    finally:
        stepper.real.is_asking = False


def compile_asked(name: str, stepper: Stepper[Any, Any]) -> None:
    """Has a bundled strategy ready to be asked at a table."""
    _compiled(name, stepper.rules.game)[1].for_shape(stepper.shape)


@cache
def _question(view_type: type[Handle], typed: str) -> GeneratedKernel:
    """The same as `ask` for one text, as a kernel."""
    game = next(it for it in game_names() if find_game(it).stepper_type().view_type is view_type)
    try:
        answer, parameters = _read(typed, game)
    except InputError as error:
        raise InputError(f"{REFUSED_ASK}{error}") from None
    settings = (_SETTING.format(slot=slot, value=value) for slot, value in enumerate(parameters))
    code = _QUESTION.format(settings="".join(settings))
    return GeneratedKernel(generated_module(code, game, answer.symbol, answer=answer).question)


@lru_cache(maxsize=256)
def _read(typed: str, game: str) -> _Asked:
    entrant = parse_single(typed)
    if entrant.is_path:
        raise InputError(
            f"ask() takes a bundled strategy's name, not '{entrant.target}'. To use a function "
            "of your own, import it."
        )
    find_source(entrant, game)  # Refuses an unknown name.
    definition, answer = _compiled(entrant.bundled_name, game)
    values = definition.bind(entrant.target, entrant.parameters)
    for name in entrant.parameters:
        if name.replace("-", "_") not in definition.parameters:
            raise InputError(
                f"{name} would do nothing in ask(): the engine acts on it as the game is played. "
                "Give it to the entrant that asks."
            )
    return _Asked(answer, [float(values[name]) for name in definition.parameters])


@cache
def _compiled(name: str, game: str) -> tuple[Definition, GeneratedKernel]:
    plugin, sources = (
        bundled_plugin(find_game(game).bundled()[name].name, game),
        (game, name, asked_digest(game)),
    )
    definition, strategy = plugin.definition, translated(plugin.function, modules_of(plugin))
    choose = chooser_kernel(strategy, definition, _PARAMETER, sources)
    return definition, GeneratedKernel(
        generated_module(_ANSWER, game, sources, choose=choose).answer
    )


compile_by_text(ask, _question, InputError)
