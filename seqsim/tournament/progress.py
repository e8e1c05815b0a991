"""What a waiting user sees, on standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

_FORECAST_AFTER = 5.0
_WORTH_FORECASTING = 30.0


class Progress:
    """A bar on a terminal or in a notebook; elsewhere only notices and one forecast."""

    def __init__(self, quiet: bool = False) -> None:
        self._quiet = quiet
        self._bar: tqdm[Any] | None = None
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
            tqdm.write(text, file=sys.stderr)

    @contextmanager
    def counting(self, total: int, title: str = "Playing") -> Iterator[None]:
        """Shows a bar for so many games. Within another such block, they count towards that one."""
        if self._bar is not None:
            yield
            return
        self._total, self._done, self._start = total, 0, None
        self._bar = tqdm(
            desc=title,
            total=total,
            unit=" games",
            unit_scale=True,
            smoothing=0.05,
            dynamic_ncols=True,
            leave=False,
            disable=self._quiet or not (sys.stderr.isatty() or "ipykernel" in sys.modules),
        )
        try:
            yield
        finally:
            self._bar.close()
            self._bar = None

    def add(self, games: int) -> None:
        """Counts games as finished."""
        self._done += games

    def show(self, under_way: int = 0) -> None:
        """Redraws, counting also the games of chunks that are not yet whole."""
        games = min(self._done + under_way, self._total)
        if self._bar is None or not games:
            return
        if self._start is None:
            self._start = time.monotonic(), games
            self._bar.reset()  # Starting the workers says nothing about the rate.
        self._bar.update(max(games - self._bar.n, 0))
        seconds, played = time.monotonic() - self._start[0], games - self._start[1]
        if (
            self._bar.disable
            and not self._has_forecast
            and seconds > _FORECAST_AFTER
            and played > 0
        ):
            self._has_forecast = True
            if (left := seconds * (self._total - games) / played) > _WORTH_FORECASTING:
                self.say(f"At {played / seconds:,.0f} games a second, {_duration(left)} to go.")


def _duration(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"about {seconds / size:,.0f} {unit}"
    return f"about {seconds:.0f} seconds"
