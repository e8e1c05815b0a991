"""Looks through many games for the worst moves, and for wins that were thrown away."""

import heapq
from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple, cast

from seqsim.engine.outcome import WON
from seqsim.games.sequence.chances import move_chances, untrained_for
from seqsim.games.sequence.play.state import EXCHANGE
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.runs.looking import StoredGame
from seqsim.stats.intervals import DealSums, Interval
from seqsim.studies.review.game import GRADES, JudgedTurn, judge_turn

_POINT = 10_000  # Sums are kept in whole numbers, with so many to a point of chance.


class BadMove(NamedTuple):
    """A move that gave up much. These sort by that, and then the earliest game last."""

    loss: float
    order: tuple[int, int]
    game: int
    entrant: str
    turn: JudgedTurn

    def summary(self) -> dict[str, Any]:
        """As JSON has it."""
        return {"game": self.game, "entrant": self.entrant, **self.turn.judgement()}


class LostGame(NamedTuple):
    """A game that a side lost from a winning position."""

    game: int
    entrant: str
    side: int
    turn: int  # Where its chance was highest.
    win_chance: float
    loss: float  # What its own moves gave up from then on.


class _Rated(NamedTuple):
    turn: int
    win_chance: float
    loss: float


class Record:
    """One entrant's moves, summed up."""

    def __init__(self) -> None:
        self.games = self.inaccuracies = self.mistakes = self.blunders = 0
        self.losses = DealSums(unit=_POINT)  # A move counts as a game does elsewhere.
        self._deal, self._losses_in_deal = 0, list[float]()

    def add(self, deal: int, losses: list[float]) -> None:
        """Counts in one side of one game."""
        if deal != self._deal:
            self.close_deal()
        self._deal, self.games = deal, self.games + 1
        self._losses_in_deal += losses
        for loss in losses:
            self.blunders += loss >= GRADES["blunder"]
            self.mistakes += GRADES["mistake"] <= loss < GRADES["blunder"]
            self.inaccuracies += GRADES["inaccuracy"] <= loss < GRADES["mistake"]

    def loss(self) -> Interval:
        """The mean chance that a move gave up."""
        value, low, high = self.losses.mean().times(0.01)
        return Interval(value, max(low, 0.0), high)

    def close_deal(self) -> None:
        """A deal's games share their cards, so the interval takes them together."""
        losses, self._losses_in_deal = self._losses_in_deal, []
        self.losses.add([round(sum(losses) * 100 * _POINT)], len(losses))


class MistakeFinder:
    """Takes in games one at a time, and keeps only what it will report."""

    def __init__(self, entrants: Collection[str], top: int, winning: float) -> None:
        self._entrants, self._top, self.winning = entrants, top, winning
        self._stepper: SequenceStepper | None = None
        self._worst: list[BadMove] = []  # A heap.
        self._records: dict[str, Record] = defaultdict(Record)
        self._lost: list[LostGame] = []
        self._novelties: dict[tuple[str, ...], str] = {}  # By seating.

    def add(self, stored: StoredGame) -> None:
        """Judges the moves of the chosen entrants in one game."""
        entrants = stored.entrants
        sides = [side for side, name in enumerate(entrants) if name in self._entrants]
        if not (sides and stored.recorded):
            return
        stepper = self._stepper = cast(SequenceStepper, stored.begun(self._stepper))
        if entrants not in self._novelties:
            self._novelties[entrants] = untrained_for(stepper)
        rated, table = {side: list[_Rated]() for side in sides}, stepper.table
        for move in stored.decisions(stepper):
            if table.side in rated and stepper.move_of(move).kind != EXCHANGE:
                rated[table.side].append(self._rate(stepper, move, stored, entrants[table.side]))
        for side, turns in rated.items():
            losses = [turn.loss for turn in turns]
            self._records[entrants[side]].add(stored.deal, losses)
            if turns and table.end == WON and table.winners != 1 << side:
                self._note_defeat(stored.game, entrants[side], side, turns)

    def _rate(
        self, stepper: SequenceStepper, move: int, stored: StoredGame, entrant: str
    ) -> _Rated:
        chances, turn, game = move_chances(stepper), stepper.table.turns, stored.game
        best = max(chances.values())
        loss, is_full = best - chances[move], len(self._worst) == self._top
        if loss > (self._worst[0].loss if is_full else GRADES["good"]):
            bad = BadMove(
                loss,
                (-game, -turn),
                game,
                entrant,
                judge_turn(stepper, move, chances, stored.colours),
            )
            (heapq.heapreplace if is_full else heapq.heappush)(self._worst, bad)
        return _Rated(turn, best, loss)

    def _note_defeat(self, game: int, entrant: str, side: int, turns: list[_Rated]) -> None:
        peak = max(turns, key=lambda turn: turn.win_chance)
        if peak.win_chance >= self.winning:
            loss = sum(turn.loss for turn in turns if turn.turn >= peak.turn)
            self._lost.append(LostGame(game, entrant, side, peak.turn, peak.win_chance, loss))

    def findings(self) -> "Findings":
        """What all the games come to."""
        for record in self._records.values():
            record.close_deal()
        records = sorted(self._records.items(), key=lambda item: item[1].loss())
        return Findings(
            dict(records),
            sorted(self._worst, reverse=True),
            sorted(self._lost, key=lambda lost: (-lost.win_chance, lost.game)),
            self.winning,
            max(self._novelties.values(), default=""),
        )


class Findings(NamedTuple):
    """The mistakes of some entrants in some games."""

    records: dict[str, Record]  # The most accurate first.
    worst_moves: list[BadMove]
    lost_games: list[LostGame]  # The surest wins first.
    winning: float
    untrained_for: str

    def entrant_rows(self) -> list[dict[str, Any]]:
        """A row for each entrant, with its mean loss a move and that figure's 95% interval."""
        return [
            {
                "entrant": name,
                "games": record.games,
                "moves": record.losses.games,
                **dict(zip(("loss", "low", "high"), record.loss(), strict=True)),
                "inaccuracies": record.inaccuracies,
                "mistakes": record.mistakes,
                "blunders": record.blunders,
                "lost_games": sum(lost.entrant == name for lost in self.lost_games),
            }
            for name, record in self.records.items()
        ]

    def summary(self) -> dict[str, Any]:
        """The object of `mistakes --json`."""
        return {
            "untrained_for": self.untrained_for or None,
            "entrants": self.entrant_rows(),
            "worst_moves": [move.summary() for move in self.worst_moves],
            "lost_games": [lost._asdict() for lost in self.lost_games],
        }
