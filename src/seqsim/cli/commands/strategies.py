"""`seqsim strategies`, with `show`, `new` and `check`."""

from typing import Annotated

import typer

from seqsim.cli import options, output
from seqsim.cli.options import PlainCommand, PlainGroup, examples
from seqsim.cli.output import console
from seqsim.errors import InputError

Game = Annotated[str, typer.Option(metavar="NAME", help="The game, such as dice.")]

app = typer.Typer(
    cls=PlainGroup,
    invoke_without_command=True,
    epilog=examples(
        "seqsim strategies",
        "seqsim strategies show jack-hoarding",
        "seqsim strategies new mine",
        "seqsim strategies check class/*.py",
    ),
)


@app.callback()
def list_strategies(context: typer.Context, as_json: options.Json = False) -> None:
    """List the bundled strategies, start a bot, or test some bots."""
    if context.invoked_subcommand:
        if as_json:
            raise InputError(
                f"--json before '{context.invoked_subcommand}' would do nothing. Give it to "
                "'seqsim strategies' alone, or after 'check'."
            )
        return
    from seqsim.studies.strategies import Strategies

    output.show(Strategies(), as_json)


@app.command(cls=PlainCommand, epilog=examples("seqsim strategies show line-value"))
def show(
    entrant: Annotated[str, options.entrant_argument("A strategy's name or a plug-in's path.")],
    game: Game = "sequence",
    trust: options.Trust = None,
) -> None:
    """Print a strategy's definition and all its parameters."""
    from seqsim.report.render.terminal import print_page
    from seqsim.studies.strategies import describe_strategy

    print_page(console(), describe_strategy(entrant, game, trust).page())


@app.command(
    cls=PlainCommand,
    epilog=examples("seqsim strategies new mine", "seqsim strategies new mine --language java"),
)
def new(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="The file to write, less .py, or the folder.")
    ],
    game: Game = "sequence",
    language: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Write a program, in a folder: javascript, java, cpp, rust or python.",
        ),
    ] = None,
) -> None:
    """Write a short working plug-in to start from. Nothing is overwritten."""
    from seqsim.studies.strategies import new_strategy

    path, commands = new_strategy(name, game, language)
    print(f"Wrote {path}. Change it, then see how it does:", *commands, sep="\n  ")


@app.command(
    cls=PlainCommand,
    epilog=examples("seqsim strategies check mine.py", "seqsim strategies check class/*"),
)
def check(
    entrants: Annotated[list[str], options.entrant_argument("What to test.")],
    games: Annotated[
        str | None, options.games_option("Games against random", "as many as take two seconds")
    ] = None,
    seed: options.BotSeed = None,
    players: Annotated[
        int | None, typer.Option(metavar="N", help="Only this table; else all that it plays.")
    ] = None,
    rules: Annotated[str | None, options.rules_option("each entrant's own game")] = None,
    board: options.Board = None,
    settings: options.Settings = None,
    time_limit: options.TimeLimit = 10,
    start_limit: options.StartLimit = None,
    memory_limit: options.MemoryLimit = "2G",
    trust: options.Trust = None,
    as_json: options.Json = False,
) -> None:
    """Test that entrants load and play legally, and measure them against random."""
    from seqsim.studies.check import check_strategies

    shared = options.read_for_bots(seed, settings, rules=rules, board=board, players=players)
    shared |= {"time_limit": time_limit, "start_limit": start_limit, "memory_limit": memory_limit}
    checked = check_strategies(entrants, games=games, trust=trust, **shared)
    output.show(checked, as_json)
    if not checked.passed:
        raise typer.Exit(1)
