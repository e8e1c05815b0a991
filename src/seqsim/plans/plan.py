"""The plan of a run, as `run.json` holds it in any format, and what results call its entrants."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import PureWindowsPath
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PrivateAttr,
    SerializeAsAny,
    field_validator,
    model_validator,
)

from seqsim.bots.definition import Value, is_own
from seqsim.bots.entrants import installed, parse_entrant
from seqsim.bots.limits import DEFAULT_MEMORY, Limits, usual_start_limit
from seqsim.bots.source import FOLDER_MAIN, PROGRAM_MAIN, Source
from seqsim.engine.outcome import FIRST_EXTRA_ROW
from seqsim.engine.seeds import MAX_SECRET_SEED
from seqsim.errors import InputError, suggest
from seqsim.games.rulebook import rules_from_json
from seqsim.games.spec import Game, find_game
from seqsim.plans.options import DEFAULT_TIME_LIMIT, MAX_GAMES, MAX_WARNINGS, TableSetup
from seqsim.plans.seatings import Numbering, in_seat_order
from seqsim.rules.model import Rules
from seqsim.version import VERSION
from seqsim.wording import listed

FORMAT = 4
_MOST_FOLDERS_SHOWN = 4
_LONGEST_FILE_NAME = 60


class Entrant(BaseModel):
    """An entrant as planned: a strategy with its parameters, under the name that results use."""

    model_config = ConfigDict(frozen=True)

    name: str
    typed: str  # As it would be entered again.
    file: Annotated[str, Field(pattern=r"^[^/\\\x00]+$")]  # Within `entrants/<hash>/`.
    hash: Annotated[str, Field(pattern="^[0-9a-f]+$")]
    parameters: dict[str, Value] = {}
    description: str = ""
    compiled: bool = True
    batch: bool = False
    outside_files: str = ""  # A hash of what it is known to read from beyond its own files.

    @property
    def path(self) -> str | None:
        """Where its plug-in was, as typed, or None if it is a bundled strategy."""
        try:
            text = parse_entrant(self.typed)
        except InputError:  # Only a file's being there can make sense of some names.
            return self.typed
        return text.target if text.is_path else None

    @property
    def is_program(self) -> bool:
        """Whether it runs as a process of its own."""
        return self.file == PROGRAM_MAIN

    @property
    def members(self) -> tuple["Entrant", ...]:
        """It alone takes every seat of its side."""
        return (self,)

    def blamed(self, member: int, detail: str) -> str:
        """What went wrong in one of its seats."""
        return detail


class Team(BaseModel):
    """An entrant with a member for each seat of its side."""

    model_config = ConfigDict(frozen=True)

    name: str
    typed: str
    members: tuple[Entrant, ...] = Field(min_length=2)

    def blamed(self, member: int, detail: str) -> str:
        """What went wrong in one of its seats."""
        return f"member {member + 1}, {self.members[member].name}: {detail}"


class Withdrawal(BaseModel):
    """Why an entrant's remaining games are forfeits."""

    cause: Literal["load", "withdrawn"]
    reason: str


class Retired(BaseModel):
    """An entrant of a league that has been replaced or dropped."""

    name: str  # What its games call it,
    deal: int  # up to this deal.
    is_dropped: bool = False


class Traits(BaseModel):
    """What tells whether a bot is somebody's own work."""

    code: str  # A hash of it, apart from comments and layout.
    borrows: tuple[str, ...] = ()  # The names by which it calls seqsim's own players or model.
    traces: tuple[int, ...] = ()  # Of its trial games.
    bundled: str = ""  # Its name, if it is there only to be compared with.


class League(BaseModel):
    """What a league keeps from one sitting to the next."""

    retired: dict[str, Retired] = {}  # The earliest first.
    traits: dict[str, Traits] = {}  # By a hash of code and parameters.
    sitting_began: int = Field(
        default=0, ge=0, le=MAX_GAMES
    )  # The first deal of the latest sitting.
    last_places: dict[str, int] = {}  # Before that.
    has_ended: bool = False  # Whether that sitting spent its whole budget.
    seconds_a_game: float = Field(default=0, ge=0, allow_inf_nan=False)  # By the wall clock.


class Plan(BaseModel):
    """Everything that decides a run's rows."""

    model_config = ConfigDict(frozen=True)

    format: int = FORMAT
    version: str = VERSION
    engine: int
    seed: int = Field(ge=0, le=MAX_SECRET_SEED)
    players: int
    sides: int
    deals: int = Field(ge=1, le=MAX_GAMES)
    on_error: Literal["stop", "forfeit"] = "stop"
    time_limit: float = Field(DEFAULT_TIME_LIMIT, gt=0, allow_inf_nan=False)
    start_limit: float | None = Field(None, gt=0, allow_inf_nan=False)
    memory_limit: int = Field(DEFAULT_MEMORY, gt=0, le=2**50)
    warnings: int = Field(1, ge=1, le=MAX_WARNINGS)
    entrants: tuple[Entrant | Team, ...]  # In the order of their names.
    against: tuple[str, ...] = ()
    withdrawn: dict[str, Withdrawal] = {}
    reused: int = 0  # Games that were taken from an earlier run.
    not_repeating: tuple[str, ...] = ()  # Entrants that played some of those otherwise when tried.
    has_all_moves: bool = True  # False if some games come from a format that stored none.
    colours: tuple[Literal["blue", "green", "red", "yellow"], ...] = ()  # By side, if chosen.
    rules: SerializeAsAny[Rules]
    pairings: int = Field(ge=1)
    seatings: tuple[tuple[str, ...], ...]  # A league has none: each deal has a table of its own.
    own_work: bool = False  # Whether bots are kept from seqsim's own players and model.
    takes_luck: bool = False  # Whether rows have room for the luck of slow games.
    league: League | None = None

    _sources: dict[str, Source] = PrivateAttr({})

    @field_validator("rules", mode="before")
    @classmethod
    def _of_their_own_game(cls, rules: Any) -> Any:
        return rules if isinstance(rules, Rules) else rules_from_json(rules)

    @model_validator(mode="after")
    def _check_seatings(self) -> Self:
        self.rules.table(self.players, self.sides)
        seated = {name for seating in self.seatings for name in seating}
        sizes = {len(each) for each in self.seatings}
        if self.league and not seated:
            seated, sizes = set(self.names), {self.sides}
        if sorted(seated) != self.names or sizes != {self.sides}:
            raise ValueError("the seatings do not match the entrants")
        if {len(each.members) for each in self.entrants} - {1, self.players // self.sides}:
            raise ValueError("a team does not fit the table")
        if not seated >= self.withdrawn.keys():
            raise ValueError("a withdrawn entrant is not in the run")
        if self.colours and len(set(self.colours)) != self.sides:
            raise ValueError("the colours do not match the sides")
        for member in self.members:
            _check_engine_parameters(member, self.game)
        return self

    @property
    def sources(self) -> dict[str, Source]:
        """Its members' code by hash, if it is to be played. `run.json` holds none."""
        return self._sources

    def with_code(self, sources: dict[str, Source]) -> Self:
        """The same, ready to be played."""
        plan = self.model_copy()
        plan._sources = sources  # noqa: SLF001
        return plan

    def changed(self, **changes: object) -> Self:
        """The same, but for these keys."""
        keys = {key: getattr(self, key) for key in Plan.model_fields}
        return self.model_validate(keys | changes).with_code(self.sources)

    @cached_property
    def outside(self) -> frozenset[str]:
        """The hashes of the members that are not bundled strategies just as they are installed."""
        found = {it.hash: installed(it.file, self.rules.game) for it in self.members}
        return frozenset(digest for digest, it in found.items() if not it or it.digest != digest)

    def limits(self, trust: bool) -> Limits:
        """What its bots are held to. Trust is never stored: a folder cannot ask for it."""
        start = self.start_limit or usual_start_limit(self.time_limit)
        return Limits(self.time_limit, start, self.memory_limit, trust, self.own_work)

    def seated(self, entrants: Sequence[str]) -> list[Entrant]:
        """Who is in each seat when these entrants take the sides. Raises InputError if none can."""
        teams = [self.entrants[self.names.index(name)].members for name in entrants]
        members = in_seat_order(teams, self.players)
        try:
            self.game.check_seats(self.rules, self.sides, [it.parameters for it in members])
        except InputError as error:
            raise InputError(f"With {listed(dict.fromkeys(entrants))}: {error}") from None
        return members

    @property
    def field(self) -> list[Entrant | Team]:
        """The entrants, but for those that a league has retired."""
        return [it for it in self.entrants if not self.league or it.name not in self.league.retired]

    @property
    def members(self) -> list[Entrant]:
        """Every strategy that plays, alone or in a team."""
        return [member for entrant in self.entrants for member in entrant.members]

    @property
    def extra_columns(self) -> dict[str, int]:
        """The game's own columns, and their places among its extras."""
        players = [member.parameters for member in self.members]
        return self.game.extra_columns(self.rules, self.sides, players)

    @property
    def outcome_rows(self) -> int:
        """How many numbers the engine writes down for each game."""
        return FIRST_EXTRA_ROW + max(self.extra_columns.values(), default=-1) + 1

    @property
    def game(self) -> Game[Any]:
        """The game that is played."""
        return find_game(self.rules.game)

    @property
    def setup(self) -> TableSetup:
        """The rules, the table and the seed."""
        return TableSetup(self.rules, self.players, self.sides, self.seed)

    @property
    def names(self) -> list[str]:
        """The entrants' names."""
        return [entrant.name for entrant in self.entrants]

    @property
    def games(self) -> int:
        """How many games the run has when it is finished."""
        return self.deals * self.numbering.seatings

    @property
    def games_per_pairing(self) -> int:
        """What `--games` came to."""
        return self.games // self.pairings

    @property
    def withdrawal_reasons(self) -> dict[str, str]:
        """Why each withdrawn entrant was."""
        return {name: withdrawal.reason for name, withdrawal in self.withdrawn.items()}

    @property
    def withdrawal_causes(self) -> dict[int, str]:
        """The cause that each withdrawn entrant's rows give, by its place in `entrants`."""
        causes = dict.fromkeys(self.league.retired if self.league else (), "withdrawn")
        causes |= {name: why.cause for name, why in self.withdrawn.items()}
        return {number: causes[name] for number, name in enumerate(self.names) if name in causes}

    @property
    def numbering(self) -> Numbering:
        """How the games' ids map to deals and seatings."""
        return Numbering(len(self.seatings) or self.sides)

    @cached_property
    def numbered_seatings(self) -> list[list[int]]:
        """The seatings, with each entrant as its place in `entrants`."""
        numbers = {name: number for number, name in enumerate(self.names)}
        return [[numbers[name] for name in seating] for seating in self.seatings]

    def with_games(self, games_per_pairing: int) -> "Plan":
        """The same plan for so many games a pairing, rounded up to whole deals."""
        deals = math.ceil(games_per_pairing * self.pairings / len(self.seatings))
        if deals * len(self.seatings) > MAX_GAMES:
            raise InputError(
                f"That makes {deals * len(self.seatings):,} games in all, past the limit of "
                f"{MAX_GAMES:,}. Lower --games."
            )
        return self.model_copy(update={"deals": deals})


def _check_engine_parameters(member: Entrant, game: Game[Any]) -> None:
    """The engine takes these on trust."""
    for name, value in member.parameters.items():
        if name in game.handicaps:
            is_sound = type(value) is int and 1 <= value <= game.handicaps[name].most
        else:
            is_sound = is_own(name) or (not isinstance(value, str) and 0 <= value <= 1)
        if not is_sound:
            raise ValueError(f"{name} cannot be {value!r}")


def upgraded(record: dict[str, Any]) -> dict[str, Any]:
    """A stored plan in the newest format. The folder itself changes only if it is resumed.

    Formats 1 to 3 differ from each other only in keys that have defaults, and their files of rows
    are those of format 4. But they stored no moves, so looking at a game of a bot that is not
    bundled means playing it again.
    """
    if record["format"] >= FORMAT:
        return record
    return record | {"format": FORMAT, "has_all_moves": False}


def shown_names(plan: Plan) -> dict[str, str]:
    """Each name with `class/ada.py` as `ada`, or as `class/ada` if two would then look alike."""
    retired = plan.league.retired if plan.league else {}
    earlier = {it.name: short_name(it) for it in plan.entrants if it.name in retired}
    return _told_apart([it for it in plan.entrants if it.name not in earlier]) | earlier


def shown_members(plan: Plan) -> dict[str, str]:
    """The same for the members of teams too."""
    return _told_apart(plan.members) | shown_names(plan)


def _told_apart(entrants: Sequence[Entrant | Team]) -> dict[str, str]:
    """Each name with as few of its folders as keep it distinct."""
    left, shown = {entrant.name: entrant for entrant in entrants}, dict[str, str]()
    names = set(left)
    for folders in range(_MOST_FOLDERS_SHOWN + 1):
        short = {name: short_name(entrant, folders) for name, entrant in left.items()}
        uses = Counter(
            [
                *short.values(),
                *shown.values(),
                *names.difference(it for it in short if short[it] == it),
            ]
        )
        shown |= {name: it for name, it in short.items() if uses[it] == 1 or it == name}
        left = {name: entrant for name, entrant in left.items() if name not in shown}
    return {entrant.name: shown.get(entrant.name, entrant.name) for entrant in entrants}


def file_stems(plan: Plan) -> dict[str, str]:
    """For each entrant, a name that any file system takes, and keeps apart from the others."""
    shown = shown_names(plan)
    stems = {
        it: re.sub(r"[^\w+=,.-]+", "_", shown[it]).strip("._")[:_LONGEST_FILE_NAME]
        for it in plan.names
    }
    uses = Counter(stem.casefold() for stem in stems.values())
    return {
        name: stem if stem and uses[stem.casefold()] == 1 else f"{stem}~{number}"
        for number, (name, stem) in enumerate(stems.items(), 1)
    }


def shown_withdrawals(plan: Plan) -> dict[str, str]:
    """Why each withdrawn entrant was, by the name that is shown."""
    shown = shown_names(plan)
    return {shown[name]: reason for name, reason in plan.withdrawal_reasons.items()}


def short_name(entrant: Entrant | Team, folders: int = 0) -> str:
    """Its name with each path cut short."""
    name = entrant.name
    paths = {member.path for member in entrant.members if member.path}
    for path in sorted(paths, key=len, reverse=True):
        name = name.replace(path, short_path(path, folders))
    return name


def short_path(typed: str, folders: int = 0) -> str:
    """`class/ada.py`, `class/ada/` or `class/ada/bot.py` as `ada`, after so many of its folders."""
    path = PureWindowsPath(typed)  # It takes either slash, as a run may come from any system.
    if path.name == FOLDER_MAIN and path.parent.name.strip(".~"):
        path = path.parent
    name = (path.stem if path.suffix.lower() == ".py" else path.name).strip(".") or typed
    above = [it.name for it in reversed(path.parents) if it.name] or ["."]
    return "/".join([*above[len(above) - min(folders, len(above)) :], name])


def entrant_named(plan: Plan, typed: object) -> str:
    """An entrant's name, from that or from what the standings print."""
    full = {shown: name for name, shown in shown_names(plan).items()}
    if typed not in (*plan.names, *full):
        raise InputError(f"The run has no entrant '{typed}'. {suggest(str(typed), full)}")
    return str(typed) if typed in plan.names else full[str(typed)]
