"""Starts the `seqsim` command, and turns errors and signals into messages and exit codes."""

import atexit
import gc
import io
import sys
from typing import NoReturn

from seqsim.cli.signals import Signals
from seqsim.errors import InputError, RunError
from seqsim.workers import OBJECTS_BETWEEN_COLLECTIONS

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


def _fail(message: object, code: int) -> NoReturn:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(code)


def main() -> None:
    """Runs the command line."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Or Python searches every module for garbage as it ends.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A terminal without ♥ still gets the rest.
    try:
        with Signals():
            # Imported only now, so that Ctrl-C during the imports is as quiet as at any other time.
            from seqsim.cli.command_tree import app

            app(prog_name="seqsim")
    except InputError as error:
        _fail(error, BAD_INPUT)
    except RunError as error:
        _fail(error, FAILED)
    except OSError as error:
        _fail(f"{error.filename or 'A file'} cannot be used: {error.strerror or error}.", FAILED)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
