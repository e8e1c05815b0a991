"""`seqsim strategies`, with `show`, `new` and `check`."""

from typing import TYPE_CHECKING, Annotated

import typer

from seqsim.cli import options
from seqsim.cli.commands.check import check
from seqsim.cli.output import console, examples, print_json
from seqsim.errors import InputError

if TYPE_CHECKING:
    from collections.abc import Mapping

    from seqsim.plugins.definition import Definition, Value

EXAMPLES = examples(
    "seqsim strategies",
    "seqsim strategies show jack-hoarding",
    "seqsim strategies new mine",
    "seqsim strategies check class/*.py",
)
_MOST_PARAMETERS_LISTED = 5

Game = Annotated[str, typer.Option(metavar="NAME", help="The game, such as dice.")]

command = typer.Typer(invoke_without_command=True)


@command.callback()
def list_strategies(context: typer.Context, as_json: options.Json = False) -> None:
    """List the bundled strategies, start a bot of your own, or test some."""
    if context.invoked_subcommand:
        if as_json:
            raise InputError(
                f"--json before '{context.invoked_subcommand}' would do nothing. Give it to "
                "'seqsim strategies' alone, or after 'check'."
            )
        return
    from seqsim.games.spec import find_game, game_names
    from seqsim.plugins.finding import bundled
    from seqsim.plugins.in_process import read_definition
    from seqsim.report.render.terminal import add_row, heading, new_table

    games = sorted(game_names(), key=lambda game: find_game(game).bundled_folder)
    found = {game: {name: read_definition(name, game) for name in bundled(game)} for game in games}
    if as_json:
        everyone = [_entry(*each) for game in games for each in found[game].items()]
        print_json({"strategies": everyone})
        return
    screen = console()
    for game, definitions in found.items():
        heading(screen, find_game(game).title)
        table = new_table("Name", "What it does", "Parameters", left=(0, 1, 2))
        table.columns[0].no_wrap = True
        for name, definition in definitions.items():
            summary = definition.description.partition("\n\n")[0]
            add_row(table, name, summary, _settings(definition.parameters, _MOST_PARAMETERS_LISTED))
        screen.print(table)
    screen.print("\nFor one in full: seqsim strategies show NAME")


@command.command(epilog=examples("seqsim strategies show line-value"))
def show(
    entrant: Annotated[str, options.entrant_argument("A strategy's name or a plug-in's path.")],
    game: Game = "sequence",
) -> None:
    """Print a strategy's definition and all its parameters."""
    from seqsim.games.spec import find_game
    from seqsim.plugins.definition import value_text
    from seqsim.plugins.finding import known_game
    from seqsim.plugins.in_process import read_definition
    from seqsim.report.render.terminal import add_row, new_table

    definition, screen = read_definition(entrant, known_game(game)), console()
    screen.print(entrant, style="bold")
    screen.print(f"{definition.description}\n")
    table = new_table("Parameter", "Default", "Meaning", left=(0, 2))
    for name, value in definition.parameters.items():
        add_row(table, name, value_text(value), "")
    for name, value in definition.habits.items():
        add_row(table, name, value_text(value), find_game(definition.game).habits[name].meaning)
    screen.print(table if table.rows else "It has no parameters.")


@command.command(epilog=examples("seqsim strategies new mine"))
def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The file to write, less .py.")],
    game: Game = "sequence",
) -> None:
    """Write NAME.py, a short working plug-in. Nothing is overwritten."""
    from seqsim.games.rulebook import DEFAULT_EDITION, first_edition
    from seqsim.plugins.finding import known_game
    from seqsim.plugins.starter import write_starter
    from seqsim.runs.folder import command as pasteable

    edition = first_edition(known_game(game))
    path = write_starter(name, known_game(game))
    rules = ["--rules", edition] if edition != DEFAULT_EDITION else []
    print(f"Wrote {path}. Change it, then see how it does:")
    print(f"  {pasteable('strategies', 'check', path)}")
    print(f"  {pasteable('match', path, 'greedy', *rules)}")


command.command(
    epilog=examples("seqsim strategies check mine.py", "seqsim strategies check class/*")
)(check)


def _entry(name: str, definition: "Definition") -> dict[str, object]:
    return {
        "name": name,
        "game": definition.game,
        "description": definition.description,
        "form": "picker" if definition.picks else "scorer",
        "compiled": definition.compiled,
        "parameters": definition.parameters,
        "engine_parameters": definition.habits,
    }


def _settings(values: "Mapping[str, Value]", most: int) -> str:
    from seqsim.plugins.definition import value_text

    shown = [f"{name}={value_text(value)}" for name, value in values.items()]
    return " ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")
