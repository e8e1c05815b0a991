"""Tells others when the compiler is at work."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event

_cache_miss_listeners: list[Callable[[], None]] = []


@contextmanager
def on_cache_miss(listener: Callable[[], None]) -> Iterator[None]:
    """Calls a function whenever, within the block, a kernel has to be compiled."""
    _cache_miss_listeners.append(listener)
    try:
        yield
    finally:
        _cache_miss_listeners.remove(listener)


def announce_cache_miss() -> None:
    """Says that a kernel has to be compiled."""
    for listener in _cache_miss_listeners:
        listener()


def watch_compiler(show: Callable[[str | None], None], on_miss: Callable[[], None]) -> None:
    """For good, shows the package whose code is calling on Numba, or None, and each cache miss."""
    _cache_miss_listeners.append(on_miss)
    event.register("numba:compiler_lock", _CompilerWatch(show))


class _CompilerWatch(event.Listener):  # type: ignore[misc]
    def __init__(self, show: Callable[[str | None], None]) -> None:
        self._show, self._depth = show, 0

    def on_start(self, _event: Any) -> None:
        self._depth += 1
        if self._depth == 1:
            self._show(_caller_of_numba())

    def on_end(self, _event: Any) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._show(None)


def _caller_of_numba() -> str:
    modules = (str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(None))
    packages = (module.partition(".")[0] for module in modules if module != __name__)
    return next((package for package in packages if package not in ("numba", "contextlib")), "")
