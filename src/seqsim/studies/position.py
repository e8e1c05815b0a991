"""A game that is stepped from Python, for tests and training loops."""

import html
import os
import reprlib
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np

from seqsim.arguments import switch, whole_number, wrong_type
from seqsim.bots.by_hand import function_player, load_player, typed_habits
from seqsim.bots.definition import value_text
from seqsim.bots.entrants import entrant_texts
from seqsim.bots.player import Player, StrategyFailedError
from seqsim.engine.outcome import PLAYING
from seqsim.errors import InputError, RunError
from seqsim.files import PathLike
from seqsim.games.rulebook import BoardSource, DrawingSource, RulesSource, Settings
from seqsim.games.spec import Drawn, find_game
from seqsim.games.stepper import Stepper, new_stepper
from seqsim.plans.options import TableOptions, deal_number
from seqsim.studies.arguments import card_list

if TYPE_CHECKING:
    import polars as pl

_KEEP_DEAD = "hand.keep_dead"


class Position:
    """One game of any kind, on the engine that plays the tournaments.

    The arguments are those of `play_tournament`, and `deal` picks one of the seed's deals. Dead
    cards are turned in at once unless `keep_dead` is set.
    """

    def __init__(
        self,
        rules: RulesSource = "classic",
        *,
        players: int | None = None,
        sides: int | None = None,
        board: BoardSource | None = None,
        settings: Settings | None = None,
        seed: int = 0,
        deal: int = 0,
        keep_dead: bool = False,
    ) -> None:
        setup = TableOptions(seed, players, sides, rules, board, settings).setup()
        self._stepper = new_stepper(setup.rules, setup.players, setup.sides, setup.seed)
        self._game = setup.rules.game
        self._players: dict[object, Player] = {}
        if switch(keep_dead, "keep_dead"):
            self._stepper.set_habit(_KEEP_DEAD, True)
        self.restart(deal)

    @classmethod
    def from_drawing(
        cls,
        drawing: DrawingSource,
        hand: str | Iterable[str],
        *,
        discards: str | Iterable[str] | None = None,
        seat: int = 0,
        face_up: str | Iterable[str] = (),
        known: str | Iterable[str] = (),
        **options: Any,
    ) -> Self:
        """A position of Sequence in which `seat` is to move, holding `hand`.

        The drawing has a line for each row: `.` for no chip, and `b`, `g` or `r` for a chip of
        side 0, 1 or 2. Finished Sequences are locked; capitals say which five, where there is a
        choice. Without `discards`, they are guessed from the chips, as `seqsim advise` does. The
        other hands are dealt at random. A draft needs its `face_up` cards, and takes those that the
        next seat is `known` to hold. `options` are those of `Position`.
        """
        position = cls(**options)
        cards = (
            card_list(hand, "hand"),
            None if discards is None else card_list(discards, "discards"),
        )
        drawn = Drawn(
            drawing,
            *cards,
            seat=whole_number(seat, "seat"),
            deal=int(options.get("deal", 0)),
            face_up=card_list(face_up, "face_up"),
            known=card_list(known, "known"),
        )
        find_game(position._game).set_up(position._stepper, drawn)
        return position

    def restart(self, deal: int) -> None:
        """Starts again with one of the seed's deals. It is far quicker than a new Position."""
        self._stepper.begin(deal_number(deal))

    def copy(self) -> Self:
        """An independent game that goes on alike, with the same cards to come."""
        return deepcopy(self)

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        memo[id(self._players)] = self._players  # Loading is slow, and they keep nothing of a game.
        vars(twin).update(deepcopy(vars(self), memo))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_players": {}}

    @property
    def view(self) -> Any:
        """What the seat to move may know. It follows the game as moves are played."""
        return self._stepper.view

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        return int(self._stepper.table.seat)

    @property
    def side(self) -> int:
        """The side of that seat."""
        return int(self._stepper.table.side)

    @property
    def turn(self) -> int:
        """How many turns have been played, by all seats together."""
        return int(self._stepper.table.turns)

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return bool(self._stepper.table.end != PLAYING)

    @property
    def winner(self) -> int | None:
        """The side that has won, if one has."""
        winner: int | None = self._stepper.result()["winner"]
        return winner

    def legal_moves(self) -> list[Any]:
        """The moves that are open now: only a pass if there is no other, and none at the end."""
        return self._stepper.legal_moves()

    def describe(self, move: Any) -> str:
        """A move in words, such as `place 7H at I5`."""
        whole = self._as_move(move)
        return repr(move) if whole is None else self._stepper.describe(whole)

    def choose(self, strategy: PathLike | Callable[..., Any], *, trust: bool | None = None) -> Any:
        """The move that a strategy makes here: a typed entrant, or a `@strategy` function.

        A function runs as plain Python, and what it raises is not caught. A path runs in a process
        of its own, in the sandbox unless it is trusted.
        """
        if self.is_over:
            raise InputError("The game is over, so there is no move to choose.")
        if not (isinstance(strategy, str | os.PathLike) or callable(strategy)):
            raise wrong_type("strategy", "a name, a path or a @strategy function", strategy)
        stepper = self._stepper
        if (strategy, trust) not in self._players:
            self._players[strategy, trust] = (
                function_player(strategy, self._game)
                if callable(strategy)
                else self._load(entrant_texts(strategy)[0], trust)
            )
        player = self._players[strategy, trust]
        player.give_parameters(stepper, self.seat)
        try:
            return stepper.move_of(stepper.table.forced or player.choose(stepper))
        except StrategyFailedError as failure:
            if callable(strategy) and failure.__cause__:
                raise failure.__cause__ from None
            raise RunError(f"The strategy gave no move: {failure.detail}") from None

    def advise(self, *, games: int | str | None = None, top: int = 5) -> "pl.DataFrame":
        """The `top` best moves in a game of Sequence, as the rows of `seqsim advise --json`."""
        from seqsim.studies.advise.frames import advise_at

        if self.is_over:
            raise InputError("The game is over, so there is no move to advise.")
        return advise_at(self._stepper, games, top)

    def win_chance(self) -> float:
        """The chance that the seat to move wins a game of Sequence, from what that seat knows."""
        from seqsim.studies.advise.frames import win_chance_at

        return win_chance_at(self._stepper)

    def play(self, move: Any) -> None:
        """Makes a move, and goes on to the next decision."""
        if (whole := self._as_move(move)) is None:
            raise InputError(f"{reprlib.repr(move)} is not legal: give a Move of legal_moves().")
        if (code := self._stepper.code_of(whole)) is None:
            raise InputError(f"'{self.describe(move)}' is not legal here. See legal_moves().")
        self._stepper.play(code)

    def _as_move(self, given: object) -> Any:
        """The game's Move for its whole numbers in a tuple or a list, or else None."""
        move_type = self._stepper.move_type
        if type(given) not in (move_type, tuple, list):  # Another game's Move is no move here.
            return None
        parts = cast(Sequence[object], given)
        is_whole = all(type(part) is int or isinstance(part, np.integer) for part in parts)
        return move_type(*parts) if is_whole and len(parts) == len(move_type._fields) else None

    def _load(self, typed: str, trust: bool | None) -> Player:
        """An entrant, unless it asks for engine parameters other than those in force."""
        player = load_player(typed, self._stepper, trust)
        names = find_game(self._game).habits
        in_force = dict(zip(names, self._stepper.table.habits[self.seat], strict=False))
        for name, value in typed_habits(typed, self._game, trust).items():
            if value != in_force.get(name):
                fix = "Leave it out, or try it in a tournament"
                if name == _KEEP_DEAD:
                    fix = f"Make the Position with keep_dead={value}"
                raise InputError(
                    f"{name}={value_text(value)} would do nothing in choose(): the engine acts on "
                    f"it as the game is played, not as a move is chosen. {fix}."
                )
        return player

    def __str__(self) -> str:
        return self._stepper.picture_as_text()

    def __repr__(self) -> str:
        state = "over" if self.is_over else f"seat {self.seat} to move"
        return f"<Position {self._stepper.rules.name}: turn {self.turn}, {state}>"

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"


def position_at(stepper: Stepper[Any, Any]) -> Position:
    """The game on a stepper's table, which it takes over. For seqsim's own use."""
    position = object.__new__(Position)
    vars(position).update(_stepper=stepper, _game=stepper.rules.game, _players={})
    return position
