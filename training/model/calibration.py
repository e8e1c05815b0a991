"""Checks the model's chances against fresh games between `master` and `expert`.

Every turn is a forecast. Those of one game share its result, so intervals go by whole games.
"""

import argparse
import random
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from seqsim.bots.by_hand import load_player
from seqsim.engine.outcome import PLAYING
from seqsim.games.display.board_picture import COLOURS
from seqsim.games.rulebook import load_rules
from seqsim.games.sequence.chances import move_chances
from seqsim.games.sequence.rules import SequenceRules
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.games.sequence.weights import TRAINED_TABLES
from seqsim.stats.intervals import normal_quantile
from seqsim.studies.advise.adviser import Adviser

SEED = 2027  # Used for nothing else.
PLAYERS = ("master", "expert")  # Each side is one of these, by lot.
PLAYOUTS = 3000  # For each forecast of the adviser that plays moves out.
BANDS = 5


class Forecast(NamedTuple):
    """What was said at one turn, and what came of it."""

    deal: int
    model: float
    playouts: float | None
    won: bool


def forecasts(
    players: int, sides: int, games: int, played_out: float = 0, seed: int = SEED
) -> pl.DataFrame:
    """A row for each turn. A share of the turns, `played_out`, is also put to the playouts."""
    return pl.DataFrame(
        _forecasts(players, sides, games, played_out, seed),
        orient="row",
        schema={"deal": pl.Int64, "model": pl.Float64, "playouts": pl.Float64, "won": pl.Float64},
    )


def _forecasts(
    players: int, sides: int, games: int, played_out: float, seed: int
) -> Iterator[Forecast]:
    rules, lots = load_rules(), random.Random(seed)
    assert isinstance(rules, SequenceRules)
    stepper = SequenceStepper(rules, players, sides, seed)
    field, game = [load_player(name, stepper) for name in PLAYERS], stepper.table
    adviser = Adviser(stepper, COLOURS)
    for deal in range(games):
        seated, said = lots.choices(field, k=sides), []
        for seat in range(players):
            seated[seat % sides].sit(stepper, seat)
        stepper.begin(deal)
        while game.end == PLAYING:
            advice = adviser.advise(PLAYOUTS, 1).moves if lots.random() < played_out else []
            by_playouts = advice[0].chance.value if advice else None
            said.append((game.side, max(move_chances(stepper).values()), by_playouts))
            stepper.play(game.forced or seated[game.side].choose(stepper))
        for side, by_model, by_playouts in said:
            yield Forecast(deal, by_model, by_playouts, game.winners == 1 << side)


def mean_by_games(rows: pl.DataFrame, value: pl.Expr) -> tuple[float, float]:
    """A mean over turns, and the half-width of its 95% interval."""
    mean = rows.select(value.mean()).item()
    off = rows.group_by("deal").agg(off=(value - mean).sum())["off"]
    return mean, normal_quantile() * float((off**2).sum()) ** 0.5 / rows.height


def by_band(rows: pl.DataFrame) -> list[pl.DataFrame]:
    """The rows for each fifth of the range of chances."""
    band = (pl.col("model") * BANDS).floor().clip(upper_bound=BANDS - 1)
    return [rows.filter(band == number) for number in range(BANDS)]


def print_table(players: int, sides: int, games: int, played_out: float) -> None:
    """One table's bands, and the Brier scores."""
    rows = forecasts(players, sides, games, played_out)
    print(f"{players} players on {sides} sides: {games:,} games, {rows.height:,} turns")
    for number, band in enumerate(by_band(rows)):
        said, _ = mean_by_games(band, pl.col("model"))
        error, margin = mean_by_games(band, pl.col("won") - pl.col("model"))
        print(
            f"  {number / BANDS:4.0%} up: {band.height:7,} turns, said {said:.1%}, won "
            f"{said + error:.1%}: {100 * error:+.1f} ± {100 * margin:.1f} points"
        )
    model, playouts = ((pl.col(name) - pl.col("won")) ** 2 for name in ("model", "playouts"))
    print("  Brier score: {:.4f} ± {:.4f}".format(*mean_by_games(rows, model)))
    if (both := rows.drop_nulls()).height:
        scores = (mean_by_games(both, score)[0] for score in (model, playouts))
        print(
            "  On {:,} turns: the model {:.4f}, playouts {:.4f}; better by {:.4f} ± {:.4f}".format(
                both.height, *scores, *mean_by_games(both, playouts - model)
            ),
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=12_000, help="at each table")
    parser.add_argument("--played-out", type=float, default=0.004, help="a share of the turns")
    arguments = parser.parse_args()
    for table in TRAINED_TABLES:
        print_table(*table, arguments.games, arguments.played_out)
