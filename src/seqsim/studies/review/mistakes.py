"""Looks through many games for the worst moves, and for wins that were thrown away."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple, cast

from seqsim.engine.outcome import WON
from seqsim.engine.table import NONE
from seqsim.games.sequence.chances import check_true_chances, move_chances
from seqsim.games.sequence.helpers import is_jack
from seqsim.games.sequence.play.state import EXCHANGE, TAKE
from seqsim.games.sequence.reasons import blocked_by
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.runs.looking import StoredGame
from seqsim.stats.intervals import DealSums, Interval
from seqsim.studies.review.game import GRADES, JudgedTurn, judge_turn

_POINT = 10_000  # Sums are kept in whole numbers, with so many to a point of chance.
_ROUNDS_A_STAGE = 5

# Each with how a sentence says it.
KINDS = {
    "win missed": "missing wins",
    "Jack spent": "spending Jacks too soon",
    "Jack kept": "keeping Jacks too long",
    "block missed": "missing blocks",
    "wrong space": "choosing the wrong space",
    "wrong card": "taking the wrong card",  # Only in a draft.
}
STAGES = {"opening": "in the opening", "middle": "in the middle game", "endgame": "in the endgame"}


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
    kind: str
    stage: str


class Record:
    """One entrant's moves, summed up."""

    def __init__(self) -> None:
        self.games = self.inaccuracies = self.mistakes = self.blunders = 0
        self.losses = DealSums(unit=_POINT)  # A move counts as a game does elsewhere.
        self.parts = {part: DealSums(unit=_POINT) for part in (*KINDS, *STAGES)}  # By the game.
        self.poor_moves = Counter[str]()
        self._deal, self._games_in_deal, self._in_deal = 0, 0, list[_Rated]()

    def add(self, deal: int, turns: list[_Rated]) -> None:
        """Counts in one side of one game."""
        if deal != self._deal:
            self.close_deal()
        self._deal, self.games, self._games_in_deal = deal, self.games + 1, self._games_in_deal + 1
        self._in_deal += turns
        for _, _, loss, kind, stage in turns:
            self.poor_moves.update((kind, stage) if kind else ())
            grade = GRADES["blunder"] if kind == "win missed" else loss
            self.blunders += grade >= GRADES["blunder"]
            self.mistakes += GRADES["mistake"] <= grade < GRADES["blunder"]
            self.inaccuracies += GRADES["inaccuracy"] <= grade < GRADES["mistake"]

    def diagnosis(self) -> str:
        """What to mend first, in words that follow the entrant's name."""
        kind, stage = (max(it, key=lambda part: self.parts[part].total) for it in (KINDS, STAGES))
        if not self.losses.total:
            return "gave up nothing."
        share = self.parts[kind].total / self.losses.total
        return f"gave up most by {KINDS[kind]} ({share:.0%} of its losses), and {STAGES[stage]}."

    def loss(self) -> Interval:
        """The mean chance that a move gave up."""
        value, low, high = self.losses.mean().times(0.01)
        return Interval(value, max(low, 0.0), high)

    def close_deal(self) -> None:
        """A deal's games share their cards, so the interval takes them together."""

        def whole(turns: Iterable[_Rated]) -> list[int]:
            return [round(sum(turn.loss for turn in turns) * 100 * _POINT)]

        self.losses.add(whole(self._in_deal), len(self._in_deal))
        for part, sums in self.parts.items():
            sums.add(whole(it for it in self._in_deal if part in it[-2:]), self._games_in_deal)
        self._in_deal, self._games_in_deal = [], 0


class MistakeFinder:
    """Takes in games one at a time, and keeps only what it will report."""

    def __init__(self, entrants: Collection[str], top: int, winning: float) -> None:
        self._entrants, self._top, self.winning = entrants, top, winning
        self._stepper: SequenceStepper | None = None
        self._worst: list[BadMove] = []  # A heap.
        self._records: dict[str, Record] = defaultdict(Record)
        self._lost: list[LostGame] = []

    def add(self, stored: StoredGame) -> None:
        """Judges the moves of the chosen entrants in one game."""
        entrants = stored.entrants
        sides = [side for side, name in enumerate(entrants) if name in self._entrants]
        if not (sides and stored.recorded):
            return
        stepper = self._stepper = cast(SequenceStepper, stored.begun(self._stepper))
        check_true_chances(stepper)
        rated, table = {side: list[_Rated]() for side in sides}, stepper.table
        for move in stored.decisions(stepper):
            if table.side in rated and stepper.move_of(move).kind != EXCHANGE:
                rated[table.side].append(self._rate(stepper, move, stored, entrants[table.side]))
        for side, turns in rated.items():
            self._records[entrants[side]].add(stored.deal, turns)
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
        stage_turns = _ROUNDS_A_STAGE * stepper.table.players
        stage = "opening" if turn < stage_turns else "middle"
        stage = "endgame" if turn >= stored.row["turns"] - stage_turns else stage
        return _Rated(turn, best, loss, _kind(stepper, move, chances) if loss else "", stage)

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
        )


def _kind(stepper: SequenceStepper, move: int, chances: dict[int, float]) -> str:
    """What was wrong with a move that is not the best."""
    best = max(chances, key=chances.__getitem__)
    played, better = stepper.move_of(move), stepper.move_of(best)
    is_spent, should_be = (
        it.card != NONE and is_jack(stepper.view, it.card) for it in (played, better)
    )
    if chances[best] == 1:
        return "win missed"
    if played.kind == TAKE:
        return "wrong card"
    if is_spent != should_be:
        return "Jack spent" if is_spent else "Jack kept"
    threat = blocked_by(stepper, better)
    is_pressing = threat >= stepper.layout.line - 2 and threat > blocked_by(stepper, played)
    return "block missed" if is_pressing else "wrong space"


class Findings(NamedTuple):
    """The mistakes of some entrants in some games."""

    records: dict[str, Record]  # The most accurate first.
    worst_moves: list[BadMove]
    lost_games: list[LostGame]  # The surest wins first.
    winning: float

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

    def diagnosis_rows(self) -> list[dict[str, Any]]:
        """For each entrant, a row for each kind of poor move and for each stage."""
        return [
            {
                "entrant": name,
                "by": "kind" if part in KINDS else "stage",
                "part": part,
                "moves": record.poor_moves[part],
                **dict(
                    zip(
                        ("loss", "low", "high"),
                        (max(it, 0.0) for it in sums.mean().times(0.01)),
                        strict=True,
                    )
                ),
                "share": sums.total / max(record.losses.total, 1),
            }
            for name, record in self.records.items()
            for part, sums in record.parts.items()
            if part != "wrong card" or any(it.poor_moves[part] for it in self.records.values())
        ]

    def summary(self) -> dict[str, Any]:
        """The object of `mistakes --json`."""
        return {
            "entrants": self.entrant_rows(),
            "diagnosis": self.diagnosis_rows(),
            "worst_moves": [move.summary() for move in self.worst_moves],
            "lost_games": [lost._asdict() for lost in self.lost_games],
        }
