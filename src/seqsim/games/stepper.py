"""Steps any game from Python, with the same compiled functions that play it in bulk."""

import ctypes
import io
import json
import pickle
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import cache, cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np

from seqsim.engine.choosing import is_code_listed, listed_at, place_in_list
from seqsim.engine.helpers import TableView
from seqsim.engine.loop import Routines, reset
from seqsim.engine.move_objects import MoveObjects
from seqsim.engine.notation import EVENT_COUNT
from seqsim.engine.outcome import END_NAMES, FIRST_MEASURE, KIND, PLAYING, WON
from seqsim.engine.seeds import seed_keys
from seqsim.engine.table import (
    ASKED_WORLDS,
    EVENTS_KEPT,
    POSITION_START,
    WORLDS,
    Table,
    event_draw,
    event_seat,
    pack_move,
    unpack_move,
)
from seqsim.errors import InputError
from seqsim.games.rulebook import rules_from_json
from seqsim.games.spec import Column, GameRules, Transcript, find_game
from seqsim.kernels.cache import digest
from seqsim.kernels.jit import Kernel
from seqsim.kernels.numba_types import Matrix, Vector
from seqsim.kernels.records import Record, all_aligned
from seqsim.rules.model import Rules

if TYPE_CHECKING:
    from rich.console import RenderableType


State = TypeVar("State", bound=Table)
_BOUND = "routines", "deal", "start", "play"  # What a stepper keeps that holds its table's address.
_move_objects: Callable[..., MoveObjects] = cache(MoveObjects)


class Tables(Generic[State]):
    """The real game, the imagined ones, a spare table, and the one that deals start from."""

    def __init__(
        self, state_type: type[State], layout: Record, turn_limit: int, players: int, sides: int
    ) -> None:
        self._state_type, self._layout = state_type, layout
        # The real game comes first, then the imagined ones, which are found by their distance.
        self._all = all_aligned(state_type, WORLDS + ASKED_WORLDS + 3)
        for table in self._all:  # Compiled code may read a Constant before a position is copied.
            table.size, table.is_imagined = ctypes.sizeof(table), True
            table.layout, table.turn_limit = layout.address, turn_limit
            table.players, table.sides = players, sides
        self.real: State = self._all[0]
        self.real.is_imagined = False
        self.spare: State = self._all[-2]
        self.fresh: State = self._all[-1]
        self.fresh.real = self.real.address

    def copy_in(self, real: State, fresh: State) -> None:
        """Takes on another game's tables, but for where their own parts are."""
        for own, other in ((self.real, real), (self.fresh, fresh)):
            ctypes.memmove(own.address, other.address, own.size)
            own.real, own.layout = self.real.address, self._layout.address

    def saved(self) -> tuple[str, bytes]:
        """A name for the fields, and the game without its addresses."""
        copies = (self._state_type * 2)(self.real, self.fresh)
        for table in copies:
            table.real = table.layout = table.choosers[:] = 0
        return digest(self._state_type.fields), zlib.compress(copies, 1)

    def restore(self, fields: str, content: bytes) -> None:
        """Takes on a game that was `saved`."""
        if fields != digest(self._state_type.fields):
            raise InputError(
                "This position was pickled by another release of seqsim. Make it again, with "
                "run.position() or by playing its moves."
            )
        self.copy_in(*(self._state_type * 2).from_buffer_copy(zlib.decompress(content)))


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
    choose_by_score: Kernel[..., int]  # Puts every move to the scorer at an address.
    measure: Kernel[..., None]  # Writes the game's own measures into a column of a sheet.
    hide_cards: Kernel[..., None]  # Wipes what the seat to move may not know of the game's own.
    # These three will do for a game that keeps its moves listed.
    is_open: Kernel[..., bool] = is_code_listed  # Judges any packed move at all.
    number_of_move: Kernel[..., int] = place_in_list  # The number that a packed move is stored as.
    numbered_move: Kernel[..., int] = listed_at  # The packed move for any number, or else 0.
    # `play` without the `start` that may follow it, for a game in which that can change the board.
    step: Kernel[..., int] | None = None
    # The packed move that is made for a strategy that knows nothing of a draft, or else 0.
    sensible_take: Kernel[..., int] | None = None
    # Given a fresh table, works out a view's lines and makes its new events of `plain_kinds`.
    follow: Kernel[..., None] | None = None


class Stepper(ABC, Generic[GameRules, State]):
    """Owns one table, and puts its numbers into words."""

    state_type: type[State]
    view_type: ClassVar[type[TableView]]
    move_type: ClassVar[type[Any]]
    entries: ClassVar[Entries]
    event_names: ClassVar[Mapping[int, str]]  # By kind.
    # Tables that get code of their own, as values of `Shape` fields. The first that fits is used,
    # so that no run, and no sweep, compiles more than a few times.
    common_shapes: ClassVar[Sequence[Mapping[str, int]]] = ()
    public_part: ClassVar[tuple[int, int]] = 0, 0  # The offsets of fields that everyone may see.
    saved_attributes: ClassVar[tuple[str, ...]] = ("notes", "deal_number", "_seed", "_events_told")

    def __init__(self, rules: GameRules, players: int, sides: int, seed: int) -> None:
        self.rules = rules
        self.layout = self.lay_out(players, sides)
        self._make_tables(players, sides)
        self.clear(self.fresh)
        self._spans: dict[bool, list[tuple[int, int]]] = {}
        self.follow_lines(True)
        self.shape = next(filter(self._has_shape, self.common_shapes), {})
        self._seed, self.deal_number = seed, 0
        self.notes: dict[int, Any] = {}
        self.move_objects = _move_objects(self.move_type, self.entries.list_moves)
        self._events_told = 0

    def _make_tables(self, players: int, sides: int) -> None:
        self._tables = Tables(self.state_type, self.layout, self.rules.turn_limit, players, sides)
        self.real: State = self._tables.real
        self.fresh: State = self._tables.fresh
        self._show(self.real)

    def _show(self, table: State) -> None:
        self.table = table
        self.view = self.view_type(table.address, owner=self)

    def at_table(self, table: State) -> Self:
        """A stepper that shares all else with this one, as a bot's process has for each view."""
        twin = object.__new__(type(self))
        vars(twin).update({name: it for name, it in vars(self).items() if name not in _BOUND})
        twin._show(table)
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """The same game on tables of its own. Only what never changes is shared."""
        twin: Self = self.at_table(self.table)
        twin._make_tables(self.table.players, self.table.sides)
        twin._tables.copy_in(self.table, self.fresh)
        memo[id(self)] = twin
        twin.notes = deepcopy(self.notes, memo)
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        """No address is saved, so whoever is seated has to sit down again."""
        arguments = pickle.dumps(self.rules), self.table.players, self.table.sides
        kept = {name: getattr(self, name) for name in self.saved_attributes}
        return _blank, arguments, (*self._tables.saved(), kept)

    def __setstate__(self, state: tuple[str, bytes, dict[str, Any]]) -> None:
        fields, content, kept = state
        self._tables.restore(fields, content)
        vars(self).update(kept)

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
    def measure_names(self) -> list[str]:
        """The rows that `measure` writes on a sheet."""

    @abstractmethod
    def event_columns(self, sheet: Matrix) -> dict[str, Column]:
        """The game's own columns for what each event of a sheet was."""

    def is_narrated(self, sheet: Matrix) -> Any:
        """For each event of a sheet, whether it is an event of the transcript too."""
        return np.isin(sheet[KIND], list(self.event_names))

    @abstractmethod
    def picture(self) -> "RenderableType":
        """The table as the seat to move sees it."""

    def picture_as_text(self) -> str:
        """The same without colour."""
        from rich.console import Console

        text = io.StringIO()
        Console(file=text, width=200, color_system=None).print(self.picture())
        return text.getvalue().rstrip()

    @abstractmethod
    def move_details(self, move: Any) -> list[str] | None:
        """The words that follow a move's kind, or None if its numbers mean nothing here."""

    def parts_in_use(self, follows_lines: bool) -> dict[str, Any]:
        """An index into each of the state's arrays that has more room than these rules need."""
        return {}

    def follow_lines(self, is_wanted: bool) -> None:
        """Says, between games, whether any seated strategy asks about a board's lines."""
        if is_wanted not in self._spans:
            used = self.parts_in_use(is_wanted)
            self._spans[is_wanted] = self.state_type.spans_in_use(POSITION_START, used)
        spans = self._spans[is_wanted]
        self.fresh.span_count, self.fresh.spans[: len(spans)] = len(spans), spans

    def _has_shape(self, shape: Mapping[str, int]) -> bool:
        def value(field: str) -> object:
            return getattr(self.fresh if field in self.fresh.fields else self.layout, field)

        return all(value(field) == wanted for field, wanted in shape.items())

    @cached_property
    def routines(self) -> Routines:
        """The game, as the compiled loop takes it."""
        seed, secret = seed_keys(self._seed)
        routines = Routines(seed, secret, self.fresh.address, spare=self._tables.spare.address)
        routines.public_start, routines.public_stop = self.public_part
        routines.plain_kinds = sum(1 << kind for kind in self.plain_kinds())
        return self._with_entries(routines, "deal", "start", "play")

    def routines_with(self, *entries: str) -> Routines:
        """The same with more of the game's entries, which most runs need not compile."""
        return self._with_entries(self.routines, *entries)

    def plain_kinds(self) -> tuple[int, ...]:
        """The kinds of event that a bot's process can follow by itself."""
        return ()

    def routines_to_follow(self) -> Routines:
        """All that a bot's process needs of them."""
        routines = Routines(fresh=self.fresh.address)
        return self._with_entries(routines, *["follow"] * bool(self.plain_kinds()))

    def _with_entries(self, routines: Routines, *entries: str) -> Routines:
        for name in entries:
            setattr(routines, name, getattr(self.entries, name).for_shape(self.shape).address)
        return routines

    def reseed(self, seed: int) -> None:
        """Takes the deals to come from another seed."""
        self._seed = seed
        self.routines.seed, self.routines.secret = seed_keys(seed)

    def more_tables(self) -> Tables[State]:
        """Memory for one more game under the same rules."""
        table = self.table
        return Tables(self.state_type, self.layout, table.turn_limit, table.players, table.sides)

    def _step(self, entry: Kernel[..., Any]) -> Callable[..., Any]:
        return partial(entry.for_shape(self.shape).call, self.table)

    @cached_property
    def deal(self) -> Callable[[], None]:
        """Deals the cards."""
        return self._step(self.entries.deal)

    @cached_property
    def start(self) -> Callable[[], None]:
        """Goes on to the first decision."""
        return self._step(self.entries.start)

    @cached_property
    def play(self) -> Callable[[int], None]:
        """Makes a packed, legal move, and goes on to the next decision."""
        return self._step(self.entries.play)

    def sheet_of(self, deals: Vector, moves: Vector, counts: Matrix) -> Matrix:
        """The events of recorded games, of which the last is left on the table."""
        from seqsim.engine.notation import Measuring, fill_sheet

        entries = self.entries.measure, self.entries.step
        measuring = Measuring(*(it.for_shape(self.shape).address if it else 0 for it in entries))
        rows = FIRST_MEASURE + len(self.measure_names())
        sheet = np.empty((rows, counts[EVENT_COUNT].sum()), np.int32)
        self.follow_lines(True)
        fill_sheet(self.table, self.routines, measuring, deals, moves, counts, sheet)
        return sheet

    def set_habit(self, name: str, value: float) -> None:
        """Gives every seat one of the engine's parameters."""
        habits = list(find_game(self.rules.game).habits)
        if name not in habits:
            raise InputError(f"{find_game(self.rules.game).title} has no {name}.")
        self.table.habits[:, habits.index(name)] = value

    def set_habits(self, seat: int, values: Mapping[str, Any]) -> None:
        """Gives a seat the engine's parameters. Those not among `values` take their defaults."""
        for slot, (name, habit) in enumerate(find_game(self.rules.game).habits.items()):
            self.table.habits[seat, slot] = values.get(name, habit.default)

    def opening(self) -> Transcript:
        """What a transcript says of the game just dealt."""
        return {}

    def closing(self) -> Transcript:
        """What a transcript says of the game at its end, beyond who won."""
        return {}

    def correct_chances(self, state: State | None = None) -> None:
        """Readies the model's chances for a position, or else for the deals to come."""

    def luck_of(self, deal: int, moves: Sequence[int]) -> Any:
        """What the cards of a game added to each side's chance. It averages zero."""
        return np.full(self.table.sides, np.nan)

    def goals(self) -> tuple[tuple[int, int], ...]:
        """Each side's Sequences and its goal, in a game that counts them."""
        return ()

    def describe(self, move: Any) -> str:
        """A move in words, for a message. It may be nonsense."""
        is_known = isinstance(move, self.move_type) and move.kind in self.event_names
        details = self.move_details(move) if is_known else None
        return repr(move) if details is None else " ".join([self.event_names[move.kind], *details])

    def shuffle(self, deal: int) -> None:
        """Clears the table for a deal."""
        reset(self.table, self.routines, deal)
        self.notes.clear()
        self.deal_number, self._events_told = deal, 0

    def begin(self, deal: int) -> None:
        """Deals a new game, and goes on to its first decision."""
        self.shuffle(deal)
        self.deal()
        self.start()

    def legal_moves(self) -> list[Any]:
        """The moves of the seat whose turn it is, in the order of `Table.moves`."""
        return self.move_objects.legal(self.view)

    def code_of(self, move: Any) -> int | None:
        """A move as `play` takes it, or None if it is not a legal move."""
        if not isinstance(move, self.move_type):
            return None
        try:
            whole = self.move_type(*map(int, move))
            is_legal = whole == move and self.entries.is_legal(self.table, whole)
            return pack_move.function(*whole) if is_legal else None
        except (TypeError, ValueError, OverflowError):
            return None

    def move_of(self, code: int) -> Any:
        """The Move for a packed one."""
        return self.move_objects[code]

    def news(self) -> list[dict[str, Any]]:
        """What has happened since this was last asked. Ask after every step."""
        numbers = range(self._events_told, self.table.event_count)
        self._events_told = self.table.event_count
        events = [int(self.table.events[number % EVENTS_KEPT]) for number in numbers]
        return self.narrate(list(map(_unpack_event, events)))

    def result(self) -> Transcript:
        """How the game ended."""
        table = self.table
        winner = table.winners.bit_length() - 1 if table.end == WON else None
        end = None if table.end == PLAYING else END_NAMES[table.end]
        return {"winner": winner, "end": end, "turns": table.turns, **self.closing()}


def new_stepper(rules: Rules, players: int, sides: int, seed: int) -> Stepper[Any, Any]:
    """A stepper for whichever game the rules are for."""
    return find_game(rules.game).stepper_type()(rules, players, sides, seed)


@lru_cache(maxsize=4)
def shared_stepper(rules: str, players: int, sides: int) -> Stepper[Any, Any]:
    """The one stepper that a worker, or a bot's process, has for some rules, given as JSON."""
    return new_stepper(rules_from_json(json.loads(rules)), players, sides, seed=0)


@lru_cache(maxsize=4)
def _laid_out(pickled_rules: bytes, players: int, sides: int) -> Stepper[Any, Any]:
    return new_stepper(pickle.loads(pickled_rules), players, sides, seed=0)


def _blank(pickled_rules: bytes, players: int, sides: int) -> Stepper[Any, Any]:
    """What a pickled game is put on. Laying out the rules takes far longer than a copy."""
    return deepcopy(_laid_out(pickled_rules, players, sides))


def _unpack_event(event: int) -> Event:
    seat, drawn = event_seat.function(event), event_draw.function(event)
    return Event(seat, *unpack_move.function(event), drawn)
