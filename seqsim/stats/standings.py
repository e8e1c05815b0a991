"""Puts entrants in order, and finds those that the games cannot tell apart."""

from itertools import combinations

import numpy as np
import polars as pl
from numpy.typing import NDArray

from seqsim.stats.intervals import Interval
from seqsim.stats.ratings import Ratings, rate
from seqsim.stats.tally import Tally

_SCHEMA = {
    "rank": pl.Int64(),
    "entrant": pl.String(),
    **dict.fromkeys(("games", "forfeits"), pl.Int64()),
    **dict.fromkeys(("score", "low", "high", "elo", "elo_low", "elo_high"), pl.Float64()),
    "tied_with": pl.List(pl.String),
}
_ELO_DECIMALS = 4  # Ratings closer than this differ by rounding alone.


def standings(tally: Tally) -> pl.DataFrame:
    """One row an entrant, best first: by score, or by Elo where their opponents differ."""
    names = tally.entrants
    ratings = rate(tally)
    scores = [tally.entrant_sums(entrant).share() for entrant in range(len(names))]
    same_field = tally.schedule.same_field()
    merit = np.zeros(len(names)) if same_field.all() else ratings.elo.round(_ELO_DECIMALS)
    order = sorted(range(len(names)), key=lambda at: (-merit[at], -scores[at].value, names[at]))
    tied = _ties(tally, ratings, order, same_field)
    games = tally.schedule.meetings().diagonal() * tally.deals
    rows = [
        (
            rank,
            names[entrant],
            int(games[entrant]),
            sum(count for (name, _), count in tally.forfeits.items() if name == names[entrant]),
            *scores[entrant],
            *ratings.of(entrant),
            [names[other] for other in order if tied[entrant, other]],
        )
        for rank, entrant in zip(_ranks(order, tied), order, strict=True)
    ]
    return pl.DataFrame(rows, schema=_SCHEMA, orient="row")


def _ties(
    tally: Tally, ratings: Ratings, order: list[int], same_field: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Whether the lead of each entrant over each other could be chance."""
    tied = np.zeros_like(same_field)
    head_to_head = {} if same_field.all() else _head_to_head(tally)
    even = 1 / tally.schedule.sides
    for above, below in combinations(order, 2):
        if same_field[above, below]:
            clear = tally.lead_sums(above, below).difference().excludes(0)
        else:
            # If one won all of a few games, the ratings are vague but the pairing is not.
            score = head_to_head.get((above, below))
            clear = ratings.lead(above, below).low > 0 or (score is not None and score.low > even)
        tied[above, below] = tied[below, above] = not clear
    return tied


def _head_to_head(tally: Tally) -> dict[tuple[int, int], Interval]:
    """The first entrant's score against the second, for the pairings of two."""
    return {
        (entrant, opponent): tally.entry_sums(number).share()
        for number, (entrant, pairing) in enumerate(tally.schedule.entries)
        if len(pairing) == 2
        for opponent in pairing
        if opponent != entrant
    }


def _ranks(order: list[int], tied: NDArray[np.bool_]) -> list[int]:
    """An entrant shares the rank above only if it is tied with all who hold that rank."""
    ranks = []
    group_start = 0
    for place, entrant in enumerate(order):
        if not tied[entrant, order[group_start:place]].all():
            group_start = place
        ranks.append(group_start + 1)
    return ranks
