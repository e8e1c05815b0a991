"""Gathers every command under `seqsim`."""

from importlib import import_module
from typing import Annotated

import typer

from seqsim.cli.options import NO_VALUE
from seqsim.cli.output import examples
from seqsim.version import VERSION

# Each module has a `command` (a function, or a Typer with commands of its own) and `EXAMPLES`.
_COMMANDS = {
    "Play many games": ("tournament", "resume", "replay", "report"),
    "Ask a question": ("verify", "tips", "sweep", "rules"),
    "Write a bot": ("strategies", "match", "tune"),
    "At the table": ("play", "advise"),
}

app = typer.Typer(
    name="seqsim",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=examples(
        "seqsim tournament",
        "seqsim strategies new mine && seqsim match mine.py greedy",
        'seqsim advise --hand "7H JD 2S 9C KD 8S AC" --mine "C5 D5" --theirs "B2 B3"',
    ),
)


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
            metavar=NO_VALUE,
            help="Print the version.",
            callback=_print_version,
            is_eager=True,
        ),
    ] = False,
) -> None:
    """A tournament simulator for the board game Sequence."""


def _add_commands() -> None:
    for panel, names in _COMMANDS.items():
        for name in names:
            module = import_module(f"seqsim.cli.commands.{name}")
            if isinstance(module.command, typer.Typer):
                app.add_typer(
                    module.command, name=name, epilog=module.EXAMPLES, rich_help_panel=panel
                )
            else:
                app.command(name, epilog=module.EXAMPLES, rich_help_panel=panel)(module.command)


_add_commands()
