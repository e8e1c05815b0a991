"""Reads a run's games back from their moves, and checks each against its row.

Nothing in the folder is run. A game between bundled strategies is made again by the installed ones.
"""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from seqsim.engine.heartbeat import HEARTBEAT_FIELDS, NOBODY, SEAT
from seqsim.engine.loop import seed_generators
from seqsim.engine.outcome import END_ROW, FORFEIT, PLAYING, WINNERS_ROW, forfeit_winners
from seqsim.errors import InputError
from seqsim.games import notation
from seqsim.games.notation import NotAGameError, Recorded
from seqsim.games.stepper import Stepper, new_stepper
from seqsim.plugins.definition import LoadError, WillNotLoadError, value_text
from seqsim.plugins.finding import installed
from seqsim.plugins.loading import bundled_plugin
from seqsim.plugins.player import Player
from seqsim.plugins.python_player import bundled_player
from seqsim.runs.folder import RunFolder
from seqsim.runs.played import NOT_PLAYED, Numbers, Played
from seqsim.runs.rows import RECORDS, Games, RowMaker, has_plugin
from seqsim.runs.store import MOVES
from seqsim.tournament.reading import refuse_damaged
from seqsim.tournament.stored_game import StoredGame, seat_habits

# Gives the records of games whose moves were never stored, by running the folder's code.
PlayAgain = Callable[[list[int]], pl.DataFrame]

_GAMES_AT_ONCE = 200
_GAMES_CHECKED_AT_ONCE = 50_000
_FILES_KEPT = 2
_WAS_PLAYED = ~pl.col("cause").is_in(NOT_PLAYED).fill_null(False)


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
        batch = placed.join(stored, "game", "left", suffix="_stored", maintain_order="left")
        for column in ("deal", *self._sides):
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
        made, has_row = self._make_rows(played).drop("cause"), rows["trace"].is_not_null()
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
