"""Rows from simulated players of known strength, in the schema of a run."""

from itertools import permutations

import numpy as np
import polars as pl

from seqsim.stats.ratings import ELO_PER_LOG_ODDS
from seqsim.stats.results import summarize
from seqsim.stats.tally import ENDS, Tally


def round_robin(entrants, sides=2):
    return list(permutations(range(entrants), sides)) or [(0,) * sides]


def gauntlet(entrants, opponents, sides=2):
    """Each entrant alone among copies of each opponent, in every seat."""
    return [
        tuple(entrant if side == seat else opponent for side in range(sides))
        for entrant in entrants
        for opponent in opponents
        for seat in range(sides)
    ]


def log_weights(elos, seatings, first_move):
    weights = np.array(elos, dtype=float)[np.array(seatings)]
    weights[:, 0] += first_move
    return weights / ELO_PER_LOG_ODDS


def true_scores(elos, seatings, first_move=30):
    weights = np.exp(log_weights(elos, seatings, first_move))
    chances = weights / weights.sum(axis=1, keepdims=True)
    return [chances[np.array(seatings) == entrant].mean() for entrant in range(len(elos))]


def play(elos, seatings, deals, seed=0, first_move=30, luck=None):
    """The winning sides, deals by seatings.

    The best strength plus Gumbel noise wins, which is exactly the Elo model. In four deals of five
    that noise is shared: by a `side` across its seatings, or by an `entrant` across its games.
    """
    random = np.random.default_rng(seed)
    table = np.array(seatings)
    noise = random.gumbel(size=(deals, *table.shape))
    shared = random.random(deals) < 0.8
    if luck == "side":
        noise[shared] = noise[shared, :1]
    elif luck == "entrant":
        noise[shared] = random.gumbel(size=(shared.sum(), len(elos)))[:, table]
    return (log_weights(elos, seatings, first_move) + noise).argmax(axis=2)


def rows_of(winners, sides=2):
    deals, seatings = winners.shape
    winner = winners.ravel()
    game = np.arange(deals * seatings)
    return pl.DataFrame(
        {
            "game": game,
            "deal": game // seatings,
            "winner": winner.astype(np.int8),
            **{f"score{side}": (winner == side).astype(np.float32) for side in range(sides)},
            "turns": np.random.default_rng(0).poisson(47, len(game)).astype(np.int32),
        }
    ).with_columns(
        forfeiter=pl.lit(None, pl.Int8),
        cause=pl.lit(None, pl.String),
        end=pl.lit("won", pl.Enum(ENDS)),
    )


def ended(rows, where, end, scores, forfeiter=None, cause=None):
    """The rows, with the games that `where` picks ended another way."""
    changes = {"end": end, "winner": None, "forfeiter": forfeiter, "cause": cause}
    changes |= {f"score{side}": score for side, score in enumerate(scores)}
    return rows.with_columns(
        pl.when(where).then(pl.lit(value, rows.schema[column])).otherwise(column).alias(column)
        for column, value in changes.items()
    )


def results_of(names, seatings, *frames):
    tally = Tally(names, seatings)
    for rows in frames:
        tally.add(rows)
    return summarize(tally)


def tournament(elos, seatings=None, deals=500, **how):
    """The results of a simulated run. `elos` maps names to strengths."""
    seatings = seatings or round_robin(len(elos))
    winners = play(list(elos.values()), seatings, deals, **how)
    return results_of(list(elos), seatings, rows_of(winners, len(seatings[0])))
