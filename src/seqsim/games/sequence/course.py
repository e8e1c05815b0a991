"""The course of a game as a spectator sees it: every change in the chances is a card or a move."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seqsim.engine.outcome import PLAYING
from seqsim.engine.table import NONE
from seqsim.games.sequence.fits import fit_of
from seqsim.games.sequence.model.spectator import watch, watch_exchange, watch_turn_up
from seqsim.games.sequence.play.state import EXCHANGE
from seqsim.games.sequence.play.turn import step
from seqsim.games.sequence.stepper import SequenceStepper

Chances = NDArray[np.float64]  # By side.


class Luck(NamedTuple):
    """What some cards did to the chances, against the mean over all that could have come."""

    kind: Literal["deal", "draw", "exchange"]
    turn: int
    seat: int
    card: str | None
    before: Chances
    after: Chances

    def of(self, side: int) -> float:
        """What one side gained."""
        return float(self.after[side] - self.before[side])


class Spectator:
    """Deals a game on a stepper's table, and then makes the moves that it is given.

    The cards that replace dead ones take half the time and have little of the luck, so they may be
    counted with the play.
    """

    def __init__(self, stepper: SequenceStepper, deal: int, watches_exchanges: bool = True) -> None:
        self._stepper, self._game = stepper, stepper.table
        self._watches_exchanges = watches_exchanges
        stepper.correct_chances()
        stepper.shuffle(deal)
        stepper.deal()
        fit = fit_of(stepper, self._game)
        self._weights, self.start = fit.weights, fit.start
        self.course = [self._watch(watch, None)[1]]  # After each turn.
        self.luck = [Luck("deal", 0, 0, None, self.start, self.course[0])]
        self._begin_turn()

    def play(self, move: int) -> None:
        """Makes a packed move."""
        stepper, turn, seat = self._stepper, self._game.turns, self._game.seat
        step.for_shape(stepper.shape).call(self._game, move)
        events, is_turn_over = stepper.news(), self._game.turns > turn
        if self._game.end != PLAYING:
            self.course.append(self.course[-1])
        elif stepper.move_of(move).kind == EXCHANGE:
            self._note_exchange(events)
        elif is_turn_over or "turn_up" in events[0]:
            # Table talk may have cost that very card, so no card's luck is counted then.
            has_talked = any(event["do"] == "table-talk" for event in events)
            card = events[0].get("turn_up") or (None if has_talked else events[0].get("draw"))
            before, after = self._watch(watch_turn_up if "turn_up" in events[0] else watch, card)
            kind: Any = "draw" if is_turn_over else "exchange"
            self.luck += [Luck(kind, turn, seat, card, before, after)] if card else []
            if is_turn_over:
                self.course.append(after)
                self._begin_turn()

    def finish(self, scores: Sequence[float]) -> None:
        """Takes the result, which a forfeit does not leave on the table."""
        self.course[-1] = np.array(scores, np.float64)

    def cards(self) -> Chances:
        """What all the cards added to each side's chance. It averages zero, whoever plays."""
        return np.asarray(sum(each.after - each.before for each in self.luck))

    def _begin_turn(self) -> None:
        self._stepper.start()
        self._note_exchange(self._stepper.news())

    def _note_exchange(self, events: list[dict[str, Any]]) -> None:
        cards = [event["draw"] for event in events if "draw" in event]
        for card in cards if self._watches_exchanges else ():
            chances = self._watch(watch_exchange, card)
            self.luck.append(Luck("exchange", self._game.turns, self._game.seat, card, *chances))

    def _watch(self, entry: Any, card: str | None) -> tuple[Chances, Chances]:
        before, after = np.zeros((2, self._game.sides))
        drawn = self._stepper.cards.index(card) if card else NONE
        entry.for_shape(self._stepper.shape).call(self._game, self._weights, drawn, after, before)
        return before, after
