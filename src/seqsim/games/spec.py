"""What the rest of seqsim knows of a game. Nothing here needs the compiler."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib import resources
from inspect import getfile
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar, cast

from seqsim.engine.board.geometry import Geometry
from seqsim.errors import InputError
from seqsim.games.odds import Odds, Sampler
from seqsim.rules.model import Rules

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from rich.console import RenderableType

    from seqsim.games.display.scenes import Scene
    from seqsim.games.json_view import JsonView
    from seqsim.games.stepper import Stepper

TRANSCRIPT_FORMAT = 1

GameRules = TypeVar("GameRules", bound=Rules)
# One game as `replay --json` prints it.
Transcript = dict[str, Any]
# The parameters of some players, such as those in each seat.
Seats = Sequence[Mapping[str, Any]]


class Habit(NamedTuple):
    """A parameter that the engine acts on, and that any entrant therefore takes."""

    default: bool | float  # A float is a chance.
    meaning: str


class Handicap(NamedTuple):
    """A rule that whoever enters a strategy may set for it alone, to a whole number from 1."""

    most: int
    meaning: str


class LuckMeasure(NamedTuple):
    """A count of a side's luck, in the columns `<name>0`, `<name>1`, …."""

    name: str
    title: str
    is_dealt: bool  # Settled before the first move, so that the play cannot affect it.


class BoardPlan(NamedTuple):
    """A board, for drawing maps of it."""

    geometry: Geometry
    faces: list[list[str]]
    corners: frozenset[int]  # Cells that show no card.


class Column(NamedTuple):
    """A column of `moves`, as a worker sends it. A number below 0 stands for null."""

    numbers: "NDArray[Any]"
    labels: Sequence[str] | None = None  # What the numbers stand for, if they are not themselves.


class Drawn(NamedTuple):
    """A position as `Position.from_drawing` is given it."""

    drawing: object  # Text, a file, or rows.
    hand: str | Iterable[str]
    discards: str | Iterable[str] | None  # None if they are to be guessed.
    seat: int
    deal: int
    face_up: str | Iterable[str] = ()
    known: str | Iterable[str] = ()


class Game(Generic[GameRules]):
    """The one description of a game. Its folder's `game.py` holds an instance, as `GAME`."""

    name: ClassVar[str]
    title: ClassVar[str]
    # Raised whenever the same seed and strategies would play another game than before.
    engine: ClassVar[int]
    rules_type: ClassVar[type[Rules]]
    # Where its bundled strategies are, under `strategies/`.
    bundled_folder: ClassVar[str]
    # The body of the plug-in that `strategies new` writes, with `{name}` for the function's name.
    starter: ClassVar[str]
    default_field: ClassVar[tuple[str, ...]]
    # In the order of `Table.habits`.
    habits: ClassVar[Mapping[str, Habit]] = {}
    handicaps: ClassVar[Mapping[str, Handicap]] = {}
    has_spectator: ClassVar[bool] = False  # Whether its stepper can measure `luck_of` a game.
    luck: ClassVar[tuple[LuckMeasure, ...]] = ()
    # Each is a "module:name", imported on first use: describing a game needs no Numba or rich.
    stepper_at: ClassVar[str]
    odds_at: ClassVar[str]
    sampler_at: ClassVar[str]
    drawing_at: ClassVar[str]
    scenes_at: ClassVar[str]
    json_view_at: ClassVar[str]

    def bundled(self) -> dict[str, Path]:
        """The file of each of its bundled strategies, by name."""
        folder = Path(str(resources.files("seqsim.bundled")), self.bundled_folder)
        return {path.stem.replace("_", "-"): path for path in sorted(folder.glob("[!_]*.py"))}

    @property
    def editions_folder(self) -> Path:
        """Where its rules files are."""
        return Path(getfile(type(self))).with_name("editions")

    def stepper_type(self) -> type["Stepper[GameRules, Any]"]:
        """The class that plays it, on the compiled engine."""
        return cast("type[Stepper[GameRules, Any]]", resolve_name(self.stepper_at))

    def sampler_type(self) -> type[Sampler]:
        """The class that samples those odds from the engine."""
        return cast("type[Sampler]", resolve_name(self.sampler_at))

    def json_view_type(self) -> type["JsonView[Any]"]:
        """The class that writes what a seat may know, for a bot in another language."""
        return cast("type[JsonView[Any]]", resolve_name(self.json_view_at))

    def extra_columns(self, rules: GameRules, sides: int, players: Seats = ()) -> dict[str, int]:
        """The game's own columns, and where `Table.extras` has them. Below 0 is stored as null."""
        return {}

    def board(self, rules: GameRules) -> BoardPlan | None:
        """The board, if the game has one. Its columns `line0`, … then number the winning lines."""
        return None

    def check_seats(self, rules: GameRules, sides: int, seats: Seats) -> None:
        """Raises InputError if players with these handicaps cannot sit down together."""

    def idle_settings(self, rules: GameRules, teams: bool, habits: set[str]) -> list[str]:
        """A sentence for each rule or habit in use that cannot change any game of a run."""
        return []

    def set_up(self, stepper: Any, drawn: Drawn) -> None:
        """Replaces a stepper's game by a drawn position."""
        raise InputError(f"{self.title} cannot be set up from a drawing.")

    def draw(
        self, rules: GameRules, transcript: Transcript, every_move: bool
    ) -> Iterator["RenderableType"]:
        """A game for the terminal: its moves, and the table at the end or after every move."""
        yield from resolve_name(self.drawing_at)(rules, transcript, every_move)

    def scenes(self, rules: GameRules, transcript: Transcript) -> Iterator["Scene"]:
        """A game for the browser: the table at the start, and after every turn."""
        yield from resolve_name(self.scenes_at)(rules, transcript)


def game_names() -> list[str]:
    """Every game that has a folder here."""
    folders = Path(__file__).parent.glob("*/game.py")
    return sorted(path.parent.name.replace("_", "-") for path in folders)


@cache
def find_game(name: str) -> Game[Any]:
    """The game of that name."""
    game: Game[Any] = resolve_name(f"seqsim.games.{name.replace('-', '_')}.game:GAME")
    return game


def exact_odds(rules: Rules, players: int, sides: int) -> Odds:
    """The odds of whichever game the rules are for. This needs no compiler."""
    return cast(Odds, resolve_name(find_game(rules.game).odds_at)(rules, players, sides))
