"""What the seat to move may know and do, as JSON.

It is written for every move of a program, so the text is joined from pieces that are made once.
The table is read through memory views, which for a few numbers are far quicker than NumPy.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from typing import Any, Generic, TypeVar

from seqsim.games.board_stepper import BoardStepper
from seqsim.games.stepper import Stepper

GameStepper = TypeVar("GameStepper", bound=Stepper[Any, Any])

compact = json.JSONEncoder(separators=(",", ":")).encode


class Pieces(dict[Hashable, str]):
    """The JSON text for each key, made when it is first wanted."""

    def __init__(self, value_of: Callable[[Any], object]) -> None:
        self._value_of = value_of

    def __missing__(self, key: Hashable) -> str:
        return self.setdefault(key, compact(self._value_of(key)))

    def listed(self, keys: Iterable[Any]) -> str:
        """A JSON array with the piece for each key."""
        return f"[{','.join(map(self.__getitem__, keys))}]"


class JsonView(ABC, Generic[GameStepper]):
    """Follows one stepper's game."""

    def __init__(self, stepper: GameStepper) -> None:
        self.stepper = stepper
        self._codes = memory(stepper.table.moves)
        self._list_moves = stepper.entries.list_moves.native
        self._moves = Pieces(lambda code: self.move(stepper.move_of(code)))

    @abstractmethod
    def move(self, move: Any) -> dict[str, Any]:
        """A move as a program is told of it."""

    @abstractmethod
    def own_keys(self) -> str:
        """The keys of a view that only this game has, without braces."""

    def view(self) -> str:
        """All that the seat to move may know."""
        table = self.stepper.table
        return (
            f'{{"seat":{table.seat},"side":{table.side},"players":{table.players},'
            f'"sides":{table.sides},"turn":{table.turns},{self.own_keys()}}}'
        )

    def moves(self) -> tuple[list[int], str]:
        """The legal moves, packed and as JSON."""
        codes = self._codes[: self._list_moves(self.stepper.table)].tolist()
        return codes, self._moves.listed(codes)


def memory(array: Any) -> memoryview:
    """One of a table's arrays, row after row. It follows the game."""
    return memoryview(array.reshape(-1))


def chips_writer(stepper: BoardStepper[Any, Any]) -> Callable[[], str]:
    """A function that gives the owner of each cell, row by row."""
    layout = stepper.layout
    row = f"[{','.join(['%d'] * layout.width)}]"
    rows = f"[{','.join([row] * (layout.cells // layout.width))}]"
    owners = memory(stepper.table.owner)[: layout.cells]
    return lambda: rows % tuple(owners)
