"""Starts the `seqsim` command, and turns errors and signals into messages and exit codes."""

import io
import signal
import sys
from types import FrameType
from typing import NoReturn

from seqsim.errors import InputError, RunError

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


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
        # Imported only now, so that Ctrl-C during the imports is as quiet as at any other time.
        from seqsim.cli.commands import app

        app(prog_name="seqsim")
    except InputError as error:
        _fail(error, BAD_INPUT)
    except RunError as error:
        _fail(error, FAILED)
    except OSError as error:
        _fail(f"{error.filename or 'A file'} cannot be used: {error.strerror or error}.", FAILED)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
