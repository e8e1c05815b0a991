"""Puts entrants in order, and finds those that the games cannot tell apart."""

from itertools import combinations

import numpy as np
import polars as pl
from numpy.typing import NDArray

from seqsim.stats.intervals import Interval, settled_together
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
    table = pl.DataFrame(rows, schema=_SCHEMA, orient="row")
    if tally.forfeits and not same_field.all():
        return table.with_columns(elo_with_forfeits=ratings.elo[order])
    return table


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
    """Whether the lead of each entrant over each other could be chance, among so many pairs."""
    points, even = tally.points, 1 / tally.schedule.sides
    is_duel = tally.schedule.shared_entries is None
    head_to_head = points.pair_sums() if is_duel and not same_field.all() else {}

    def is_clear(pair: tuple[int, int], confidence: float) -> bool:
        if pair[1] in dropouts:
            return pair[0] not in dropouts
        if same_field[pair]:
            return points.lead_sums(*pair).difference(confidence).excludes(0)
        # If one won all of a few games, the ratings are vague but the pairing is not.
        has_beaten = pair in head_to_head and head_to_head[pair].share(confidence).low > even
        return has_beaten or ratings.lead(*pair, confidence).low > 0

    tied = ~np.eye(len(order), dtype=np.bool_)
    for above, below in settled_together(combinations(order, 2), is_clear):
        tied[above, below] = tied[below, above] = False
    return tied


def _ranks(order: list[int], tied: NDArray[np.bool_]) -> list[int]:
    """An entrant shares the rank above only if it is tied with all who hold that rank."""
    ranks = []
    group_start = 0
    for place, entrant in enumerate(order):
        if not tied[entrant, order[group_start:place]].all():
            group_start = place
        ranks.append(group_start + 1)
    return ranks
