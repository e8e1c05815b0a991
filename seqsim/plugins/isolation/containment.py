"""In a worker, what a plug-in does to its process holds only while that plug-in runs.

To read every setting after every move would cost more than the move. So the functions that change
them are wrapped to say when they are called, and only the few without one are compared.
"""

import inspect
import logging
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from types import FrameType
from typing import Any, TypeVar

from seqsim.plugins.isolation.descriptors import descriptors
from seqsim.plugins.isolation.settings import (
    FILTERS,
    HANDLERS,
    IMPORT_PATH,
    PROFILER,
    SETTINGS,
    STREAMS,
    TIMERS,
    TRACER,
    Setting,
)

Answer = TypeVar("Answer")

_LOOK_EVERY = 0.002
_COMPARED = (STREAMS, IMPORT_PATH, FILTERS)

_running: "Containment | None" = None
_touched: set[Setting] = set()
_places: dict[Setting, int] = {}  # Of each setting, in the order in which they are put back.
_usual: dict[Setting, Any] = {}
_stdin: Any = None
_stdout: Any = None
_stderr: Any = None
_import_path: Any = None
_filters: Any = None


def watch_process() -> None:
    """Comes before any plug-in is imported. It cannot be undone, so it is for workers alone."""
    for place, setting in enumerate((*SETTINGS, descriptors())):
        _places[setting] = place
        for owner, name in setting.changers:
            _wrap(owner, name, partial(_change, setting))
    _wrap(signal, "signal", _set_handler)
    _wrap(threading.Thread, "start", _start_thread)
    note_usual_settings()


def note_usual_settings() -> None:
    """Takes the process as it now is for what every plug-in starts from."""
    global _stdin, _stdout, _stderr, _import_path, _filters
    _usual.update((setting, setting.read()) for setting in _places)
    (_stdin, _stdout, _stderr), _import_path, _filters = (_usual[each] for each in _COMPARED)
    _touched.clear()


class Containment:
    """One plug-in's own settings, timers and threads."""

    def __init__(self, folder: Path) -> None:
        self._folder = str(folder)
        self._own: dict[Setting, Any] = {}
        self.has_left_timer = False

    def run(self, function: Callable[[Any], Answer], argument: Any) -> Answer:
        """Calls the plug-in's code in the process as it last left it."""
        global _running
        try:
            _running = self
            if self._own:
                self._take_out()
            return function(argument)
        finally:
            _running = None
            if (
                _touched
                or self._own
                or sys.stdout is not _stdout
                or sys.stderr is not _stderr
                or sys.stdin is not _stdin
                or sys.path != _import_path
                or warnings.filters != _filters
            ):
                self._put_away()

    def _take_out(self) -> None:
        for setting, value in reversed(self._own.items()):
            setting.write(value, _usual[setting])
        _touched.intersection_update({TIMERS})  # The others are as they were just written.

    def _put_away(self) -> None:
        unknown, own = _touched.union(_COMPARED), {}
        for setting in sorted(unknown.union(self._own), key=_places.__getitem__):
            value = setting.read() if setting in unknown else self._own[setting]
            if value != _usual[setting]:
                setting.write(_usual[setting], value)
                own[setting] = value
        self._own = own
        self.has_left_timer |= TIMERS in own
        _touched.clear()

    def is_in_own_code(self) -> bool:
        """Whether the plug-in's code is on this thread's stack."""
        frames = traceback.walk_stack(inspect.currentframe())
        return any(frame.f_code.co_filename.startswith(self._folder) for frame, _ in frames)

    def run_thread(self, run: Callable[[], None]) -> None:
        """Runs a thread that stands still, in the plug-in's own code, between its moves."""
        sys.settrace(self._wait_for_turn)
        sys.setprofile(self._wait_for_turn)  # For the calls within one line.
        run()

    def _wait_for_turn(self, frame: FrameType, _event: str, _argument: object) -> Any:
        code = frame.f_code
        # In a library's code, it might hold a lock that others need.
        if not (code.co_filename.startswith(self._folder) or code is threading.Timer.run.__code__):
            return None
        if _running is not self and not _is_logging(frame):
            while _running is not self:
                time.sleep(_LOOK_EVERY)
        return self._wait_for_turn


def _is_logging(frame: FrameType) -> bool:
    """Whether `logging` called this, as it calls a `__str__`, holding a lock that others need."""
    return any(caller.f_globals is vars(logging) for caller, _ in traceback.walk_stack(frame))


class _OnlyInTurn:
    """A plug-in's handler or tracer, which must not raise in the middle of seqsim's own work."""

    def __init__(self, callback: Callable[..., Any]) -> None:
        self._callback = callback

    def __call__(self, *arguments: Any) -> Any:
        return self._callback(*arguments) if _running and _running.is_in_own_code() else None

    def __eq__(self, other: object) -> bool:
        return other is self or other == self._callback

    def __hash__(self) -> int:
        return hash(self._callback)


def _only_in_turn(callback: Any) -> Any:
    is_new = _running and callable(callback) and not isinstance(callback, _OnlyInTurn)
    is_main = threading.current_thread() is threading.main_thread()
    return _OnlyInTurn(callback) if is_new and is_main else callback


def _wrap(owner: Any, name: str, around: Callable[..., Any]) -> None:
    if original := getattr(owner, name, None):  # Windows lacks some.

        @wraps(original)
        def wrapper(*arguments: Any, **options: Any) -> Any:
            return around(original, *arguments, **options)

        wrapper.__module__ = getattr(owner, "__name__", __name__)  # Where pickle will look.
        setattr(owner, name, wrapper)


def _change(setting: Setting, change: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    _touched.add(setting)
    if setting is TRACER or setting is PROFILER:
        arguments = tuple(map(_only_in_turn, arguments))
    return change(*arguments, **options)


def _set_handler(change: Callable[..., Any], signalnum: Any, handler: Any) -> Any:
    if signalnum in HANDLERS:
        _touched.add(HANDLERS[signalnum])
    return change(signalnum, _only_in_turn(handler))


def _start_thread(start: Callable[..., None], thread: threading.Thread) -> None:
    if _running:
        vars(thread)["run"] = partial(_running.run_thread, thread.run)
    start(thread)
