"""The `seqsim` command: gathers the others, and turns errors into messages and exit codes."""

import io
import signal
import sys
from importlib import import_module
from importlib.util import find_spec
from types import FrameType
from typing import Annotated, NoReturn

import typer

from seqsim.cli.output import examples
from seqsim.errors import InputError, RunError
from seqsim.version import VERSION

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130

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
        'seqsim advise --hand "7H JD 2S" --mine "C5 D5 E5" --theirs "B2 B3"',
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
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    """A tournament simulator for the board game Sequence."""


def _add_commands() -> None:
    for panel, names in _COMMANDS.items():
        for name in names:
            if not find_spec(f"seqsim.cli.{name}"):  # TEMPORARY
                continue
            module = import_module(f"seqsim.cli.{name}")
            if isinstance(module.command, typer.Typer):
                app.add_typer(
                    module.command, name=name, epilog=module.EXAMPLES, rich_help_panel=panel
                )
            else:
                app.command(name, epilog=module.EXAMPLES, rich_help_panel=panel)(module.command)


_add_commands()


def _interrupt(_signal: int, _frame: FrameType | None) -> NoReturn:
    # A second signal must not cut short the saving that the first one starts.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt


def _fail(message: object, code: int) -> NoReturn:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(code)


def main() -> None:
    """Runs the command line."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A terminal without ♥ still gets the rest.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    try:
        app(prog_name="seqsim")
    except InputError as error:
        _fail(error, BAD_INPUT)
    except RunError as error:
        _fail(error, FAILED)
    except OSError as error:
        _fail(f"{error.filename or 'A file'} cannot be used: {error.strerror or error}.", FAILED)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
