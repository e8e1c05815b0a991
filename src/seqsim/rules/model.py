"""What every game's rules have in common."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PrivateAttr,
    field_validator,
    model_validator,
)

from seqsim.engine.limits import MAX_SEATS, MAX_SIDES
from seqsim.errors import InputError
from seqsim.rules.text import has_control_characters
from seqsim.wording import listed

MAX_TURN_LIMIT = 100_000
MAX_NAME = 200


def _not_a_switch(value: object) -> object:
    if isinstance(value, bool):
        raise InputError(f"give a whole number, not {str(value).lower()}.")
    return value


# Left alone, pydantic would read `true` as 1.
Whole = Annotated[int, BeforeValidator(_not_a_switch)]


@dataclass(frozen=True)
class Remarks:
    """All remarks compare equal, so that the same rules from different files do too."""

    account: tuple[str, ...] = field(default=(), compare=False)  # Told when asked for.
    doubts: tuple[str, ...] = field(default=(), compare=False)  # Told whenever the rules are used.

    def __add__(self, other: "Remarks") -> "Remarks":
        return Remarks(self.account + other.account, self.doubts + other.doubts)


class Rules(BaseModel):
    """The keys of a rules file. Each game adds its own; descriptions become the file's comments."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    # Keys that describe an edition's board, with their values once a user has given another.
    keys_for_another_board: ClassVar[Mapping[str, object]] = {}

    game: str = Field(description="The game that these rules are for.")
    name: str = Field(
        min_length=1, max_length=MAX_NAME, description="What results call these rules."
    )
    about: str = Field(
        "", max_length=500, description="A sentence shown wherever the rules are listed."
    )
    player_counts: tuple[Whole, ...] = Field(description="How many can play.")
    side_counts: tuple[Whole, ...] = Field(description="How many sides they can form.")
    teams: bool = Field(True, description="Whether players may form equal teams.")
    turn_limit: Whole = Field(
        1000, ge=1, le=MAX_TURN_LIMIT, description="A game not won after this many turns is a draw."
    )

    _remarks: Remarks = PrivateAttr(Remarks())

    @field_validator("name", "about")
    @classmethod
    def _one_line(cls, text: str) -> str:
        if has_control_characters(text):
            raise InputError("give one line of plain text.")
        return text

    @field_validator("player_counts", "side_counts")
    @classmethod
    def _in_order(cls, counts: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(set(counts)))

    @model_validator(mode="after")
    def _check_counts(self) -> Self:
        for key, counts, most in (
            ("player_counts", self.player_counts, MAX_SEATS),
            ("side_counts", self.side_counts, MAX_SIDES),
        ):
            if not counts or counts[0] < 2 or counts[-1] > most:
                raise InputError(f"{key}: list one or more numbers from 2 to {most}.")
        if not self._seatable_counts():
            raise InputError(
                f"{listed(self.player_counts, 'or')} players cannot form "
                f"{listed(self.side_counts, 'or')} sides. "
                "Change player_counts, side_counts or teams."
            )
        return self

    @classmethod
    def cell_reader(cls, keys: Mapping[str, Any]) -> Callable[[str], object] | None:
        """What reads one typed cell of `board` under these keys, or None if there is no board.

        The reader raises InputError for text that is not a cell of this game.
        """
        return None

    @classmethod
    def table_with(cls, keys: Mapping[str, Any], key: str, entry: str, value: object) -> object:
        """What `key` holds after the change `key.entry=value`."""
        if not isinstance(keys.get(key), Mapping):
            raise InputError(f"{key} has no parts, so there is no {key}.{entry}. Set {key} whole.")
        return {**keys[key], entry: value}

    def as_keys(self) -> dict[str, Any]:
        """The keys and values that a file of these rules holds."""
        return self.model_dump(mode="json")

    @property
    def remarks(self) -> Remarks:
        """How their files were read. This is not saved with the rules."""
        return self._remarks

    def with_remarks(self, remarks: Remarks) -> Self:
        """The same rules, with these remarks too."""
        rules = self.model_copy()
        rules._remarks += remarks  # noqa: SLF001
        return rules

    def _seatable_counts(self) -> list[int]:
        return [players for players in self.player_counts if self.sides_for(players)]

    def sides_for(self, players: int) -> list[int]:
        """The numbers of sides that so many players can form, fewest first."""
        return sorted(
            sides
            for sides in self.side_counts
            if sides == players or (self.teams and players % sides == 0)
        )

    def table(self, players: int | None = None, sides: int | None = None) -> tuple[int, int]:
        """Players and sides, with the smallest that fits for whichever is left open."""
        if players is None:
            fitting = [count for count in self.player_counts if sides in self.sides_for(count)]
            players = min(fitting or self._seatable_counts())
        if players not in self.player_counts:
            counts = listed(sorted(self.player_counts), "or")
            raise InputError(f"{self.name} is played by {counts} players, not {players}.")
        allowed = self.sides_for(players)
        if not allowed:
            raise InputError(
                f"In {self.name}, {players} players cannot form {listed(self.side_counts, 'or')} "
                "sides. Change --players, or the rules side_counts and teams."
            )
        if sides is not None and sides not in allowed:
            raise InputError(
                f"In {self.name}, {players} players form {listed(allowed, 'or')} sides, "
                f"not {sides}. {self._for_sides(sides)}"
            )
        self.check_table(players, sides or allowed[0])
        return players, sides or allowed[0]

    def _for_sides(self, sides: int) -> str:
        if sides in self.side_counts:
            return "Change --sides or --players."
        return f"For {sides} sides, give {' '.join(f'--set {it}' for it in self.needs_of(sides))}."

    def needs_of(self, sides: int) -> list[str]:
        """The settings without which so many sides cannot play."""
        return [f"side_counts={sides}"]

    def check_table(self, players: int, sides: int) -> None:
        """Raises InputError if the equipment does not suffice for this table."""

    def summary(self) -> list[str]:
        """Lines that tell a designer what was understood, beyond the players and the board."""
        return []

    def notices(self) -> list[str]:
        """What a reader of results under these rules should be told."""
        return list(self.remarks.doubts)
