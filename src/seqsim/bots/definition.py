"""What a strategy declares about itself, and how typed parameters are checked against that."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches

from seqsim.engine.limits import MAX_SEATS
from seqsim.errors import InputError, suggest
from seqsim.games.spec import find_game
from seqsim.wording import listed

Value = bool | int | float | str

_LARGEST_WHOLE = 2**53
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
_SWITCHES = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "0"), False
)


class LoadError(Exception):
    """A plug-in cannot be made to play. The message completes 'X will not load: '."""


class WillNotLoadError(InputError):
    """The refusal of an entrant that has raised a LoadError."""

    def __init__(self, entrant: str, problem: str) -> None:
        super().__init__(entrant, problem)
        self.entrant, self.problem = entrant, problem

    def __str__(self) -> str:
        return f"{self.entrant} will not load: {self.problem}"


@dataclass(frozen=True)
class Definition:
    """A strategy as its code describes it."""

    game: str
    compiled: bool
    picks: bool  # It returns a move, rather than scoring each.
    description: str
    parameters: dict[str, Value]  # Its own, with their defaults.
    habits: dict[str, Value]  # The engine's, with this strategy's defaults.
    is_program: bool = False
    plays_any_game: bool = False  # `game` and `habits` then follow whichever it is entered for.
    batch: bool = False
    players: tuple[int, ...] = ()  # The only tables that it plays, if it says.
    outside_files: str = ""  # A hash of what it is known to read from beyond its folder.

    def for_game(self, game: str) -> "Definition":
        """The definition under which it is entered for a game."""
        if not self.plays_any_game:
            return self
        own = {name: it for name, it in self.habits.items() if name in find_game(game).habits}
        return replace(self, game=game, habits=habit_defaults(game, own))

    def bind(self, entrant: str, typed: Mapping[str, str]) -> dict[str, Value]:
        """Every parameter's value, the engine's included, and any handicap that is typed."""
        values, handicaps = self.parameters | self.habits, find_game(self.game).handicaps
        known = [*values, *handicaps]
        for typed_name, text in typed.items():
            name = typed_name.replace("-", "_")
            if name not in known:
                if not (self.is_program and not self.parameters and is_own(name)):
                    raise self._unknown(entrant, typed_name, known)
                values[name] = _read_undeclared(entrant, name, text)
                continue
            try:
                if name in handicaps:
                    values[name] = _read_handicap(text, handicaps[name].most)
                else:
                    values[name] = _read(text, values[name], is_chance=name in self.habits)
            except ValueError as wanted:
                problem = f"In {entrant}, {name} must be {wanted}, not '{text}'."
                raise InputError(problem + self._about_teams(text)) from None
        return values

    def _about_teams(self, value: str) -> str:
        if not (member := re.search(r"\+([^\d:]+)", value)):
            return ""
        hint = suggest(member[1], find_game(self.game).bundled())
        return f" If that is a team, there is no strategy '{member[1]}'. {hint}"

    def _unknown(self, entrant: str, typed_name: str, known: list[str]) -> InputError:
        name = typed_name.replace("-", "_")
        fix = suggest(name, known) if known else ""
        if self.is_program and not get_close_matches(name, known):
            fix = (
                "Give it a default under [parameters] in bot.toml."
                if is_own(name)
                else fix or "Name it with letters, digits and _."
            )
        if not fix:
            return InputError(f"{entrant} takes no parameters. Remove {typed_name}.")
        return InputError(f"{entrant} has no parameter '{typed_name}'. {fix}")


def is_own(parameter: str) -> bool:
    """Whether a name can be that of a strategy's own parameter. The engine's all have a dot."""
    return parameter.isidentifier()


def table_sizes(players: object) -> tuple[int, ...]:
    """The numbers of players that a strategy says it plays with."""
    sizes = tuple(players) if isinstance(players, Iterable) else (players,)
    if players is not None and not (
        sizes and all(size in range(2, MAX_SEATS + 1) for size in sizes)
    ):
        raise LoadError(f"players must be a number from 2 to {MAX_SEATS}, or a list of those.")
    return () if players is None else tuple(sorted(set(map(int, sizes))))


def check_table(definition: Definition, game: str, players: int | None = None) -> None:
    """Refuses a strategy that was written for another game, or for other numbers of players."""
    if players and definition.players and players not in definition.players:
        raise LoadError(
            f"it plays only with {listed(definition.players, 'or')} players, and this table has "
            f"{players}. Change --players."
        )
    if definition.game != game:
        plays, wanted = find_game(definition.game).title, find_game(game).title
        fix = (
            f'game = "{game}" in bot.toml' if definition.is_program else f'@strategy(game="{game}")'
        )
        raise LoadError(
            f"it plays {plays}, and these rules are for {wanted}. Change --rules, or write "
            f"{fix} if it is meant for them."
        )


def habit_defaults(game: str, preset: Mapping[str, object]) -> dict[str, Value]:
    """The engine's parameters for a game, with a strategy's own defaults for them."""
    habits: dict[str, Value] = {name: each.default for name, each in find_game(game).habits.items()}
    for name, value in preset.items():
        if name not in habits:
            raise LoadError(f"defaults has no setting '{name}'. {suggest(name, habits)}")
        try:
            habits[name] = _read(str(value), habits[name], is_chance=True)
        except ValueError as wanted:
            raise LoadError(f"the default for {name} must be {wanted}, not {value!r}.") from None
    return habits


def value_text(value: Value) -> str:
    """A value as it would be typed."""
    return str(value).lower() if isinstance(value, bool) else str(value).removesuffix(".0")


def _read_handicap(text: str, most: int) -> int:
    if text not in map(str, range(1, most + 1)):
        raise ValueError(f"a whole number from 1 to {most}")
    return int(text)


def _read_undeclared(entrant: str, name: str, text: str) -> Value:
    """The text as the kind of value that it looks like."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if _NUMBER.fullmatch(text) and math.isfinite(number := float(text)):
        return int(text) if text.lstrip("+-").isdigit() else number
    if "+" in text:  # Or ./mine:depth=2+greedy would be no team.
        raise InputError(
            f"In {entrant}, {name} is '{text}', but a + joins the members of a team. Check their "
            f"names, or if it is text, give {name} a default under [parameters] in bot.toml."
        )
    return text


def _read(text: str, default: Value, is_chance: bool) -> Value:
    """The text as a value of the default's type. The ValueError says what was wanted."""
    if isinstance(default, str):
        return text
    if isinstance(default, bool):
        if text.lower() not in _SWITCHES:
            raise ValueError("true or false")
        return _SWITCHES[text.lower()]
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if isinstance(default, int):
        if not (number.is_integer() and abs(number) <= _LARGEST_WHOLE):
            raise ValueError(f"a whole number like its default, {default}")
        return int(number)
    if is_chance and not 0 <= number <= 1:
        raise ValueError("a chance from 0 to 1")
    if not math.isfinite(number):
        raise ValueError("a number")
    return number
