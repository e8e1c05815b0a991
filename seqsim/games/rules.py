"""What every game's rules have in common."""

from pydantic import BaseModel, ConfigDict, Field

from seqsim.errors import InputError
from seqsim.wording import listed

MAX_SEATS = 12
MAX_SIDES = 6
MAX_TURN_LIMIT = 100_000


class Rules(BaseModel):
    """The keys of a rules file. Each game adds its own; descriptions become the file's comments."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    game: str = Field(description="The game that these rules are for.")
    name: str = Field(description="What results call these rules.")
    about: str = Field("", description="A sentence shown wherever the rules are listed.")
    player_counts: tuple[int, ...] = Field(description="How many can play.")
    side_counts: tuple[int, ...] = Field(description="How many sides they can form.")
    teams: bool = Field(True, description="Whether players may form equal teams.")
    turn_limit: int = Field(
        1000, ge=1, le=MAX_TURN_LIMIT, description="A game not won after this many turns is a draw."
    )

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
            players = min(fitting or self.player_counts)
        if players not in self.player_counts:
            counts = listed(sorted(self.player_counts), "or")
            raise InputError(f"{self.name} is played by {counts} players, not {players}.")
        allowed = self.sides_for(players)
        if sides is not None and sides not in allowed:
            raise InputError(
                f"In {self.name}, {players} players form {listed(allowed, 'or')} sides, "
                f"not {sides}. Change --sides or --players."
            )
        self.check_table(players, sides or allowed[0])
        return players, sides or allowed[0]

    def check_table(self, players: int, sides: int) -> None:
        """Raises InputError if the equipment does not suffice for this table."""

    def notices(self) -> list[str]:
        """What a reader of results under these rules should be told."""
        return []
