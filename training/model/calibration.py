"""Checks every kind of chance against fresh games between `master` and `expert`.

The turns of one game share its result, so margins go by whole games.
"""

import argparse
import random
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from seqsim.bots.by_hand import load_player
from seqsim.engine.outcome import PLAYING
from seqsim.games.display.board_picture import COLOURS
from seqsim.games.sequence.chances import move_chances
from seqsim.games.sequence.fits import FitTable, fit_of
from seqsim.games.sequence.fitting import PLAYERS, band_errors, forecasts, sample
from seqsim.games.sequence.position import PositionSpec, arrange, likely_discards
from seqsim.games.sequence.rules import SequenceRules
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.plans.options import TableOptions
from seqsim.progress import Progress
from seqsim.studies.advise.adviser import Adviser

SEED = 2027  # Used for nothing else.
FIRST_DEAL = 1_000_000  # Past all that a fit is made from.
PLAYOUTS = 600
TABLES: dict[str, dict[str, Any]] = {
    "Classic": {},
    "Two teams of two": {"players": 4},
    "Three players": {"players": 3},
    "Six players in three sides": {"players": 6, "sides": 3},
    "`hand=[7,2]`": {"settings": {"hand": [7, 2]}},
    "`hand=3`": {"settings": {"hand": 3}},
    "`goal=1`": {"settings": {"goal": 1}},
    "`line=4`": {"settings": {"line": 4}},
    "`line=6`, `goal=1`": {"settings": {"line": 6, "goal": 1}},
    "`kids`": {"rules": "kids"},
    "`numbers`": {"rules": "numbers"},
    "`travel`": {"rules": "travel"},
}


def stepper_at(**options: Any) -> SequenceStepper:
    """A table for the options of `Position`."""
    setup = TableOptions(SEED, **options).setup()
    assert isinstance(setup.rules, SequenceRules)
    return SequenceStepper(setup.rules, setup.players, setup.sides, SEED)


def model_errors(stepper: SequenceStepper, games: int) -> list[list[tuple[float, float]]]:
    """By band: before a move, after the move played, and for the spectator."""
    table, fit = FitTable.of(stepper.rules, stepper.fresh), fit_of(stepper, stepper.fresh)
    turns = sample(table, fit.correction, range(FIRST_DEAL, FIRST_DEAL + games), Progress(True))
    return [
        band_errors(*each) for each in forecasts(turns, fit.correction, fit.weights, table.sides)
    ]


def asked(stepper: SequenceStepper, games: int, share: float) -> pl.DataFrame:
    """For a share of the turns: the chance live, as typed in, and by playouts, and the score."""
    columns = "deal", "live", "typed", "playouts", "score"
    return pl.DataFrame(_asked(stepper, games, share), columns, orient="row")


def _asked(stepper: SequenceStepper, games: int, share: float) -> Iterator[tuple[Any, ...]]:
    lots, game, typed = random.Random(SEED), stepper.table, deepcopy(stepper)
    field, adviser = [load_player(it, stepper) for it in PLAYERS], Adviser(stepper, COLOURS)
    for deal in range(games):
        seated, said = lots.choices(field, k=game.sides), list[Any]()
        for seat in range(game.players):
            seated[seat % game.sides].sit(stepper, seat)
        stepper.begin(deal)
        while game.end == PLAYING:
            if lots.random() < share and (advice := adviser.advise(PLAYOUTS, 1).moves):
                _type_in(stepper, typed)
                chances = [max(move_chances(it).values()) for it in (stepper, typed)]
                said.append((game.side, *chances, advice[0].summary()["win_chance"]))
            stepper.play(game.forced or seated[game.side].choose(stepper))
        for side, *chances in said:
            yield deal, *chances, (game.winners >> side & 1) / game.winners.bit_count()


def _type_in(live: SequenceStepper, typed: SequenceStepper) -> None:
    game, width = live.table, live.layout.width
    chips = {divmod(cell, width): side for cell, side in live.chips().items()}
    locked = frozenset(divmod(cell, width) for cell in live.chips() if live.in_capitals(cell))
    spec = PositionSpec(
        chips, live.hand_of(game.seat), game.seat, locked, [], COLOURS[: game.sides]
    )
    arrange(typed, replace(spec, discards=likely_discards(spec, live.rules, game.players)))


def _worst(errors: list[tuple[float, float]]) -> str:
    error, margin = max(errors, key=lambda band: abs(band[0]))
    return f"{100 * error:+.1f} ± {100 * margin:.1f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=8000, help="at each table")
    parser.add_argument("--asked", type=int, default=3000, help="games for typed positions")
    arguments = parser.parse_args()
    rows = asked(stepper_at(), arguments.asked, 0.05)
    for kind in ("live", "typed", "playouts"):
        bands = band_errors(*(np.array(rows[it]) for it in (kind, "score", "deal")))
        print(
            f"{kind}, {len(rows):,} turns:",
            *(_worst([band]) for band in bands),
            sep="  ",
            flush=True,
        )
    for name, options in TABLES.items() if arguments.games else ():
        worst = map(_worst, model_errors(stepper_at(**options), arguments.games))
        print(f"| {name} | {' | '.join(worst)} |", flush=True)
