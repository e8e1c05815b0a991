"""Loads a strategy into this very process, for games that are stepped by hand."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from seqsim.errors import InputError
from seqsim.games.stepper import Stepper
from seqsim.plugins.decorator import mark_of
from seqsim.plugins.definition import (
    Definition,
    LoadError,
    Value,
    WillNotLoadError,
    check_game,
    is_own,
)
from seqsim.plugins.entrant_text import EntrantText
from seqsim.plugins.finding import find_source
from seqsim.plugins.isolation.importer import unpack
from seqsim.plugins.loading import Plugin, define, load_plugin
from seqsim.plugins.player import Player
from seqsim.plugins.players import new_player
from seqsim.plugins.programs.manifest import Program
from seqsim.plugins.python_player import PythonPlayer
from seqsim.plugins.teams import parse_single


@contextmanager
def _loaded(entrant: EntrantText, game: str) -> Iterator[Plugin | Program]:
    source = find_source(entrant, game)
    unpack(source)
    try:
        yield load_plugin(source.digest, source.main)
    except LoadError as error:
        raise WillNotLoadError(entrant.name, str(error)) from None


def read_definition(typed: str, game: str) -> Definition:
    """What an entrant declares. `game` says whose bundled strategy a name means."""
    with _loaded(parse_single(typed), game) as plugin:
        return plugin.definition.for_game(game)


def typed_habits(typed: str, game: str) -> dict[str, Value]:
    """The values that an entrant's text gives to the engine's parameters, handicaps among them."""
    entrant, definition = parse_single(typed), read_definition(typed, game)
    named = {name.replace("-", "_") for name in entrant.parameters}
    values = definition.bind(entrant.target, entrant.parameters)
    return {name: values[name] for name in named if not is_own(name)}


def load_player(typed: str, stepper: Stepper[Any, Any]) -> Player:
    """An entrant, ready to play at a table. Nothing guards against it hanging."""
    entrant, game = parse_single(typed), stepper.rules.game
    with _loaded(entrant, game) as plugin:
        definition = plugin.definition.for_game(game)
        check_game(definition, game)
        return new_player(plugin, definition.bind(entrant.target, entrant.parameters), stepper)


def function_player(function: Callable[..., Any], game: str) -> Player:
    """A function that is marked with `@strategy`, run as plain Python."""
    mark = mark_of(function)
    if mark is None:
        raise InputError(f"{function!r} is not a strategy. Put @strategy on it.")
    try:
        definition = define(function, mark._replace(compiled=False))
        check_game(definition, game)
    except LoadError as error:
        raise WillNotLoadError(function.__name__, str(error)) from None
    return PythonPlayer(
        Plugin(Path(function.__code__.co_filename).parent, function, definition), {}, {}
    )
