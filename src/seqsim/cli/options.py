"""Declares a command: its place in the help, its examples, and the options that commands share."""

from collections.abc import Callable
from functools import partial
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

_in_game = partial(typer.Option, rich_help_panel="The game")
_in_running = partial(typer.Option, rich_help_panel="Running it")


def _strategy_names(incomplete: str) -> list[str]:
    from seqsim.studies.strategies import bundled_names

    return sorted(name for name in bundled_names() if name.startswith(incomplete))


def _edition_names(incomplete: str) -> list[str]:
    from seqsim.games.rulebook import editions

    return [name for name in editions() if name.startswith(incomplete)]


def entrant_argument(help: str, metavar: str = "ENTRANT") -> Any:
    """An argument that takes strategies, with shell completion for the bundled ones."""
    return typer.Argument(
        help=help, metavar=metavar, autocompletion=_strategy_names, show_default=False
    )


def games_option(help: str, otherwise: str = "") -> Any:
    """`--games`, with what it counts in this command."""
    ending = f"; else {otherwise}" if otherwise else ""
    return typer.Option("--games", metavar="N", help=f"{help}: 5000, 250k, 2M{ending}.")


def rules_option(otherwise: str = "") -> Any:
    """`--rules`, with what is played without it where no default says so."""
    ending = f"; else {otherwise}" if otherwise else ""
    help = f"An edition or game that 'seqsim rules' lists, or a rules file{ending}."
    return _in_game(metavar="NAME|FILE", help=help, autocompletion=_edition_names)


Entrants = Annotated[
    list[str] | None,
    entrant_argument(
        "A strategy's name or a plug-in's path, as LABEL=STRATEGY:PARAMETER=VALUE,… in full. "
        "With none, the game's default field plays."
    ),
]
RunPath = Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder.", show_default=False)]
RunOrStudyPath = Annotated[
    Path, typer.Argument(metavar="RUN", help="The folder of a run or a study.", show_default=False)
]
SomeGames = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[GAME]...", help="An id, or a range such as 0-999; else all.", show_default=False
    ),
]
Games = Annotated[str, games_option("Games for each pairing")]
Seed = Annotated[str, typer.Option(metavar="N", help="Decides every game; 'random' picks one.")]
BotSeed = Annotated[
    str | None,
    typer.Option(
        metavar="N",
        help="Decides every game; else 0, or a secret one if a bot is neither bundled nor trusted.",
    ),
]
Against = Annotated[
    list[str] | None,
    typer.Option(
        metavar="ENTRANT",
        help="The entrants meet only this one, not each other. Repeatable.",
        autocompletion=_strategy_names,
    ),
]
Out = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A new or empty folder to write; else one under runs/."),
]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON.")]

Players = Annotated[int | None, _in_game(metavar="N", help="Seats at the table; else the fewest.")]
Sides = Annotated[int | None, _in_game(metavar="N", help="Sides that they form; else the fewest.")]
Rules = Annotated[str, rules_option()]
Board = Annotated[Path | None, _in_game(metavar="FILE", help="Another layout, as CSV.")]
Settings = Annotated[
    list[str] | None,
    _in_game("--set", metavar="KEY=VALUE", help="Change a rule, as in hand=5. Repeatable."),
]

Workers = Annotated[int | None, _in_running(metavar="N", help="Processes; else one a core.")]
Cluster = Annotated[str | None, _in_running(metavar="ADDRESS", help="Play on this Dask scheduler.")]
_ON_ERROR = _in_running(
    metavar="stop|forfeit",
    help="What a failing strategy does to the run.",
    autocompletion=lambda: ["stop", "forfeit"],
)
_TIME_LIMIT = _in_running(metavar="SECONDS", help="How long one move may take.")
_MEMORY_LIMIT = _in_running(metavar="SIZE", help="How much memory each bot may use, as in 500M.")
_WARNINGS = _in_running(metavar="N", help="A bot forfeits a game at its Nth late or bad move.")
StartLimit = Annotated[
    float | None,
    _in_running(
        metavar="SECONDS",
        help="For loading, and for a first move; else three times the time limit, and at least 10.",
    ),
]
MemoryLimit = Annotated[str, _MEMORY_LIMIT]
Trust = Annotated[
    bool | None, _in_running("--trust", help="The bots are my own: no sandbox, and full speed.")
]
OnError = Annotated[str, _ON_ERROR]
TimeLimit = Annotated[float, _TIME_LIMIT]

# Options that come together, by name, with their types and defaults.
Group = dict[str, tuple[Any, object]]
GAME: Group = {
    "players": (Players, None),
    "sides": (Sides, None),
    "rules": (Rules, "classic"),
    "board": (Board, None),
    "settings": (Settings, None),
}
RUNNING: Group = {
    "workers": (Workers, None),
    "cluster": (Cluster, None),
    "on_error": (OnError, "stop"),
    "time_limit": (TimeLimit, 10),
}
BOTS: Group = {
    "start_limit": (StartLimit, None),
    "memory_limit": (MemoryLimit, "2G"),
    "warnings": (Annotated[int, _WARNINGS], 1),
    "trust": (Trust, None),
}
# The same for a command that otherwise takes them from a run's plan.
RESUMING: Group = (
    RUNNING
    | BOTS
    | {
        "on_error": (Annotated[str | None, _ON_ERROR], None),
        "time_limit": (Annotated[float | None, _TIME_LIMIT], None),
        "memory_limit": (Annotated[str | None, _MEMORY_LIMIT], None),
        "warnings": (Annotated[int | None, _WARNINGS], None),
    }
)
_FOR_OLD_RUNS = partial(typer.Option, rich_help_panel="Only for a run that has no stored moves")
OldTrust = Annotated[
    bool | None, _FOR_OLD_RUNS("--trust", help="Run its code without the sandbox.")
]
OldTimeLimit = Annotated[
    float | None, _FOR_OLD_RUNS(metavar="SECONDS", help="How long one move may take.")
]


def read(seed: str, settings: list[str] | None, **shared: Any) -> dict[str, Any]:
    """Shared options as `api` takes them. A seed that was picked at random is printed."""
    from seqsim.studies.arguments import settle_seed

    return read_for_bots(settle_seed(seed, [], trust=True), settings, **shared)


def read_for_bots(
    seed: int | str | None, settings: list[str] | None, **shared: Any
) -> dict[str, Any]:
    """The same where the seed depends on who plays."""
    from seqsim.games.rulebook import parse_settings

    return {"seed": seed, "settings": parse_settings(settings or []), **shared}


def _plain_switches(parameters: list[Any]) -> list[Any]:
    """Typer would show each switch as taking a <bool>."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


class PlainCommand(TyperCommand):
    """A command whose switches are shown as taking no value."""

    def get_params(self, ctx: Any) -> list[Any]:
        return _plain_switches(super().get_params(ctx))


class PlainGroup(TyperGroup):
    """The same for a group of commands."""

    def get_params(self, ctx: Any) -> list[Any]:
        return _plain_switches(super().get_params(ctx))


class Panel:
    """The commands under one heading of `seqsim --help`."""

    def __init__(self, title: str) -> None:
        self.title, self.app = title, typer.Typer()

    def command(self, *lines: str, shared: Group | None = None) -> Callable[[Any], object]:
        """Adds a command with these examples. Its `**shared` receives the `shared` options."""

        def add(function: Any) -> object:
            if shared:
                *own, _ = signature(function).parameters.values()
                added = (
                    Parameter(name, Parameter.KEYWORD_ONLY, annotation=kind, default=default)
                    for name, (kind, default) in shared.items()
                )
                function.__signature__ = Signature([*own, *added])
            return self.app.command(
                cls=PlainCommand, epilog=examples(*lines), rich_help_panel=self.title
            )(function)

        return add


def examples(*commands: str) -> str:
    """The end of a command's help."""
    return "Examples:\n\n" + "\n".join(f"  {command}" for command in commands)
