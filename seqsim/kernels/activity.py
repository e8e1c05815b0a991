"""Tells others when the compiler is at work."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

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
