"""Starts the `seqsim` command, and turns errors and signals into messages and exit codes."""

import atexit
import gc
import io
import os
import sys
from contextlib import AbstractContextManager, nullcontext
from typing import NoReturn

from seqsim.cli.signals import Signals
from seqsim.errors import InputError, RunError
from seqsim.workers import OBJECTS_BETWEEN_COLLECTIONS

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130
_WITH_WORKERS = {"tournament", "league", "resume", "match", "tune", "tips", "sweep"}


def prepare_streams() -> None:
    """Gives a closed stream somewhere to go, and an open one an encoding for any sign."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            # In this order each takes its own number, which a run's file could otherwise get.
            nowhere = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(nowhere, True)
            setattr(sys, name, os.fdopen(nowhere, mode, encoding="utf-8"))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def drop_output() -> None:
    """Once the reader has gone, Python's last flush would complain of it."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: object, code: int) -> NoReturn:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(code)


def _first_worker() -> AbstractContextManager[None]:
    """It takes longer to start than we do, so it begins before the command is even parsed."""
    if _WITH_WORKERS.isdisjoint(sys.argv[1:2]):
        return nullcontext()
    from seqsim.workers.process import head_start

    return head_start()


def main() -> None:
    """Runs the command line."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Or Python searches every module for garbage as it ends.
    # Our matrices are small, and idle threads would spin on the cores that workers need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    prepare_streams()
    try:
        with Signals(), _first_worker():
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
