"""Holds back Ctrl-C until a moment when stopping loses nothing."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def interrupts_held() -> Iterator[Callable[[], None]]:
    """Gives a function that lets through any interrupt so far, as the end of the block also does.

    Python would raise it anywhere: with a lock half taken, or between a file and its record.
    """
    is_main = threading.current_thread() is threading.main_thread()
    handlers = {
        number: handler
        for number in (signal.SIGINT, signal.SIGTERM)
        if is_main and callable(handler := signal.getsignal(number))
    }
    arrived: list[int] = []

    def hold(number: int, _frame: object) -> None:
        arrived.append(number)

    def let_through() -> None:
        if arrived:
            number = signal.Signals(arrived[0])
            arrived.clear()
            handlers[number](number, None)

    for number in handlers:
        signal.signal(number, hold)
    try:
        yield let_through
    finally:
        for number, handler in handlers.items():
            if signal.getsignal(number) is hold:  # A handler may have replaced itself.
                signal.signal(number, handler)
        let_through()
