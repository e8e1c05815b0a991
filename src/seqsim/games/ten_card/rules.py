"""The keys of ten-card sequence's rules, and what makes a set of them playable."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from seqsim.engine.limits import MAX_SIDES
from seqsim.errors import InputError
from seqsim.games.ten_card.constants import DECK_SIZE, MAX_DECKS, MAX_SLOTS
from seqsim.rules.model import MAX_TURN_LIMIT, Rules, Whole
from seqsim.wording import counted

_SPARE_CARDS = 2  # One to lie on the discards, and one to draw.
_Players = Annotated[Whole, Field(ge=2, le=MAX_SIDES)]
_Decks = Annotated[Whole, Field(ge=1, le=MAX_DECKS)]


class TenCardRules(Rules):
    """Ten-card sequence, in which everyone plays alone."""

    teams: bool = Field(False, description="Always false: this game has no teams.")
    turn_limit: Whole = Field(
        1000,
        ge=1,
        le=MAX_TURN_LIMIT,
        description="A round that is not over after this many turns makes the game a draw.",
    )
    slots: Whole = Field(ge=1, le=MAX_SLOTS, description="Slots in the first round's layouts.")
    decks: _Decks | dict[_Players, _Decks] = Field(
        description="Decks of 52 cards: one number, or one for each number of players."
    )

    @field_validator("teams")
    @classmethod
    def _alone(cls, teams: bool) -> bool:
        if teams:
            raise InputError("ten-card sequence has no teams. Leave it false.")
        return teams

    @field_validator("decks")
    @classmethod
    def _in_key_order(cls, decks: int | dict[int, int]) -> int | dict[int, int]:
        return decks if isinstance(decks, int) else dict(sorted(decks.items()))

    @model_validator(mode="after")
    def _check_playable(self) -> Self:
        if max(self.player_counts) > MAX_SIDES:
            raise InputError(f"player_counts: ten-card sequence has at most {MAX_SIDES} players.")
        self.table()
        return self

    @classmethod
    def table_with(cls, keys: Mapping[str, Any], key: str, entry: str, value: object) -> object:
        """Lets `decks.2` change one number where all were alike."""
        if key == "decks" and isinstance(keys[key], int):
            keys = {key: {str(players): keys[key] for players in range(2, MAX_SIDES + 1)}}
        return super().table_with(keys, key, entry, value)

    def decks_for(self, players: int) -> int:
        """How many decks so many players use."""
        if isinstance(self.decks, int):
            return self.decks
        if players not in self.decks:
            raise InputError(f"decks: none is given for {players} players. Set decks.{players}.")
        return self.decks[players]

    def check_table(self, players: int, sides: int) -> None:
        """Raises InputError unless there are enough cards for this table."""
        needed, cards = players * self.slots + _SPARE_CARDS, self.decks_for(players) * DECK_SIZE
        if needed > cards:
            raise InputError(
                f"decks: too few cards. {players} players with {self.slots} slots each need "
                f"{needed}, and there are {cards}. Give more decks or fewer slots."
            )

    def summary(self) -> list[str]:
        """The cards, and the layouts."""
        players, _ = self.table()
        return [
            f"With {players} players: {counted(self.decks_for(players), 'deck')}, and "
            f"{counted(self.slots, 'slot')} each in the first round."
        ]
