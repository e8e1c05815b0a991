"""From each `--vary KEY=A,B,C` to the table and the entrants under every combination."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import product
from typing import Any, Literal, NamedTuple

from pydantic import Field

from seqsim.arguments import plain, wrong_type
from seqsim.bots.entrants import EntrantText, TeamText
from seqsim.errors import InputError
from seqsim.errors import blaming as blaming_place
from seqsim.games.spec import find_game
from seqsim.plans.options import TableOptions, TableSetup, parse_seed
from seqsim.plans.plan import short_path
from seqsim.report.formats import without_folders
from seqsim.rules.keys import plain_key
from seqsim.studies.plan import Comparison, StudyPlan, run_name
from seqsim.wording import listed

MAX_VALUES = 24
MAX_COMBINATIONS = 144
_OPTION_KEYS = ("players", "sides", "rules", "board")  # Every other key is a rule or a parameter.

# Settles who an entrant is at a table, which may take a look at its code.
Reader = Callable[[str, TableSetup], TeamText]


def entrant_key(vary: str, field: Sequence[TeamText]) -> tuple[str, str, str]:
    """Partitions `name:parameter=A,B` at its `=`. A name can hold `:` and `=` itself."""
    names = _names(field)
    paths = {it.target for team in field for it in team.members if it.is_path}.intersection(names)
    uses = Counter(map(short_path, paths))
    spellings = {short_path(path): path for path in paths if uses[short_path(path)] == 1}
    spellings |= {name: name for name in names}
    fitting = [spelling for spelling in spellings if vary.startswith(f"{spelling}:")]
    if not fitting:
        raise InputError(
            f"No entrant is named '{vary.partition(':')[0]}'. Start --vary with "
            f"{listed(names, 'or')}, then a colon and the parameter."
        )
    spelling = max(fitting, key=len)
    parameter, equals, listing = vary.removeprefix(f"{spelling}:").partition("=")
    return f"{spellings[spelling]}:{parameter.strip().replace('-', '_')}", equals, listing


def parameter_of(key: str) -> tuple[str, str] | None:
    """The name and the parameter, unless the key is of the table or the rules."""
    name, colon, parameter = key.rpartition(":")
    return (name, parameter) if colon else None


def varied_entrant(keys: Sequence[str], field: Sequence[TeamText]) -> str | None:
    """The name of the first entrant that has a parameter varied."""
    names = [part[0] for part in map(parameter_of, keys) if part]
    return next((team.name for name in names for team in field if _named(name, team, field)), None)


def with_varied(team: TeamText, field: Sequence[TeamText], settings: Mapping[str, str]) -> TeamText:
    """One of a field with these values, under the name that it has."""
    members = list(team.members)
    for key, value in settings.items():
        name, _, parameter = key.rpartition(":")
        for place in _named(name, team, field):
            members[place] = _with_parameter(members[place], parameter, value)
    return TeamText(team.name, members)


def _names(field: Sequence[TeamText]) -> list[str]:
    members = [it.target for team in field if len(team.members) > 1 for it in team.members]
    return list(dict.fromkeys([*(team.name for team in field), *members]))


def _named(name: str, team: TeamText, field: Sequence[TeamText]) -> list[int]:
    """Which of a team's members a name means. An entrant's name comes before a member's."""
    places = list(range(len(team.members)))
    if any(each.name == name for each in field):
        return places if team.name == name else []
    return [place for place in places if len(places) > 1 and team.members[place].target == name]


def _with_parameter(member: EntrantText, parameter: str, value: str) -> EntrantText:
    if parameter in {name.replace("-", "_") for name in member.parameters}:
        raise InputError(f"{parameter} is both varied and given one value. Keep it in --vary only.")
    return replace(member, parameters={**member.parameters, parameter: value})


class SweptValue(Comparison):
    """One value of a sweep as it was typed, or in a grid one for each key."""

    value: str
    values: tuple[str, ...] = ()


class SweepPlan(StudyPlan):
    """`study.json` for a sweep. In a grid, `key` and each `value` join their parts by commas."""

    kind: Literal["sweep"] = "sweep"
    key: str
    keys: tuple[str, ...] = ()
    entrant: str | None = None  # The first that has a parameter varied.
    comparisons: tuple[SweptValue, ...] = Field(min_length=1)

    def settings(self, comparison: SweptValue) -> dict[str, str]:
        """The value of each key in one run."""
        keys, values = self.keys or [self.key], comparison.values or [comparison.value]
        return dict(zip(keys, values, strict=True))


class SweptTable(NamedTuple):
    """What is played in one run of a sweep, and by whom."""

    setup: TableSetup
    entrants: list[str]
    against: list[str]


def plan_sweep(varied: Sequence[str], games: int, field: Sequence[TeamText] = ()) -> SweepPlan:
    """The plan for each `KEY=A,B,C`. A key may name one of the `field`."""
    listings = [_key_and_values(vary, field) for vary in varied]
    keys = tuple(key for key, _ in listings)
    if twice := [key for key in keys if keys.count(key) > 1]:
        raise InputError(f"{twice[0]} is varied twice. Give all its values in one --vary.")
    if (count := math.prod(len(values) for _, values in listings)) > MAX_COMBINATIONS:
        raise InputError(
            f"{count:,} combinations of {listed(keys)} are past the limit of {MAX_COMBINATIONS}. "
            "Give fewer values."
        )
    is_grid = len(keys) > 1
    comparisons = tuple(
        SweptValue(
            run=run_name(number, *map(without_folders, map("{} {}".format, keys, values))),
            value=", ".join(values),
            values=values if is_grid else (),
        )
        for number, values in enumerate(product(*(values for _, values in listings)), 1)
    )
    return SweepPlan(
        games=games,
        key=", ".join(keys),
        keys=keys if is_grid else (),
        entrant=varied_entrant(keys, field),
        comparisons=comparisons,
    )


def swept_tables(
    plan: SweepPlan,
    options: TableOptions,
    entrants: Sequence[str],
    against: Sequence[str],
    read: Reader,
) -> list[SweptTable]:
    """The table under each value. They share a seed, and so their deals."""
    if not isinstance(options.settings, Mapping | None):
        raise wrong_type("settings", "a dictionary such as {'hand': 5}", options.settings)
    options = replace(
        options, seed=parse_seed(options.seed), settings=plain(options.settings, "settings")
    )
    for key in plan.settings(plan.comparisons[0]):
        if _is_given(options, key):
            raise InputError(f"{key} is both varied and given one value. Keep it in --vary only.")
    tables: list[SweptTable] = []
    for comparison in plan.comparisons:
        settings = plan.settings(comparison)
        with blaming(settings):
            table = _table_with(settings, options, entrants, against, read)
        if table in tables:
            earlier = plan.settings(plan.comparisons[tables.index(table)])
            raise InputError(f"{spelt(earlier)} and {spelt(settings)} are the same. Keep one.")
        tables.append(table)
    return tables


def spelt(settings: Mapping[str, str]) -> str:
    """'hand=5', or 'hand=5, goal=1'."""
    return ", ".join(f"{key}={value}" for key, value in settings.items())


def blaming(settings: Mapping[str, str]) -> AbstractContextManager[None]:
    """Says under which values some input was refused."""
    return blaming_place(f"With {spelt(settings)}")


def _key_and_values(vary: str, field: Sequence[TeamText]) -> tuple[str, list[str]]:
    typed_key, equals, listing = vary.partition("=")
    key = plain_key(typed_key)
    if ":" in key or any(vary.startswith(f"{team.name}:") for team in field):
        key, equals, listing = entrant_key(vary.strip(), field)
    values = _split_values(listing)
    if not (key and equals):
        raise InputError(f"--vary needs a key and its values, as in hand=3,5,7, not '{vary}'.")
    if len(values) < 2:
        raise InputError(
            f"--vary needs two or more values of {key} with commas between, as in hand=3,5,7. "
            "To play under one value, use seqsim tournament."
        )
    if len(values) > MAX_VALUES:
        raise InputError(
            f"{len(values):,} values of {key} are past the limit of {MAX_VALUES}. Split the sweep."
        )
    return key, values


def _is_given(options: TableOptions, key: str) -> bool:
    if key in _OPTION_KEYS and getattr(options, key) != getattr(TableOptions(), key):
        return True
    return key.casefold() in {plain_key(typed).casefold() for typed in options.settings or {}}


def _table_with(
    settings: Mapping[str, str],
    options: TableOptions,
    entrants: Sequence[str],
    against: Sequence[str],
    read: Reader,
) -> SweptTable:
    parameters = {key: value for key, value in settings.items() if parameter_of(key)}
    for key, value in settings.items():
        if key not in parameters:
            options = _with_value(options, key, value)
    setup = options.setup()
    if not parameters:
        return SweptTable(setup, list(entrants), list(against))
    entrants = entrants or [
        it for it in find_game(setup.rules.game).default_field if it not in against
    ]
    field = [read(typed, setup) for typed in (*entrants, *against)]
    varied = [with_varied(team, field, parameters).typed for team in field]
    return SweptTable(setup, varied[: len(entrants)], varied[len(entrants) :])


def _with_value(options: TableOptions, key: str, value: str) -> TableOptions:
    if key not in _OPTION_KEYS:
        return replace(options, settings={**(options.settings or {}), key: value})
    change: dict[str, Any] = {key: _whole_number(value) if key in ("players", "sides") else value}
    return replace(options, **change)


def _split_values(listing: str) -> list[str]:
    """Splits at commas, except within the brackets of a list or a table."""
    values, depth, start = [], 0, 0
    for place, character in enumerate(listing):
        depth += (character in "[{(") - (character in "]})")
        if character == "," and depth <= 0:
            values.append(listing[start:place])
            start = place + 1
    return [value.strip() for value in [*values, listing[start:]] if value.strip()]


def _whole_number(typed: str) -> int:
    try:
        return int(typed)
    except ValueError:
        raise InputError("give a whole number.") from None
