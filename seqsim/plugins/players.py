"""Makes the right kind of player for a loaded plug-in."""

import operator
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from seqsim.games.stepper import Stepper
from seqsim.plugins.definition import Value
from seqsim.plugins.loading import Plugin
from seqsim.plugins.player import Player
from seqsim.plugins.python_player import PythonPlayer

if TYPE_CHECKING:
    from seqsim.plugins.programs.manifest import Program


def new_player(
    plugin: "Plugin | Program",
    values: Mapping[str, Value],
    stepper: Stepper[Any, Any],
    run: Callable[..., Any] = operator.call,
    time_limit: float | None = None,
) -> Player:
    """Raises LoadError. Python is called through `run`, and a program is held to `time_limit`."""
    if isinstance(plugin, Plugin):
        return PythonPlayer(plugin, values, stepper.shape, run)
    from seqsim.plugins.programs.player import ProgramPlayer

    return ProgramPlayer(plugin, values, stepper, time_limit)
