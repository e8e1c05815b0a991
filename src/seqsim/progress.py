"""What a waiting user sees, on standard error."""

import logging
import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from tqdm import tqdm

NOTICE = "seqsim.notice"  # The logger whose records are shown, and not only kept in the log.
COMPILING = "Compiling what is new to machine code, which is kept for next time."

_FORECAST_AFTER = 5.0
_WORTH_FORECASTING = 30.0
_ROUNDED_FROM = 10_000
_ROOM_FOR_CTRL_C = 3  # A "^C" that wrapped would leave the bar on the screen.
_WIDEST = 100
_LAYOUT = "{l_bar}{bar}| {n_fmt}/{total_fmt} [{remaining} to go, {rate_noinv_fmt}]"


@cache
def tell_once(sentence: str) -> None:
    """A worker hands it to the main process. Anywhere else, it goes to standard error."""
    logging.getLogger(NOTICE).warning("%s", sentence)


class _Bar(tqdm):  # type: ignore[type-arg]
    # tqdm's own lock is a semaphore, which some systems warn of if the process is killed.
    _lock = threading.RLock()
    monitor_interval = 0


class Progress:
    """A bar on a terminal or in a notebook; elsewhere only notices and one forecast."""

    def __init__(self, quiet: bool = False) -> None:
        self._quiet = quiet
        self._bar: _Bar | None = None
        self._told: set[str] = set()
        self._total = self._done = 0
        self._start: tuple[float, int] | None = None  # When the first games came in, and how many.
        self._has_forecast = False

    def notice(self, sentence: str) -> None:
        """Says something, once."""
        if sentence not in self._told:
            self._told.add(sentence)
            self.say(sentence)

    def say(self, text: str) -> None:
        """Writes a line above the bar."""
        if not self._quiet:
            _Bar.write(text, file=sys.stderr)

    @contextmanager
    def counting(self, total: int, title: str = "Playing", done: int = 0) -> Iterator[None]:
        """Shows a bar for so many games. Within another such block, they count towards that one."""
        if self._bar is not None:
            yield
            return
        self._total, self._done, self._start = total, done, None
        self._is_limit = title.endswith("at most")
        self._bar = _Bar(
            desc=title,
            total=total,
            unit=" games",
            initial=done,
            unit_scale=total >= _ROUNDED_FROM,
            bar_format=_LAYOUT,
            miniters=0,
            smoothing=0,  # The mean rate: slow and fast seatings take turns within each deal.
            ncols=min(shutil.get_terminal_size().columns - _ROOM_FOR_CTRL_C, _WIDEST),
            leave=False,
            disable=self._quiet or not (sys.stderr.isatty() or "ipykernel" in sys.modules),
        )
        try:
            yield
        finally:
            self._bar.close()
            self._bar = None

    @contextmanager
    def explaining_compiles(self) -> Iterator[None]:
        """Explains the wait if this very process has to compile something meanwhile."""
        from seqsim.kernels.cache import on_cache_miss

        with on_cache_miss(lambda: self.notice(COMPILING)):
            yield

    def expect(self, total: int) -> None:
        """Changes the total, where it is only an estimate."""
        if self._bar is not None:
            self._total = self._bar.total = total

    def add(self, games: int) -> None:
        """Counts games as finished."""
        self._done += games

    def show(self, under_way: int = 0) -> None:
        """Redraws, counting also the games of chunks that are not yet whole."""
        games = min(self._done + under_way, self._total)
        if self._bar is None or (self._start is None and games <= self._bar.n):
            return
        if self._start is None:
            self._start = time.monotonic(), games
            self._bar.reset()  # Starting the workers says nothing about the rate.
            self._bar.initial = self._bar.n = games
        self._bar.update(max(games - self._bar.n, 0))
        seconds, played = time.monotonic() - self._start[0], games - self._start[1]
        if self._bar.disable and seconds > _FORECAST_AFTER and played > 0:
            self._forecast(played / seconds, self._total - games)

    def _forecast(self, rate: float, games_left: int) -> None:
        if not self._has_forecast and games_left / rate > _WORTH_FORECASTING:
            speed = f"{rate:,.0f}" if rate >= 10 else f"{rate:.2g}"
            wait = duration_text(games_left / rate) + " at most" * self._is_limit
            self.say(f"At {speed} games a second, {wait} to go.")
        self._has_forecast = True


def duration_text(seconds: float) -> str:
    """'about 3 hours'."""
    for unit, size in (("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"about {seconds / size:,.0f} {unit}"
    return f"about {max(seconds, 2):.0f} seconds"
