"""Finds the player for an entrant's text, for games that are stepped by hand."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from seqsim.bots.decorator import mark_of
from seqsim.bots.definition import (
    Definition,
    LoadError,
    Value,
    WillNotLoadError,
    check_table,
    is_own,
)
from seqsim.bots.entrants import EntrantText, find_source, parse_single
from seqsim.bots.limits import Limits, is_trusted
from seqsim.bots.player import Player
from seqsim.bots.processes.sandbox import sandbox_notice
from seqsim.bots.python.loading import Plugin, bundled_plugin, define
from seqsim.bots.python.player import PythonPlayer, bundled_player
from seqsim.bots.source import unpack
from seqsim.errors import InputError
from seqsim.games.stepper import Stepper
from seqsim.progress import tell_once


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except LoadError as error:
        raise WillNotLoadError(name, str(error)) from None


@cache
def _declared(folder: Path, main: str, trust: bool) -> Definition:
    from seqsim.bots.outside import outside_definition

    if not trust and (notice := sandbox_notice()):
        tell_once(notice)
    return outside_definition(folder, main, Limits(trust=trust))


def _found(entrant: EntrantText, game: str, trust: bool) -> tuple[Path | None, str, Definition]:
    """Its folder unless it is bundled, its main file, and what it declares."""
    source = find_source(entrant, game)
    if not entrant.is_path:
        return None, source.main, bundled_plugin(source.main, game).definition
    folder = unpack(source)
    return folder, source.main, _declared(folder, source.main, trust).for_game(game)


def read_definition(typed: str, game: str, trust: bool | None = None) -> Definition:
    """What an entrant declares. `game` says whose bundled strategy a name means."""
    with _loading((entrant := parse_single(typed)).name):
        return _found(entrant, game, is_trusted(trust))[2]


def typed_habits(typed: str, game: str, trust: bool | None = None) -> dict[str, Value]:
    """The values that an entrant's text gives to the engine's parameters, handicaps among them."""
    entrant, definition = parse_single(typed), read_definition(typed, game, trust)
    named = {name.replace("-", "_") for name in entrant.parameters}
    values = definition.bind(entrant.target, entrant.parameters)
    return {name: values[name] for name in named if not is_own(name)}


def load_player(typed: str, stepper: Stepper[Any, Any], trust: bool | None = None) -> Player:
    """An entrant, ready to play at a table."""
    entrant, game, limits = parse_single(typed), stepper.rules.game, Limits(trust=is_trusted(trust))
    with _loading(entrant.name):
        folder, main, definition = _found(entrant, game, limits.trust)
        check_table(definition, game, stepper.table.players)
        values = definition.bind(entrant.target, entrant.parameters)
        if folder is None:
            return bundled_player(main, values, stepper)
        from seqsim.bots.outside import OutsidePlayer

        player = OutsidePlayer(folder, main, definition, values, stepper, limits)
        player.try_out()
        return player


def function_player(function: Callable[..., Any], game: str) -> Player:
    """A function that is marked with `@strategy`, run as plain Python in this very process."""
    mark = mark_of(function)
    if mark is None:
        raise InputError(f"{function!r} is not a strategy. Put @strategy on it.")
    with _loading(function.__name__):
        definition = define(function, mark._replace(compiled=False))
        check_table(definition, game)
    folder = Path(function.__code__.co_filename).parent
    return PythonPlayer(Plugin(folder, function, definition), {}, None)
