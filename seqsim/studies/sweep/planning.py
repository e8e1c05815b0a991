"""From `--vary KEY=A,B,C` to the setup under each value."""

from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any, Literal

from pydantic import Field

from seqsim.errors import InputError
from seqsim.rules.overrides import blaming as blaming_place
from seqsim.rules.overrides import plain_key
from seqsim.runs.options import TableOptions, TableSetup, parse_seed
from seqsim.studies.plan import Comparison, StudyPlan, run_name

MAX_VALUES = 24
_OPTION_KEYS = ("players", "sides", "rules", "board")  # Every other key is a rule.


class SweptValue(Comparison):
    """One value of a sweep, as it was typed."""

    value: str


class SweepPlan(StudyPlan):
    """`study.json` for a sweep."""

    kind: Literal["sweep"] = "sweep"
    key: str
    comparisons: tuple[SweptValue, ...] = Field(min_length=1)


def plan_sweep(vary: str, games: int) -> SweepPlan:
    """The plan for `KEY=A,B,C`."""
    typed_key, equals, listing = vary.partition("=")
    key, values = plain_key(typed_key), _split_values(listing)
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
    comparisons = tuple(
        SweptValue(run=run_name(number, key, value), value=value)
        for number, value in enumerate(values, 1)
    )
    return SweepPlan(games=games, key=key, comparisons=comparisons)


def swept_setups(plan: SweepPlan, options: TableOptions) -> list[TableSetup]:
    """The setup under each value. They share a seed, and so their deals."""
    if _is_given(options, plan.key):
        raise InputError(f"{plan.key} is both varied and given one value. Keep it in --vary only.")
    options = replace(options, seed=parse_seed(options.seed))
    setups: list[TableSetup] = []
    for comparison in plan.comparisons:
        with blaming(plan.key, comparison.value):
            setup = _with_value(options, plan.key, comparison.value).setup()
        if setup in setups:
            earlier = plan.comparisons[setups.index(setup)].value
            raise InputError(
                f"{plan.key}={earlier} and {plan.key}={comparison.value} are the same. Keep one."
            )
        setups.append(setup)
    return setups


def blaming(key: str, value: str) -> AbstractContextManager[None]:
    """Says under which value some input was refused."""
    return blaming_place(f"With {key}={value}")


def _is_given(options: TableOptions, key: str) -> bool:
    if key in _OPTION_KEYS and getattr(options, key) != getattr(TableOptions(), key):
        return True
    return key.casefold() in {plain_key(typed).casefold() for typed in options.settings or {}}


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
