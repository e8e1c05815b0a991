"""Turns Ctrl-C and SIGTERM into one KeyboardInterrupt, which no library can lose."""

import _thread
import signal
import sys
import threading
import time
import traceback
import weakref
from types import FrameType, TracebackType

_RETRY_AFTER = 0.02
_PATIENCE = 1.0  # Seconds. A plug-in's import may never end.
# Native code that calls back into these panics at an exception, or crashes as Python exits.
_FRAGILE = ("importlib._bootstrap", "_frozen_importlib", "polars.")


class _Interrupt(KeyboardInterrupt):
    """Unlike its base, it can be watched through a weak reference."""


class Signals:
    """A `with` block around a whole command."""

    def __init__(self) -> None:
        self._is_stopping = False
        self._has_ended = False
        self._deadline = 0.0
        self._tell_unraisable = sys.unraisablehook

    def __enter__(self) -> None:
        sys.unraisablehook = self._unraisable
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._interrupt)

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._has_ended = True
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Only tidying up is left.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        sys.unraisablehook = self._tell_unraisable
        if error and isinstance(error.__cause__, _Interrupt):  # A library has wrapped it.
            raise KeyboardInterrupt

    def _interrupt(self, _number: int, frame: FrameType | None) -> None:
        if self._is_stopping:  # A second signal must not cut short the saving that the first began.
            return
        self._deadline = self._deadline or time.monotonic() + _PATIENCE
        if frame and _is_fragile(frame) and time.monotonic() < self._deadline:
            self._try_again()
        else:
            self._is_stopping = True
            raise self._watched()

    def _watched(self) -> _Interrupt:
        """A finalizer, or a library's C code, may drop the exception. It is then sent again."""
        interrupt = _Interrupt()
        weakref.finalize(interrupt, self._try_again)
        return interrupt

    def _try_again(self) -> None:
        if not self._has_ended:
            self._is_stopping = False
            threading.Timer(_RETRY_AFTER, _thread.interrupt_main).start()

    def _unraisable(self, event: "sys.UnraisableHookArgs") -> None:
        if not isinstance(event.exc_value, _Interrupt):
            self._tell_unraisable(event)


def _is_fragile(frame: FrameType) -> bool:
    modules = (caller.f_globals.get("__name__") for caller, _ in traceback.walk_stack(frame))
    return any(str(module).startswith(_FRAGILE) for module in modules)
