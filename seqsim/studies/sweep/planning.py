"""From `--vary KEY=A,B,C` to the setup under each value."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace

from seqsim.errors import InputError
from seqsim.files import PathLike
from seqsim.games.rulebook import DEFAULT_EDITION, load_rules
from seqsim.rules.overrides import blaming as blaming_place
from seqsim.rules.overrides import plain_key
from seqsim.runs.options import TableSetup, make_setup
from seqsim.studies.folder import SweepPlan, SweptValue, run_name

MAX_VALUES = 24


@dataclass(frozen=True)
class GameOptions:
    """The options that decide a setup, before any has been read."""

    seed: int
    players: int | None = None
    sides: int | None = None
    rules: PathLike = DEFAULT_EDITION
    board: PathLike | None = None
    settings: Mapping[str, object] = field(default_factory=dict)

    def setup(self) -> TableSetup:
        """What they come to."""
        rules = load_rules(self.rules, self.board, self.settings)
        return make_setup(rules, self.players, self.sides, self.seed)

    def fixes(self, key: str) -> bool:
        """Whether they already give a key its value."""
        given = {
            "players": self.players is not None,
            "sides": self.sides is not None,
            "rules": self.rules != DEFAULT_EDITION,
            "board": self.board is not None,
        }
        return given.get(key, False) or key.casefold() in {
            plain_key(typed).casefold() for typed in self.settings
        }

    def having(self, key: str, value: str) -> "GameOptions":
        """The same options with one value of a sweep."""
        match key:
            case "players":
                return replace(self, players=_whole_number(value))
            case "sides":
                return replace(self, sides=_whole_number(value))
            case "rules":
                return replace(self, rules=value)
            case "board":
                return replace(self, board=value)
        return replace(self, settings={**self.settings, key: value})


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


def swept_setups(plan: SweepPlan, options: GameOptions) -> list[TableSetup]:
    """The setup under each value. They share a seed, and so their deals."""
    if options.fixes(plan.key):
        raise InputError(f"{plan.key} is both varied and given one value. Keep it in --vary only.")
    settings: list[TableSetup] = []
    for comparison in plan.comparisons:
        with blaming(plan.key, comparison.value):
            setup = options.having(plan.key, comparison.value).setup()
        if setup in settings:
            earlier = plan.comparisons[settings.index(setup)].value
            raise InputError(
                f"{plan.key}={earlier} and {plan.key}={comparison.value} are the same. Keep one."
            )
        settings.append(setup)
    return settings


def blaming(key: str, value: str) -> AbstractContextManager[None]:
    """Says under which value some input was refused."""
    return blaming_place(f"With {key}={value}")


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
