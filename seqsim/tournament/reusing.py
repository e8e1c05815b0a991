"""Finds the games of an earlier run that a new one would only play again."""

import json
from collections.abc import Hashable
from functools import lru_cache
from pathlib import Path

import numpy as np

from seqsim.engine.heartbeat import NOBODY
from seqsim.engine.outcome import END_ROW, PLAYING
from seqsim.games.rule_differences import differences_in_play
from seqsim.runs.folder import RunFolder
from seqsim.runs.plan import Entrant, Plan
from seqsim.runs.played import CAUSES, Played
from seqsim.runs.rows import as_played
from seqsim.runs.seatings import in_seat_order
from seqsim.runs.store import read_file_rows
from seqsim.wording import counted, listed

# The other forfeits depend on the machine, or lead to a withdrawal.
_SURE_CAUSES = [CAUSES.index(cause) for cause in ("error", "bad-score", "illegal-move", "exit")]
_FILES_KEPT = 2


class Reuse:
    """What a plan can take from a folder, which is only read."""

    def __init__(self, plan: Plan, earlier: RunFolder) -> None:
        self._plan, self._earlier = plan, earlier
        self._obstacle = _obstacle(plan, earlier)
        self._new, self._old = _identities(plan), _identities(earlier.plan)
        old_seatings = {
            tuple(map(self._old.get, seating)): number
            for number, seating in enumerate(earlier.plan.seatings)
        }
        # For each seating, the earlier run's that has the same players, or -1.
        self._matching = np.array(
            [old_seatings.get(tuple(map(self._new.get, each)), -1) for each in plan.seatings]
        )
        self._read = lru_cache(_FILES_KEPT)(self._read_file)

    @property
    def is_possible(self) -> bool:
        """Whether any seating was played before, under the same conditions."""
        return not self._obstacle and bool((self._matching >= 0).any())

    def games_of(self, deals: range) -> Played:
        """Some deals in every seating. A game that cannot be reused is left as PLAYING."""
        plan, seatings = self._plan, np.flatnonzero(self._matching >= 0)
        reused = Played.blank(deals, len(plan.seatings), plan.outcome_rows)
        for stored, path in self._earlier.inventory.files.items():
            shared = np.arange(max(deals.start, stored.start), min(deals.stop, stored.stop))
            if shared.size:
                earlier, old_seatings = self._read(stored, path), len(self._earlier.plan.seatings)
                new = (shared - deals.start)[:, None] * len(plan.seatings) + seatings
                old = (shared - stored.start)[:, None] * old_seatings + self._matching[seatings]
                reused.outcomes[:, new] = earlier.outcomes[:, old]
                reused.forfeiters[new] = earlier.forfeiters[old]
                reused.causes[new] = earlier.causes[old]
        # A run that stops at a fault has to meet it.
        is_sure = np.isin(reused.causes, _SURE_CAUSES) & (plan.on_error == "forfeit")
        again = (reused.causes != NOBODY) & ~is_sure
        reused.outcomes[END_ROW, again] = PLAYING
        reused.forfeiters[again] = reused.causes[again] = NOBODY
        return reused

    def outlook(self) -> list[str]:
        """Which entrants have games to play, and why. To be said before they are played."""
        if self._obstacle:
            return [f"Nothing can be reused from {self._earlier.path}: {self._obstacle}"]
        known, withdrawn = set(self._old.values()), self._earlier.plan.withdrawn
        unknown = [name for name, identity in self._new.items() if identity not in known]
        groups = {
            "New": [name for name in unknown if name not in self._old],
            "Changed": [name for name in unknown if name in self._old],
            "Withdrawn then, and tried again": [
                name for name in self._new if name in withdrawn and name not in unknown
            ],
        }
        sentences = [f"{kind}: {listed(names)}." for kind, names in groups.items() if names]
        sentences = sentences or ["No bot is new or changed."]
        if not self.is_possible:
            why = "no seating has the same code and parameters in every seat"
            return [f"Nothing can be reused from {self._earlier.path}: {why}.", *sentences]
        if (then := self._earlier.plan.time_limit) > self._plan.time_limit:
            sentences.append(f"The reused games were held to a longer time limit, of {then:g} s.")
        if damaged := self._earlier.inventory.damaged:
            sentences.append(
                f"The games of {counted(len(damaged), 'damaged file')} are not reused."
            )
        return [" ".join([f"Reusing {self._earlier.path}.", *sentences])]

    def outcome(self, reused: int) -> list[str]:
        """What came of it."""
        path, games = self._earlier.path, self._plan.games
        if reused:
            return [f"Took {reused:,} of {counted(games, 'game')} from {path}."]
        why = "the games that it shares with this run were forfeits that must be played again"
        return [f"Nothing could be reused from {path}: {why}."] if self.is_possible else []

    def _read_file(self, deals: range, path: Path) -> Played:
        return as_played(read_file_rows(path), deals, self._plan)


def _obstacle(plan: Plan, earlier: RunFolder) -> str:
    """Why none of a folder's games is one of the plan's, whoever plays; or nothing."""
    old = earlier.plan
    if old.rules.game != plan.rules.game:
        return f"it played {old.game.title}, not {plan.game.title}."
    if old.engine != plan.engine:
        return f"it was played by engine {old.engine}, and this is engine {plan.engine}."
    if old.seed != plan.seed:
        return f"its seed is {old.seed}, not {plan.seed}. To match it, give --seed {old.seed}."
    if differences := differences_in_play(old.rules, plan.rules):
        return (
            f"its rules differ ({listed(differences)}). "
            f"To match them, give --rules {earlier.path / 'rules.toml'}."
        )
    if (old.players, old.sides) != (plan.players, plan.sides):
        return f"its table differs. To match it, give --players {old.players} --sides {old.sides}."
    return "" if earlier.inventory.files else "it holds no sound file of games."


def _identities(plan: Plan) -> dict[str, Hashable]:
    """What decides each entrant's games: the code and the parameters in each of its seats."""
    seats = plan.players // plan.sides
    return {
        entrant.name: tuple(map(_identity, in_seat_order([entrant.members], seats)))
        for entrant in plan.entrants
    }


def _identity(entrant: Entrant) -> Hashable:
    # A bundled strategy keeps its games from release to release, though its code may change.
    code = entrant.hash if entrant.path else entrant.file
    return code, json.dumps(entrant.parameters, sort_keys=True)
