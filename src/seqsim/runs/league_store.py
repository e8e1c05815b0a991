"""The games of a league, in which each deal has a table of its own and none is ever missing."""

import numpy as np
import polars as pl

from seqsim.plans.plan import Plan
from seqsim.plans.seatings import Block
from seqsim.runs.rows import Games
from seqsim.runs.store import Store
from seqsim.stats.league import Evidence

_SIDES = pl.col(r"^side\d$")


class LeagueStore(Store):
    """Its files name entrants as text, since the field changes."""

    @property
    def missing(self) -> list[Block]:
        return []

    def what_is_missing(self) -> list[str]:
        return []

    @property
    def next_deal(self) -> int:
        """The first that is after every stored game."""
        last = [self.rows(deals, ["deal"])["deal"][-1] + 1 for deals in list(self.files)[-1:]]
        return int(max(last, default=0))

    def scan(self) -> pl.LazyFrame:
        return pl.concat([self.schema.to_frame(), *map(self.rows, self.files)]).lazy()

    def save(self, deals: range, games: Games) -> None:
        super().save(deals, games._replace(rows=games.rows.with_columns(_SIDES.cast(pl.String))))

    def rows(
        self, deals: range, columns: list[str] | None = None, content: bytes = b""
    ) -> pl.DataFrame:
        wanted = columns or self.schema.names()
        return super().rows(deals, list(dict.fromkeys([*wanted, "deal"])), content).select(wanted)

    def _checked(self, rows: pl.DataFrame) -> pl.DataFrame:
        """An entrant's name passes to each new version, so earlier games go to the retired one."""
        assert self.plan.league
        for name, retired in self.plan.league.retired.items():
            is_its = (retired.name == _SIDES) & (pl.col("deal") < retired.deal)
            rows = rows.with_columns(
                pl.when(is_its).then(pl.lit(name)).otherwise(_SIDES).name.keep()
            )
        return super()._checked(rows.with_columns(_SIDES.cast(pl.Enum(self.plan.names))))


def whole_deals(rows: pl.DataFrame, sides: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows of the deals that were played from every side, in order, and the rest."""
    rows, is_whole = rows.sort("game"), pl.len().over("deal") == sides
    return rows.filter(is_whole), rows.filter(~is_whole)


def evidence_of(rows: pl.DataFrame, plan: Plan) -> Evidence:
    """What some whole deals say of the entrants."""

    def by_game(name: str) -> np.ndarray:
        columns = (f"{name}{side}" for side in range(plan.sides))
        numbers = [
            rows[it].to_physical().to_numpy() if it in rows else np.full(len(rows), np.nan)
            for it in columns
        ]
        return np.stack(numbers, axis=1).reshape(-1, plan.sides, plan.sides)

    return Evidence.of(by_game("side").astype(np.int64), by_game("score"), by_game("luck"))
