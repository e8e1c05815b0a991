"""Loads a strategy into this very process, for games that are stepped by hand."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from seqsim.errors import InputError
from seqsim.plugins.decorator import mark_of
from seqsim.plugins.definition import LoadError, check_game
from seqsim.plugins.entrant_text import parse_entrant
from seqsim.plugins.finding import find_source
from seqsim.plugins.importer import unpack
from seqsim.plugins.loading import Plugin, define, load_plugin
from seqsim.plugins.player import Player


def load_player(typed: str, game: str) -> Player:
    """An entrant, ready to play. Nothing guards against it hanging."""
    entrant = parse_entrant(typed)
    source = find_source(entrant, game)
    unpack(source)
    try:
        plugin = load_plugin(source.digest, source.main)
        check_game(plugin.definition, game)
        return Player(plugin, plugin.definition.bind(entrant.target, entrant.parameters))
    except LoadError as error:
        raise InputError(f"{entrant.name} will not load: {error}") from None


def function_player(function: Callable[..., Any], game: str) -> Player:
    """A function that is marked with `@strategy`, run as plain Python."""
    mark = mark_of(function)
    if mark is None:
        raise InputError(f"{function!r} is not a strategy. Put @strategy on it.")
    try:
        definition = define(function, mark._replace(compiled=False))
        check_game(definition, game)
    except LoadError as error:
        raise InputError(f"{function.__name__} will not load: {error}") from None
    return Player(Plugin(Path(function.__code__.co_filename).parent, function, definition), {})
