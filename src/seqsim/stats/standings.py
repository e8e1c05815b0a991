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


def standings(tally: Tally, dropouts: set[int]) -> pl.DataFrame:
    """One row an entrant, best first: by score, or by rating where their opponents differ.

    A forfeit is a loss here, so that no entrant gains by failing. The dropouts come last, and get
    nothing from the forfeits of others.
    """
    names, everyone = tally.entrants, range(len(tally.entrants))
    ratings = rate(tally.points, everyone)
    scores = [tally.earned(at, dropouts).entrant_sums(at).share() for at in everyone]
    same_field = tally.schedule.same_field()
    merit = np.zeros(len(names)) if same_field.all() else ratings.elo.round(_ELO_DECIMALS)
    merit[list(dropouts)] = 0
    order = sorted(
        everyone, key=lambda at: (at in dropouts, -merit[at], -scores[at].value, names[at])
    )
    tied = _ties(tally, ratings, order, same_field, dropouts)
    elo = (
        _elo_in_play(tally, dropouts) if tally.forfeits else {at: ratings.of(at) for at in everyone}
    )
    games = tally.schedule.meetings().diagonal() * tally.deals
    rows = [
        (
            rank,
            names[entrant],
            int(games[entrant]),
            sum(count for (name, _), count in tally.forfeits.items() if name == names[entrant]),
            *scores[entrant],
            *elo.get(entrant, (None, None, None)),
            [names[other] for other in order if tied[entrant, other]],
        )
        for rank, entrant in zip(_ranks(order, tied), order, strict=True)
    ]
    return pl.DataFrame(rows, schema=_SCHEMA, orient="row")


def _elo_in_play(tally: Tally, dropouts: set[int]) -> dict[int, Interval]:
    """The Elo, from played games alone, of each entrant that has any."""
    rated: list[int] = np.flatnonzero(tally.played.entrant_games()).tolist()
    if not rated:
        return {}
    ratings = rate(tally.played, [at for at in rated if at not in dropouts] or rated)
    return {entrant: ratings.of(entrant) for entrant in rated}


def _ties(
    tally: Tally,
    ratings: Ratings,
    order: list[int],
    same_field: NDArray[np.bool_],
    dropouts: set[int],
) -> NDArray[np.bool_]:
    """Whether the lead of each entrant over each other could be chance."""
    tied = np.zeros_like(same_field)
    head_to_head = {} if same_field.all() else _head_to_head(tally)
    even = 1 / tally.schedule.sides
    for above, below in combinations(order, 2):
        if below in dropouts:
            clear = above not in dropouts
        elif same_field[above, below]:
            clear = tally.points.lead_sums(above, below).difference().excludes(0)
        else:
            # If one won all of a few games, the ratings are vague but the pairing is not.
            score = head_to_head.get((above, below))
            clear = ratings.lead(above, below).low > 0 or (score is not None and score.low > even)
        tied[above, below] = tied[below, above] = not clear
    return tied


def _head_to_head(tally: Tally) -> dict[tuple[int, int], Interval]:
    """The first entrant's score against the second, for the pairings of two."""
    return {
        (entrant, opponent): tally.points.entry_sums(number).share()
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
