"""Reads a run's games back from their moves, and checks each against its row.

Nothing in the folder is run. A game between bundled strategies is made again by the installed ones.
"""

import json
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from seqsim.bots.definition import LoadError, WillNotLoadError, value_text
from seqsim.bots.entrants import installed
from seqsim.bots.player import Player
from seqsim.bots.processes.printed import shown
from seqsim.bots.python.loading import bundled_plugin
from seqsim.bots.python.player import bundled_player
from seqsim.engine.heartbeat import HEARTBEAT_FIELDS, NOBODY, SEAT
from seqsim.engine.loop import seed_generators
from seqsim.engine.outcome import (
    DRAWN,
    END_ROW,
    FORFEIT,
    KIND,
    PLAYING,
    WINNERS_ROW,
    forfeit_winners,
)
from seqsim.engine.table import unpack_move
from seqsim.errors import InputError
from seqsim.games import notation
from seqsim.games.display.board_picture import COLOURS
from seqsim.games.notation import NotAGameError, Recorded
from seqsim.games.spec import TRANSCRIPT_FORMAT, Transcript
from seqsim.games.stepper import Event, Stepper, new_stepper
from seqsim.plans.plan import Plan
from seqsim.plans.played import NOT_PLAYED, Numbers, Played
from seqsim.runs.folder import RunFolder
from seqsim.runs.reading import refuse_damaged
from seqsim.runs.rows import RECORDS, Games, RowMaker, has_plugin
from seqsim.runs.store import MOVES

# Gives the records of games whose moves were never stored, by running the folder's code.
PlayAgain = Callable[[list[int]], pl.DataFrame]

_GAMES_AT_ONCE = 200
_GAMES_CHECKED_AT_ONCE = 50_000
_FILES_KEPT = 2
_WAS_PLAYED = ~pl.col("cause").is_in(NOT_PLAYED).fill_null(False)


def seat_habits(stepper: Stepper[Any, Any], plan: Plan, entrants: Sequence[str]) -> None:
    """Gives each seat the engine's parameters that its strategy played under."""
    for seat, member in enumerate(plan.seated(entrants)):
        stepper.set_habits(seat, member.parameters)


@dataclass(frozen=True)
class StoredGame:
    """Its moves have been checked against its row; see `looking.py`."""

    plan: Plan
    row: dict[str, Any]  # With its record's `detail` and `printed`.
    recorded: Recorded | None  # None if a withdrawal kept it from being played.

    @property
    def game(self) -> int:
        """Its id."""
        return int(self.row["game"])

    @property
    def deal(self) -> int:
        """The deal that it was played with."""
        return int(self.row["deal"])

    @property
    def entrants(self) -> tuple[str, ...]:
        """By side."""
        return tuple(self.row[f"side{side}"] for side in range(self.plan.sides))

    @property
    def colours(self) -> Sequence[str]:
        """By side."""
        return self.plan.colours or COLOURS

    @property
    def moves(self) -> list[int]:
        """Packed, the forced ones included."""
        return self.recorded.moves.tolist() if self.recorded else []

    def begun(self, stepper: Stepper[Any, Any] | None = None) -> Stepper[Any, Any]:
        """A table at the game's first decision. That of another of the run's games will do."""
        plan = self.plan
        stepper = stepper or new_stepper(plan.rules, plan.players, plan.sides, plan.seed)
        seat_habits(stepper, plan, self.entrants)
        stepper.follow_lines(True)
        stepper.begin(self.deal)
        return stepper

    def decisions(self, stepper: Stepper[Any, Any]) -> Iterator[int]:
        """Each packed move, while a `begun` table stands just before it. It is then played."""
        for move in self.moves:
            yield move
            stepper.play(move)

    def after(self, turns: int) -> Stepper[Any, Any]:
        """A new table after so many turns, or at the end if the game had fewer."""
        stepper = self.begun()
        for _ in self.decisions(stepper):
            if stepper.table.turns == turns:
                break
        return stepper

    def transcript(self, stepper: Stepper[Any, Any] | None = None) -> Transcript:
        """The game as `replay --json` prints it."""
        plan, row = self.plan, self.row
        told = {
            "format": TRANSCRIPT_FORMAT,
            "game": self.game,
            "players": plan.players,
            "entrants": list(self.entrants),
        }
        if any(len(it.members) > 1 for it in plan.entrants if it.name in self.entrants):
            told["seats"] = [member.name for member in plan.seated(self.entrants)]
        if plan.colours:
            told["colours"] = list(plan.colours)
        detail = row["detail"] or ""
        if self.recorded:
            told |= self._course(self.begun(stepper), self.recorded)
        else:
            told |= {"events": [], **{key: row[key] for key in ("winner", "end", "turns")}}
            reason = plan.withdrawal_reasons.get(self.entrants[row["forfeiter"] or 0], "")
            detail = f"it was withdrawn, so the game was not played; {reason}"
        if row["end"] == "forfeit":
            detail = "\n".join(shown(line, len(line)) for line in detail.splitlines())
            told |= {"forfeiter": row["forfeiter"] or 0, "cause": row["cause"], "detail": detail}
        return told | {"trace": row["trace"]}

    def _course(self, stepper: Stepper[Any, Any], recorded: Recorded) -> Transcript:
        stepper.shuffle(self.deal)
        stepper.deal()
        opening = stepper.opening()
        sheet = stepper.sheet_of(np.array([self.deal]), recorded.moves, recorded.counts)
        # No move shows that a game was forfeited.
        stepper.table.end, stepper.table.winners = recorded.outcomes[[END_ROW, WINNERS_ROW], 0]
        events = stepper.narrate(list(map(Event._make, sheet[: DRAWN + 1].T.tolist())))
        course = {**opening, "events": events, **stepper.result()}
        if printed := self._printed():
            # Each goes to the move that came next, or to the game itself if it was forfeited.
            is_told = stepper.is_narrated(sheet)
            kinds = [unpack_move.function(move)[0] for move in set(self.moves)]
            moves_at = np.flatnonzero(np.isin(sheet[KIND], kinds))
            told_before = np.cumsum(is_told) - is_told
            for events_before, text in printed.items():
                later = moves_at[moves_at >= events_before]
                (events[told_before[later[0]]] if later.size else course)["printed"] = text
        return course

    def _printed(self) -> dict[int, str]:
        with suppress(ValueError, AttributeError, RecursionError):
            by_events = json.loads(self.row["printed"] or "{}").items()
            return {
                int(at) % 2**32: str(it).encode(errors="replace").decode() for at, it in by_events
            }
        return {}


class Sitting(NamedTuple):
    """Some games of one seating, read back."""

    rows: pl.DataFrame  # With each game's `place` in its batch.
    recorded: Recorded
    stepper: Stepper[Any, Any]  # With that seating's habits, until the next is read.


class Looker:
    """For one folder. Several threads may read batches at once."""

    def __init__(self, folder: RunFolder) -> None:
        folder.check_engine()
        self.folder, self._plan = folder, folder.plan
        self._sides = [f"side{side}" for side in range(folder.plan.sides)]
        self._make_rows, self._own = RowMaker(folder.plan), threading.local()
        self._file = lru_cache(_FILES_KEPT)(lambda deals: _joined(folder.store.stored(deals)))
        self._player = lru_cache(None)(self._load_bundled)

    @property
    def stepper(self) -> Stepper[Any, Any]:
        """This thread's table."""
        plan = self._plan
        if not hasattr(self._own, "stepper"):
            self._own.stepper = new_stepper(plan.rules, plan.players, plan.sides, plan.seed)
        stepper: Stepper[Any, Any] = self._own.stepper
        return stepper

    def games(self, ids: Iterable[range], play_again: PlayAgain | None) -> Iterator[StoredGame]:
        """Games one by one."""
        for batch in self.batches(ids, _GAMES_AT_ONCE, play_again):
            read: dict[int, StoredGame] = {}
            for rows, recorded, _ in self.read(batch):
                for row, alone in zip(rows.iter_rows(named=True), recorded.each(), strict=True):
                    read[row["place"]] = StoredGame(self._plan, row, alone)
            for place in range(len(batch)):
                yield read.get(place) or StoredGame(self._plan, batch.row(place, named=True), None)

    def batches(
        self, ids: Iterable[range], at_once: int, play_again: PlayAgain | None
    ) -> Iterator[pl.DataFrame]:
        """The rows of games with their records, in the order that they are asked for."""
        refuse_damaged(self.folder)
        waiting = chain.from_iterable(ids)
        while (games := np.fromiter(islice(waiting, at_once), np.int64)).size:
            batch = self._rows_of(games)
            lacking = batch.filter(_WAS_PLAYED, pl.col("moves").is_null(), self._needs_moves)
            if not (lacking := self._but_installed(lacking)).is_empty():
                self._check_never_stored(lacking, play_again)
                assert play_again is not None
                batch = batch.update(play_again(lacking["game"].to_list()), on="game")
            yield batch.with_row_index("place")

    def _rows_of(self, games: Numbers) -> pl.DataFrame:
        store, numbering = self.folder.store, self._plan.numbering
        found, unique = [], np.unique(games)
        while unique.size:
            deals = store.deals_around(numbering.deal(int(unique[0])))
            here, unique = np.split(unique, [np.searchsorted(unique, numbering.games(deals).stop)])
            if deals in store.files:
                file = self._file(deals)
                places = file["game"].search_sorted(here).clip(upper_bound=max(len(file) - 1, 0))
                found.append(file[places] if len(file) else file)
        if stopped := store.stopped():
            found.append(_joined(stopped))
        # A game that has no row yet has only what its id says.
        none = np.full(len(games), NOBODY)
        blank = Played(games, np.zeros((self._plan.outcome_rows, len(games)), np.int32), none, none)
        placed = self._make_rows(blank).select("game", "deal", *self._sides)
        stored = pl.concat([self.no_rows, *found]).unique("game", keep="first")
        known = ["deal"] if self._plan.league else ["deal", *self._sides]
        batch = placed.select("game", *known).join(
            stored, "game", "left", suffix="_stored", maintain_order="left"
        )
        for game in batch.filter(pl.col("side0").is_null())["game"]:
            raise InputError(f"The league has no game {game}. To list some, use replay --entrant.")
        for column in known:
            for game in batch.filter(pl.col(column) != pl.col(f"{column}_stored"))["game"]:
                raise self._forged(game, f"its {column} is not the one that its id stands for")
        return batch

    @cached_property
    def no_rows(self) -> pl.DataFrame:
        """The columns of a row and of its record."""
        return _joined(Games(self._make_rows.schema.to_frame(), RECORDS.to_frame()))

    @cached_property
    def _needs_moves(self) -> pl.Expr:
        plan = self._plan
        outsiders = [
            entrant.name
            for entrant in plan.entrants
            if any(it.hash in plan.outside or not it.compiled for it in entrant.members)
        ]
        is_forfeit = pl.col("cause").is_not_null()
        return pl.any_horizontal(is_forfeit, *(pl.col(it).is_in(outsiders) for it in self._sides))

    def _but_installed(self, lacking: pl.DataFrame) -> pl.DataFrame:
        """Most edits of a bundled strategy keep its games, which the traces then show."""
        may_do = ~has_plugin(self._plan) & pl.col("cause").is_null() & pl.col("trace").is_not_null()
        with suppress(InputError):
            list(self.read(lacking.filter(may_do)))
            return lacking.filter(~may_do)
        return lacking

    def check_stored_moves(self) -> None:
        """Refuses the run if any game's stored moves do not give its row."""
        for deals in self.folder.store.files if (self.folder.path / MOVES).exists() else ():
            games = self._file(deals).drop_nulls("moves")["game"].to_numpy()
            for start in range(0, len(games), _GAMES_CHECKED_AT_ONCE):
                list(self.read(self._rows_of(games[start : start + _GAMES_CHECKED_AT_ONCE])))

    def _check_never_stored(self, lacking: pl.DataFrame, play_again: PlayAgain | None) -> None:
        folder, plan = self.folder, self._plan
        for game in lacking.filter(pl.col("trace").is_null())["game"]:
            resume = folder.resume_command()
            raise InputError(f"Game {game} has not been played yet. To play it: {resume}")
        # An edited strategy was bundled when it played, so its moves were not kept either.
        for game in lacking.filter(has_plugin(self._plan) & plan.has_all_moves)["game"]:
            raise InputError(
                f"The moves of game {game} are missing from {folder.path / MOVES}. "
                "Restore that folder from a copy."
            )
        if play_again is None:
            raise MovesNotStoredError

    def read(self, batch: pl.DataFrame) -> Iterator[Sitting]:
        """The games of a batch that were played, a seating at a time."""
        played = batch.filter(_WAS_PLAYED)
        for entrants, rows in played.partition_by(self._sides, as_dict=True).items():
            stepper, deals = self.stepper, rows["deal"].to_numpy().copy()
            seat_habits(stepper, self._plan, entrants)
            moves = rows["moves"].to_list()
            if (lacking := np.flatnonzero(rows["moves"].is_null())).size:
                made = self._made_again(entrants, deals[lacking])
                for place, game in zip(lacking.tolist(), made, strict=True):
                    moves[place] = game
            stepper.follow_lines(False)
            try:
                recorded = notation.read(stepper, deals, moves, self._plan.outcome_rows)
            except NotAGameError as error:
                raise self._forged(rows["game"][error.args[0]], "its moves are not legal") from None
            yield Sitting(self._checked(rows, recorded), recorded, stepper)

    def _made_again(self, entrants: Sequence[str], deals: Numbers) -> list[bytes]:
        stepper, members = self.stepper, self._plan.seated(entrants)
        players = [self._player(it.name, it.file, tuple(it.parameters.items())) for it in members]
        for seat, player in enumerate(players):
            player.sit(stepper, seat)
        stepper.follow_lines(any(player.asks_about_lines for player in players))
        is_seeded = any(player.needs_seeding for player in players)
        stepper.routines.seed_generators = seed_generators.address if is_seeded else 0
        heartbeat = np.zeros(HEARTBEAT_FIELDS, np.int64)
        heartbeat[SEAT], outcomes = (
            NOBODY,
            np.zeros((self._plan.outcome_rows, len(deals)), np.int32),
        )
        moves = notation.play_and_write(stepper, deals, outcomes, heartbeat)
        if len(moves) < len(deals):
            name, deal = members[heartbeat[SEAT]].name, deals[len(moves)]
            raise InputError(f"{name} gives no move in deal {deal}. Check its parameters.")
        return moves

    def _load_bundled(self, name: str, file: str, values: tuple[tuple[str, Any], ...]) -> Player:
        game = self._plan.rules.game
        try:
            if not (
                installed(file, game)
                and (definition := bundled_plugin(file, game).definition).compiled
            ):
                raise LoadError("no compiled strategy of that name is installed.")
            checked = definition.bind(name, {key: value_text(value) for key, value in values})
            return bundled_player(file, checked, self.stepper)
        except LoadError as error:
            raise WillNotLoadError(name, str(error)) from None

    def _checked(self, rows: pl.DataFrame, recorded: Recorded) -> pl.DataFrame:
        """The rows as the moves make them, unless the stored ones say otherwise."""
        outcomes, sides = recorded.outcomes, self._plan.sides
        is_forfeit = outcomes[END_ROW] == PLAYING
        forfeiters = np.where(is_forfeit, outcomes[WINNERS_ROW], NOBODY)
        sharing = np.array([forfeit_winners([side], sides) for side in range(sides)])
        outcomes[END_ROW, is_forfeit] = FORFEIT
        outcomes[WINNERS_ROW, is_forfeit] = sharing[forfeiters[is_forfeit]]
        played = Played(rows["game"].to_numpy(), outcomes, forfeiters, np.full(len(rows), NOBODY))
        made = (
            self._make_rows(played)
            .drop("cause", r"^luck\d$")
            .with_columns(rows.select(self._sides))
        )
        has_row = rows["trace"].is_not_null()
        for column in made:
            for place in (column.ne_missing(rows[column.name]) & has_row).arg_true():
                stored, true = (_in_words(it, column.name, place) for it in (rows, made))
                problem = f"its row says {stored}, but its moves give {true}"
                raise self._forged(rows["game"][place], problem)
        return rows.with_columns(made.get_columns())

    def _forged(self, game: int, problem: str) -> InputError:
        return ForgedError(
            f"Game {game} of {self.folder.path} is refused: {problem}. The run's files have been "
            "changed; restore them from a copy."
        )


class ForgedError(InputError):
    """A game's moves do not give its row."""


class MovesNotStoredError(Exception):
    """A game could only be looked at by running the folder's code, which was not allowed."""


def _joined(games: Games) -> pl.DataFrame:
    records = games.records.unique("game")
    return games.rows.join(records, on="game", how="left", maintain_order="left")


def _in_words(rows: pl.DataFrame, column: str, place: int) -> str:
    value = rows[column][place]
    if column != "winner":
        return f"{column} = {value}"
    return (
        "no winner" if value is None else f"a win for {rows[f'side{value}'][place]} (side {value})"
    )
