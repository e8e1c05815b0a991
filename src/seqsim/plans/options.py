"""The options that every way of playing shares, read and checked in one place."""

import math
import re
import secrets
import sys
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

from seqsim.arguments import switch, whole_number, wrong_type
from seqsim.bots.limits import DEFAULT_MEMORY, Limits, is_trusted, parse_size, usual_start_limit
from seqsim.engine.seeds import MAX_SECRET_SEED, MAX_SEED
from seqsim.errors import InputError
from seqsim.games.rulebook import DEFAULT_EDITION, BoardSource, RulesSource, Settings, load_rules
from seqsim.rules.model import Rules

MAX_GAMES = 100_000_000_000
MAX_WARNINGS = 1000
MAX_WORKERS = 512
DEFAULT_GAMES = 100_000
DEFAULT_TIME_LIMIT = 10.0

PLANNED_CONDITIONS = ("on_error", "time_limit", "start_limit", "memory_limit", "warnings")

_COUNT = re.compile(r"(\d{1,3}(?:,\d{3})+|[\d_]{1,30}(?:\.\d{1,12})?(?:e\d{1,2})?) ?([kmb]?)")
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}


@dataclass(frozen=True)
class TableSetup:
    """What decides the games, apart from who plays them."""

    rules: Rules
    players: int
    sides: int
    seed: int

    def describe(self) -> str:
        """One line to head results with."""
        teams = f" in {self.sides} teams" if self.players > self.sides else ""
        return f"Rules: {self.rules.name}. {self.players} players{teams}. Seed {self.seed}."


@dataclass(frozen=True)
class TableOptions:
    """The options that decide a setup, as they were given."""

    seed: int | str = 0
    players: int | None = None
    sides: int | None = None
    rules: RulesSource = DEFAULT_EDITION
    board: BoardSource | None = None
    settings: Settings | None = None

    def load_rules(self) -> Rules:
        """The rules that they come to."""
        return load_rules(self.rules, self.board, self.settings)

    def setup(self) -> TableSetup:
        """All that they come to."""
        return make_setup(self.load_rules(), self.players, self.sides, self.seed)


@dataclass(frozen=True)
class Conditions:
    """Where games are played, what becomes of a strategy that fails, and if progress is shown."""

    workers: int | None = None
    cluster: str | None = None
    on_error: str = "stop"
    time_limit: float = DEFAULT_TIME_LIMIT
    quiet: bool = False
    start_limit: float | None = None
    memory_limit: int | str = DEFAULT_MEMORY
    warnings: int = 1
    trusts: bool | None = None  # As it was given; see `trust`.
    own_work: bool = False

    def __post_init__(self) -> None:
        if self.workers is not None:
            object.__setattr__(self, "workers", whole_number(self.workers, "workers"))
        object.__setattr__(self, "quiet", switch(self.quiet, "quiet"))
        if not isinstance(self.cluster, str | None):
            raise wrong_type("cluster", "a Dask scheduler's address, as text", self.cluster)
        if self.workers is not None and self.workers not in range(1, MAX_WORKERS + 1):
            raise InputError(f"--workers must be from 1 to {MAX_WORKERS}, not {self.workers}.")
        if self.workers is not None and self.cluster is not None:
            raise InputError("--cluster uses all of the cluster's workers. Leave out --workers.")
        if not isinstance(self.on_error, str) or self.on_error not in ("stop", "forfeit"):
            raise InputError(f"--on-error must be stop or forfeit, not '{self.on_error}'.")
        object.__setattr__(self, "time_limit", _seconds(self.time_limit, "time_limit"))
        if self.start_limit is not None:
            object.__setattr__(self, "start_limit", _seconds(self.start_limit, "start_limit"))
        object.__setattr__(self, "memory_limit", parse_size(self.memory_limit))
        object.__setattr__(self, "trusts", is_trusted(self.trusts))
        if not 1 <= whole_number(self.warnings, "warnings") <= MAX_WARNINGS:
            raise InputError(f"--warnings must be from 1 to {MAX_WARNINGS}, not {self.warnings}.")

    @property
    def trust(self) -> bool:
        """Whether the bots are the user's own."""
        return bool(self.trusts)

    @property
    def needs_flag(self) -> bool:
        """Whether a command that goes on from this one has to say --trust."""
        return self.trust and not is_trusted(None)

    @property
    def limits(self) -> Limits:
        """What bots are held to."""
        start = self.start_limit or usual_start_limit(self.time_limit)
        return Limits(self.time_limit, start, int(self.memory_limit), self.trust, self.own_work)

    @property
    def planned(self) -> dict[str, Any]:
        """Those that a plan keeps."""
        return {key: getattr(self, key) for key in (*PLANNED_CONDITIONS, "own_work")}


def _seconds(value: float, argument: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputError(f"{argument} must be a number of seconds, not {value!r}.")
    if not 0 < value < math.inf or int(value) > sys.float_info.max:
        raise InputError(f"--{argument.replace('_', '-')} must be above 0 seconds, not {value}.")
    return float(value)


def make_setup(rules: Rules, players: int | None, sides: int | None, seed: int | str) -> TableSetup:
    """A setup with its table filled in and checked."""
    players = None if players is None else whole_number(players, "players")
    sides = None if sides is None else whole_number(sides, "sides")
    return TableSetup(rules, *rules.table(players, sides), parse_seed(seed))


def parse_count(typed: int | float | str) -> int:
    """A number of games, from 250000, 250_000, 250k or 2M."""
    match = _COUNT.fullmatch(str(typed).strip().lower())
    digits = re.sub("[,_]", "", match[1]) if match else ""
    count = Decimal(digits) * _MULTIPLES[match[2]] if match and digits[:1].isdigit() else Decimal(0)
    if count > MAX_GAMES:
        raise InputError(f"--games {typed} is past the limit of {MAX_GAMES:,}. Ask for fewer.")
    # "1.000" is a thousand to some and one to others.
    if count < 1 or count % 1 or (isinstance(typed, str) and re.fullmatch(r"\d+\.\d{3}", typed)):
        raise InputError(
            f"--games must be a whole number from 1 up, such as 5000, 250k or 2M, not '{typed}'."
        )
    return int(count)


def parse_seed(typed: int | str, option: str = "--seed", may_be_secret: bool = True) -> int:
    """A seed, or a new one for `random`."""
    text = str(typed).strip().lower()
    if text == "random":
        return secrets.randbelow(10**9)
    seed = int(text) if re.fullmatch(r"[0-9]{1,24}", text) else -1
    if not (0 <= seed <= MAX_SEED or (may_be_secret and seed > MAX_SECRET_SEED // 10)):
        secret = " A run's secret seed, of 24 digits, will do too." * may_be_secret
        raise InputError(
            f"{option} must be a whole number from 0 to 2**63 - 1, or random, "
            f"not '{typed}'.{secret}"
        )
    return seed


def deal_number(given: int) -> int:
    """One of a seed's deals, as a Python caller names it."""
    deal = whole_number(given, "deal")
    if not 0 <= deal < 2**63:
        raise InputError(f"Deals are numbered from 0, so there is no deal {deal}.")
    return deal
