"""The options that every way of playing shares, read and checked in one place."""

import math
import re
import secrets
import sys
from dataclasses import dataclass
from decimal import Decimal
from numbers import Integral, Real

from seqsim.errors import InputError
from seqsim.games.rulebook import DEFAULT_EDITION, BoardSource, RulesSource, Settings, load_rules
from seqsim.rules.model import Rules
from seqsim.rules.python_values import plain, wrong_type

MAX_GAMES = 100_000_000_000
MAX_SEED = 2**63 - 1
MAX_WORKERS = 512
DEFAULT_GAMES = 100_000
DEFAULT_TIME_LIMIT = 10.0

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
        if isinstance(self.time_limit, bool) or not isinstance(self.time_limit, Real):
            raise InputError(f"time_limit must be a number of seconds, not {self.time_limit!r}.")
        if not 0 < self.time_limit < math.inf or int(self.time_limit) > sys.float_info.max:
            raise InputError(f"--time-limit must be above 0 seconds, not {self.time_limit}.")
        object.__setattr__(self, "time_limit", float(self.time_limit))


def whole_number(value: object, argument: str) -> int:
    """From Python, "4", 4.0 or True can arrive where the command line would make an integer."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise wrong_type(argument, "a whole number", value)
    return int(value)


def switch(value: object, argument: str) -> bool:
    """An option that is on or off. Text is refused, since "no" would count as on."""
    if plain(value, argument) not in (True, False, None):
        raise wrong_type(argument, "True or False", value)
    return bool(value)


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


def parse_seed(typed: int | str, option: str = "--seed") -> int:
    """A seed, or a new one for `random`."""
    text = str(typed).strip().lower()
    if text == "random":
        return secrets.randbelow(10**9)
    if not re.fullmatch(r"[0-9]{1,19}", text) or int(text) > MAX_SEED:
        raise InputError(
            f"{option} must be a whole number from 0 to 2**63 - 1, or random, not '{typed}'."
        )
    return int(text)


def deal_number(given: int) -> int:
    """One of a seed's deals, as a Python caller names it."""
    deal = whole_number(given, "deal")
    if not 0 <= deal < 2**63:
        raise InputError(f"Deals are numbered from 0, so there is no deal {deal}.")
    return deal
