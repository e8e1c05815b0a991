"""Gathers every command under `seqsim`."""

from typing import Annotated

import typer

from seqsim.cli.commands import bots, games, odds, playing, rules, runs, strategies
from seqsim.cli.options import PlainGroup, examples
from seqsim.errors import InputError, RunError
from seqsim.version import VERSION

app = typer.Typer(
    name="seqsim",
    cls=PlainGroup,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=examples(
        "seqsim tournament",
        "seqsim strategies new mine && seqsim match mine.py greedy",
        'seqsim advise --hand "7H JD 2S 9C KD 8S AC" --mine "C5 D5" --theirs "B2 B3"',
    ),
)
for panel in (playing.panel, runs.panel, games.panel):
    app.add_typer(panel.app)
app.add_typer(strategies.app, name="strategies", rich_help_panel=bots.panel.title)
for panel in (bots.panel, odds.panel, rules.panel):
    app.add_typer(panel.app)


def run_command() -> int:
    """Runs what was typed, and gives its exit code. A mistyped command is bad input."""
    try:
        return int(app(prog_name="seqsim", standalone_mode=False) or 0)
    except typer.Abort:
        raise RunError("The input ended too soon.") from None
    except typer.TyperException as error:
        if not (message := error.format_message().strip()):  # The help was printed in its place.
            return error.exit_code
        context = getattr(error, "ctx", None)
        ending = "" if message.endswith((".", "?", "?)")) else "."
        usage = f"{context.command_path if context else 'seqsim'} --help"
        raise InputError(f"{message}{ending}\nFor what it takes: {usage}") from None


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"seqsim {VERSION}")
        raise typer.Exit


@app.callback()
def _seqsim(
    _version: Annotated[
        bool,
        typer.Option(
            "--version",
            help="Print the version.",
            callback=_print_version,
            is_eager=True,
        ),
    ] = False,
) -> None:
    """A tournament simulator for the board game Sequence."""
