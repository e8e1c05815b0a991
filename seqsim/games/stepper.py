"""Steps any game from Python, with the same compiled functions that play it in bulk."""

import ctypes
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar

from seqsim.engine.limits import MAX_SIDES
from seqsim.engine.loop import Routines, reset
from seqsim.engine.outcome import END_NAMES, PLAYING, WON
from seqsim.engine.table import (
    EVENTS_KEPT,
    WORLDS,
    Table,
    event_draw,
    event_seat,
    pack_move,
    unpack_move,
)
from seqsim.errors import InputError
from seqsim.games.spec import GameRules, Transcript, find_game
from seqsim.kernels.handles import Handle
from seqsim.kernels.jit import Kernel, entry
from seqsim.kernels.records import Record
from seqsim.rules.model import Rules

if TYPE_CHECKING:
    from rich.console import RenderableType

State = TypeVar("State", bound=Table)


class Event(NamedTuple):
    """Something that happened, in the game's own numbers."""

    seat: int
    kind: int
    card: int
    cell: int
    drawn: int


class Entries(NamedTuple):
    """The compiled entries that make a game. Each takes its state first."""

    deal: Kernel[..., None]  # Deals the cards.
    start: Kernel[..., None]  # Goes on to the first decision.
    play: Kernel[..., None]  # Makes a packed, legal move and goes on to the next decision.
    list_moves: Kernel[..., int]  # Fills `moves`, and counts them.
    is_legal: Kernel[..., bool]  # Judges any Move at all.


class Stepper(ABC, Generic[GameRules, State]):
    """Owns one table, and puts its numbers into words."""

    state_type: type[State]
    view_type: ClassVar[type[Handle]]
    move_type: ClassVar[type[Any]]
    entries: ClassVar[Entries]
    event_names: ClassVar[Mapping[int, str]]  # By kind.

    def __init__(self, rules: GameRules, players: int, sides: int, seed: int) -> None:
        self.rules = rules
        # The real game comes first, then the imagined ones, which are found by their distance.
        self._tables = (self.state_type * (WORLDS + 2))()
        for table in self._tables:
            table.size, table.is_imagined = ctypes.sizeof(table), True
        self.table: State = self._tables[0]
        self.table.is_imagined = False
        fresh: State = self._tables[-1]
        fresh.real = ctypes.addressof(self.table)
        fresh.players, fresh.sides, fresh.turn_limit = players, sides, rules.turn_limit
        self.layout = self.lay_out(players, sides)
        fresh.layout = ctypes.addressof(self.layout)
        self.clear(fresh)
        self.routines = Routines(seed=seed, fresh=ctypes.addressof(fresh))
        for name in ("deal", "start", "play"):
            setattr(self.routines, name, getattr(self.entries, name).address)
        self.view = self.view_type(fresh.real, owner=self)
        self.notes: dict[int, dict[Any, Any]] = {}
        self._moves = _Moves(self.move_type)
        self._events_told = 0

    @abstractmethod
    def lay_out(self, players: int, sides: int) -> Record:
        """The rules as look-up tables."""

    @abstractmethod
    def clear(self, fresh: State) -> None:
        """Sets up a table on which nothing has been dealt."""

    @abstractmethod
    def narrate(self, events: list[Event]) -> list[dict[str, Any]]:
        """Events as a transcript has them."""

    @abstractmethod
    def picture(self) -> "RenderableType":
        """The table as the seat to move sees it."""

    @abstractmethod
    def move_details(self, move: Any) -> list[str] | None:
        """The words that follow a move's kind, or None if its numbers mean nothing here."""

    def set_habit(self, name: str, value: float) -> None:
        """Gives every side one of the engine's parameters."""
        habits = list(find_game(self.rules.game).habits)
        if name not in habits:
            raise InputError(f"{find_game(self.rules.game).title} has no {name}.")
        for side in range(MAX_SIDES):
            self.table.habits[side, habits.index(name)] = value

    def opening(self) -> Transcript:
        """What a transcript says of the game just dealt."""
        return {}

    def closing(self) -> Transcript:
        """What a transcript says of the game at its end, beyond who won."""
        return {}

    def describe(self, move: Any) -> str:
        """A move in words, for a message. It may be nonsense."""
        is_known = isinstance(move, self.move_type) and move.kind in self.event_names
        details = self.move_details(move) if is_known else None
        return repr(move) if details is None else " ".join([self.event_names[move.kind], *details])

    def shuffle(self, deal: int) -> None:
        """Clears the table for a deal."""
        reset(self.table, self.routines, deal)
        self.notes.clear()
        self._events_told = 0

    def legal_moves(self) -> list[Any]:
        """The moves of the seat whose turn it is, in the order of `Table.moves`."""
        count = self.entries.list_moves.native(self.table)
        codes: Any = self.table.moves
        return list(map(self._moves.__getitem__, codes[:count].tolist()))

    def code_of(self, move: Any) -> int | None:
        """A move as `play` takes it, or None if it is not a legal move."""
        if not isinstance(move, self.move_type):
            return None
        try:
            return _pack(*move) if self.entries.is_legal(self.table, move) else None
        except (TypeError, ValueError, OverflowError):
            return None

    def move_of(self, code: int) -> Any:
        """The Move for a packed one."""
        return self._moves[code]

    def news(self) -> list[dict[str, Any]]:
        """What has happened since this was last asked. Ask after every step."""
        numbers = range(self._events_told, self.table.event_count)
        self._events_told = self.table.event_count
        events = [self.table.events[number % EVENTS_KEPT] for number in numbers]
        return self.narrate([Event(*_unpack_event(event)) for event in events])

    def result(self) -> Transcript:
        """How the game ended."""
        table = self.table
        winner = table.winners.bit_length() - 1 if table.end == WON else None
        end = None if table.end == PLAYING else END_NAMES[table.end]
        return {"winner": winner, "end": end, "turns": table.turns, **self.closing()}


def new_stepper(rules: Rules, players: int, sides: int, seed: int) -> Stepper[Any, Any]:
    """A stepper for whichever game the rules are for."""
    return find_game(rules.game).stepper_type()(rules, players, sides, seed)


class _Moves(dict[int, Any]):
    """Ready-made Move objects: making them anew would cost more than most strategies do."""

    def __init__(self, move_type: type[Any]) -> None:
        self._move_type = move_type

    def __missing__(self, code: int) -> Any:
        return self.setdefault(code, self._move_type(*_unpack_event(code)[1:4]))


@entry
def _pack(kind: int, card: int, cell: int) -> int:
    return pack_move(kind, card, cell)


@entry
def _unpack_event(event: int) -> tuple[int, int, int, int, int]:
    kind, card, cell = unpack_move(event)
    return event_seat(event), kind, card, cell, event_draw(event)
