"""The settings of a process that a plug-in can change: how to read, write and notice each."""

import logging
import os
import signal
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

_STREAMS = ("stdin", "stdout", "stderr")
_CLOCKS = [getattr(signal, name) for name in dir(signal) if name.startswith("ITIMER_")]


@dataclass(frozen=True, eq=False)
class Setting:
    """`write` takes the new value, and the one that it replaces."""

    read: Callable[[], Any]
    write: Callable[[Any, Any], object]
    changers: tuple[tuple[Any, str], ...] = ()  # The functions that change it, by owner and name.


def _working_folder() -> str | None:
    with suppress(OSError):
        return os.getcwd()  # noqa: PTH109 (a Path costs several times as much)
    return None


def _change_folder(folder: str | None, _: object) -> None:
    if folder:
        with suppress(OSError):
            os.chdir(folder)


def _write_environment(new: frozenset[tuple[str, str]], old: frozenset[tuple[str, str]]) -> None:
    for name, _ in old - new:
        os.environ.pop(name, None)
    os.environ.update(new - old)


def _write_logging(new: tuple[int, int, list[logging.Handler]], _: object) -> None:
    logging.root.level, disabled, logging.root.handlers[:] = new
    logging.disable(disabled)


def _write_filters(filters: list[Any], _: object) -> None:
    warnings.resetwarnings()
    warnings.filters[:] = filters  # type: ignore[index]


def _write_timers(timers: list[tuple[float, float]], _: object) -> None:
    for clock, timer in zip(_CLOCKS, timers, strict=True):
        signal.setitimer(clock, *timer)


def _write_handler(number: int, handler: Any, _: object) -> None:
    signal.signal(number, signal.SIG_DFL if handler is None else handler)


TIMERS = Setting(
    lambda: [signal.getitimer(clock) for clock in _CLOCKS],
    _write_timers,
    ((signal, "setitimer"), (signal, "alarm")),
)
HANDLERS = {
    number: Setting(partial(signal.getsignal, number), partial(_write_handler, number))
    for number in signal.valid_signals()
}
TRACER = Setting(sys.gettrace, lambda new, _: sys.settrace(new), ((sys, "settrace"),))
PROFILER = Setting(sys.getprofile, lambda new, _: sys.setprofile(new), ((sys, "setprofile"),))
STREAMS = Setting(
    lambda: (sys.stdin, sys.stdout, sys.stderr),
    lambda new, _: vars(sys).update(zip(_STREAMS, new, strict=True)),
)
IMPORT_PATH = Setting(lambda: list(sys.path), lambda new, _: setattr(sys, "path", list(new)))
FILTERS = Setting(lambda: list(warnings.filters), _write_filters)

# In the order in which they are put back: first those that could interrupt the rest.
SETTINGS = (
    TIMERS,
    Setting(
        sys.getrecursionlimit,
        lambda new, _: sys.setrecursionlimit(new),
        ((sys, "setrecursionlimit"),),
    ),
    TRACER,
    PROFILER,
    *HANDLERS.values(),
    STREAMS,
    IMPORT_PATH,
    FILTERS,
    Setting(_working_folder, _change_folder, ((os, "chdir"), (os, "fchdir"))),
    Setting(
        lambda: frozenset(os.environ.items()),
        _write_environment,
        ((os, "putenv"), (os, "unsetenv")),
    ),
    Setting(np.geterr, lambda new, _: np.seterr(**new), ((np, "seterr"),)),
    Setting(
        lambda: (logging.root.level, logging.root.manager.disable, list(logging.root.handlers)),
        _write_logging,
        (
            (logging, "disable"),
            *((logging.root, name) for name in ("setLevel", "addHandler", "removeHandler")),
        ),
    ),
)
