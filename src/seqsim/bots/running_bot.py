"""A bot in a process that is ready to play, and the few such processes that are kept for later."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Hashable
from typing import Any

from seqsim.bots.processes.process import Process
from seqsim.bots.processes.watchdog import Wait
from seqsim.games.stepper import Stepper

_MOST_KEPT = {False: 8, True: 64}  # By trust. A trusted bot's process can play any game.

_kept: list["RunningBot"] = []  # The one that played last comes last.
_keeping = threading.Lock()


class RunningBot(ABC):
    """What a referee asks of a Python bot and of a program alike."""

    process: Process
    key: Hashable = None  # The same for processes that can stand in for each other.
    inbox_address = 0  # Where it is shown tables, if it is.
    most_games = 1  # That it plays side by side.

    def __init__(self) -> None:
        self.seen: list[range] = []  # The deals that it has had a seat in.
        self._has_moved = False

    @abstractmethod
    def begin(self, stepper: Stepper[Any, Any], seat: int, game: int) -> None:
        """Gives it a seat in the game that is on the stepper's table."""

    @abstractmethod
    def answer(self, stepper: Stepper[Any, Any], count: int) -> int:
        """Has it answer so many views in its inbox, or else gives its move at the table.

        Raises StrategyFailedError, about the first game that is not among `answered`.
        """

    def answered(self) -> int:
        """How many of the views that it was last shown it has answered."""
        return 0

    def finish(self, stepper: Stepper[Any, Any], seat: int) -> None:  # noqa: B027
        """Tells it that the game is over, if it cares."""

    def end(self) -> None:
        """Ends its process."""
        self.process.end()

    def wait_for_move(self) -> Wait:
        """The time that its next move has. The first may have to load or compile something."""
        limits = self.process.limits
        if self._has_moved:
            return Wait(limits.move)
        self._has_moved = True
        return Wait(max(limits.move, limits.start))


def take_kept(key: Hashable, deals: range) -> RunningBot | None:
    """A process that has seen none of these deals. Whoever takes it keeps it again, or ends it."""
    with _keeping:
        _kept[:] = [each for each in _kept if not each.process.is_over]
        for each in reversed(_kept):
            is_new = all(max(it.start, deals.start) >= min(it.stop, deals.stop) for it in each.seen)
            if each.key == key and is_new:
                _kept.remove(each)
                return each
    return None


def keep(bot: RunningBot) -> None:
    """Keeps a process, in place of the one that has waited longest."""
    with _keeping:
        _kept.append(bot)
        spare = _kept[: -_MOST_KEPT[bot.process.limits.trust]]
        del _kept[: len(spare)]
    for each in spare:
        each.end()


def end_kept(key: Hashable = None) -> None:
    """Ends the kept processes whose keys start with this one, or all."""
    with _keeping:
        ending = [it for it in _kept if key is None or it.key[0] == key]  # type: ignore[index]
        _kept[:] = [each for each in _kept if each not in ending]
    for each in ending:
        each.end()
