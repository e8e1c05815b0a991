"""Takes the games of an earlier run that a new one would only play again, if its bots repeat."""

import json
from collections.abc import Hashable
from typing import Any

import numpy as np
import polars as pl

from seqsim.bots.limits import size_text
from seqsim.games.rulebook import differences_in_play
from seqsim.plans.plan import Entrant, Plan
from seqsim.plans.played import GRAVE_CAUSES, NOT_PLAYED
from seqsim.plans.seatings import in_seat_order
from seqsim.runs.folder import RunFolder
from seqsim.runs.playing_again import play_ids
from seqsim.runs.reading import scan_rows
from seqsim.runs.rows import Games, RowMaker, as_played, has_plugin
from seqsim.runs.store import Writer
from seqsim.wording import counted, listed
from seqsim.workers.pool import WorkerPool

_GAMES_TRIED = 4  # For each bot.


class Reuse:
    """What a plan can take from a folder, which is only read."""

    def __init__(self, plan: Plan, earlier: RunFolder) -> None:
        self._plan, self._earlier = plan, earlier
        self._obstacle = _obstacle(plan, earlier)
        # A bundled strategy keeps its games from release to release, though its code may change.
        by_name = plan.version != earlier.plan.version
        self._new, self._old = _identities(plan, by_name), _identities(earlier.plan, by_name)
        old_seatings = {
            tuple(map(self._old.get, seating)): number
            for number, seating in enumerate(earlier.plan.seatings)
        }
        # For each seating, the earlier run's that has the same players, or -1.
        self._matching = np.array(
            [old_seatings.get(tuple(map(self._new.get, each)), -1) for each in plan.seatings]
        )

    @property
    def is_possible(self) -> bool:
        """Whether any seating was played before, under the same conditions."""
        return not self._obstacle and bool((self._matching >= 0).any())

    def copy_into(self, folder: RunFolder) -> None:
        """Stores in a new folder all that it can take, so that it never needs the earlier one."""
        plan, store, writer = self._plan, self._earlier.store, Writer(folder.store)
        # The other forfeits depend on the machine, and a run that stops at a fault has to meet it.
        is_sure = ~pl.col("cause").is_in([*GRAVE_CAUSES, *NOT_PLAYED]) & (
            plan.on_error == "forfeit"
        )
        is_wanted = (pl.col("cause").is_null() | is_sure) & (pl.col("deal") < plan.deals)
        needs_moves = has_plugin(self._earlier.plan) & self._earlier.plan.has_all_moves
        for deals in store.files if self.is_possible else ():
            if deals.start < plan.deals:
                games = store.stored(deals)
                has_moves = pl.col("game").is_in(games.records["game"].implode())
                writer.add(self._renumbered(games.where(is_wanted & (has_moves | ~needs_moves))))
                writer.save(everything=True)
        if reused := folder.store.games:
            facts = {"reused": reused, "has_all_moves": self._earlier.plan.has_all_moves}
            folder.plan = plan.model_copy(update=facts)
            clocks = {
                self._old[name]: it
                for name, it in self._earlier.clocks().items()
                if name in self._old
            }
            folder.save_clocks({name: clocks[it] for name, it in self._new.items() if it in clocks})

    def _renumbered(self, games: Games) -> Games:
        plan, old_seatings = self._plan, len(self._earlier.plan.seatings)
        places = pl.DataFrame({"old": self._matching, "new": np.arange(len(self._matching))})
        ids = (
            games.rows.select("game", old=pl.col("game") % old_seatings)
            .join(places, on="old")
            .select("game", id=pl.col("game") // old_seatings * len(plan.seatings) + pl.col("new"))
        )
        rows, records = (
            ids.join(frame, on="game").drop("game").rename({"id": "game"}).sort("game")
            for frame in games
        )
        return Games(RowMaker(plan)(as_played(rows, plan)), records)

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
        if (memory := self._earlier.plan.memory_limit) > self._plan.memory_limit:
            sentences.append(f"The reused games had more memory, of {size_text(memory)}.")
        if damaged := self._earlier.store.damaged:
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
    if old.warnings != plan.warnings:
        return f"its bots had other warnings. To match it, give --warnings {old.warnings}."
    if (old.players, old.sides) != (plan.players, plan.sides):
        return f"its table differs. To match it, give --players {old.players} --sides {old.sides}."
    return "" if earlier.store.files else "it holds no sound file of games."


def _identities(plan: Plan, by_name: bool) -> dict[str, Hashable]:
    """What decides each entrant's games: the code and the parameters in each of its seats."""
    seats = plan.players // plan.sides
    return {
        entrant.name: tuple(
            _identity(it, by_name) for it in in_seat_order([entrant.members], seats)
        )
        for entrant in plan.entrants
    }


def _identity(entrant: Entrant, by_name: bool) -> Hashable:
    code = entrant.file if by_name and not entrant.path else entrant.hash
    return code, entrant.outside_files, json.dumps(entrant.parameters, sort_keys=True)


def not_repeating(pool: WorkerPool, folder: RunFolder) -> tuple[str, ...]:
    """The entrants that chose otherwise when their last few stored games were played again."""
    plan = folder.plan
    outsiders = {it.name for it in plan.entrants if {m.hash for m in it.members} & plan.outside}
    if not (outsiders and folder.store.files):
        return ()
    sides = [f"side{side}" for side in range(plan.sides)]
    seats = (
        scan_rows(folder).select("game", "trace", *sides).unpivot(sides, index=["game", "trace"])
    )
    own = seats.filter(pl.col("value").is_in(outsiders - plan.withdrawn.keys()))
    tried = own.group_by("value").tail(_GAMES_TRIED).collect()
    if tried.is_empty():
        return ()
    rows, records = play_ids(pool, folder.planned(pool.conditions.trust), tried["game"].to_list())
    differing = rows.join(tried, on=["game", "trace"], how="anti").join(records, on="game")
    found = {
        name for row in differing.iter_rows(named=True) for name in _first_to_differ(folder, row)
    }
    return tuple(sorted(found & outsiders))


def _first_to_differ(folder: RunFolder, again: dict[str, Any]) -> list[str]:
    from seqsim.games.notation import written_move  # Most runs need no compiler in this process.
    from seqsim.runs.looking import Looker, MovesNotStoredError

    try:
        (stored,) = Looker(folder).games([range(again["game"], again["game"] + 1)], None)
    except MovesNotStoredError:
        return [again[f"side{side}"] for side in range(folder.plan.sides)]
    stepper, written = stored.begun(), b""
    for move in stored.decisions(stepper):
        written += b"" if stepper.table.forced else written_move(stepper, move)
        if not again["moves"].startswith(written):
            break
    return [stored.entrants[stepper.table.side]]
