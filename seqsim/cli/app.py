"""Starts the `seqsim` command, and turns errors and signals into messages and exit codes."""

import atexit
import gc
import os
import sys
from typing import NoReturn

from seqsim.cli.signals import Signals
from seqsim.cli.streams import drop_output, prepare_streams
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
    # Our matrices are small, and idle threads would spin on the cores that workers need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    prepare_streams()
    try:
        with Signals():
            # Imported only now, so that Ctrl-C during the imports is as quiet as at any other time.
            from seqsim.cli.command_tree import run_command

            code = run_command()
            sys.stdout.flush()
    except InputError as error:
        _fail(error, BAD_INPUT)
    except RunError as error:
        _fail(error, FAILED)
    except BrokenPipeError:
        drop_output()
        code = FAILED
    except OSError as error:
        _fail(f"{error.filename or 'A file'} cannot be used: {error.strerror or error}.", FAILED)
    except KeyboardInterrupt:
        code = INTERRUPTED
    sys.exit(code)
