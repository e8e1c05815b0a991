"""`ask`, by which a plug-in gets the move of a bundled strategy."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

from seqsim.engine.helpers import TableView
from seqsim.errors import InputError
from seqsim.games.spec import find_game, game_names
from seqsim.games.stepper import Stepper
from seqsim.kernels.by_text import compile_by_text
from seqsim.kernels.handles import Handle, owner_of
from seqsim.kernels.jit import GeneratedKernel
from seqsim.plugins.compiling import (
    REFUSED_ASK,
    asked_digest,
    chooser_kernel,
    generated_module,
    modules_of,
    translated,
)
from seqsim.plugins.definition import Definition
from seqsim.plugins.finding import bundled, find_source
from seqsim.plugins.loading import bundled_plugin
from seqsim.plugins.teams import parse_single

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
    stepper.table.asked_parameters[: len(parameters)] = parameters
    try:
        return answer.for_shape(stepper.shape).call(view)
    finally:
        stepper.table.is_asking = False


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
        bundled_plugin(bundled(game)[name].name, game),
        (game, name, asked_digest(game)),
    )
    definition, strategy = plugin.definition, translated(plugin.function, modules_of(plugin))
    choose = chooser_kernel(strategy, definition, _PARAMETER, sources)
    return definition, GeneratedKernel(
        generated_module(_ANSWER, game, sources, choose=choose).answer
    )


compile_by_text(ask, _question, InputError)
