"""Inside a worker: what strategies print, kept by the move that they print it on."""

import sys
from collections import defaultdict

from seqsim.engine.heartbeat import BEATS, DEAL, EVENTS, NOBODY, SEAT, SEATING
from seqsim.runs.numbering import Numbering
from seqsim.runs.played import Numbers
from seqsim.workers.logs import StrategyOutput

MOST_ON_A_MOVE = 10_000  # Characters.
_CUT_SHORT = "\n(too much was printed; the rest is left out)"


class PrintsByMove(StrategyOutput):
    """Stands in for standard output, which still gets all of it. The heartbeat names the move."""

    def __init__(self, heartbeat: Numbers, numbering: Numbering) -> None:
        self._signal, self._numbering, self._output = heartbeat.data, numbering, sys.stdout
        self._games: defaultdict[int, dict[int, str]] = defaultdict(dict)
        self._beat = NOBODY

    def write(self, text: str) -> int:
        self._output.write(text)
        signal = self._signal
        if signal[SEAT] != NOBODY:
            moves = self._games[self._numbering.game(signal[DEAL], signal[SEATING])]
            # A move that fails is asked for again, and only the last try is kept.
            so_far = moves[signal[EVENTS]] if signal[BEATS] == self._beat else ""
            self._beat = signal[BEATS]
            moves[signal[EVENTS]] = (so_far + text)[: MOST_ON_A_MOVE + 1]
        return len(text)

    def of(self, game: int) -> dict[int, str]:
        """What was printed in a game, by how many events had come before."""
        return {
            events: text[:MOST_ON_A_MOVE] + _CUT_SHORT
            if len(text) > MOST_ON_A_MOVE
            else text.removesuffix("\n")
            for events, text in self._games[game].items()
            if text.strip()
        }
