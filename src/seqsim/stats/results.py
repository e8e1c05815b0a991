"""The results of a run: its headline figures and its tables."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from statistics import median_high
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from seqsim.errors import InputError
from seqsim.stats.intervals import DealSums, Interval, settled_together
from seqsim.stats.standings import standings
from seqsim.stats.tally import Tally

ELO = ("elo", "elo_low", "elo_high")
RANKING_MARGIN = 0.03
_SCORE = dict.fromkeys(("score", "low", "high"), pl.Float64)


@dataclass(frozen=True, eq=False)
class Results:
    """What a run showed, with 95% intervals.

    Elo, lengths and turn order count only the games that were not forfeited. If there are none,
    `median_turns` is None, `mean_turns` is zero and the turn-order intervals span 0 to 1.
    In a `gauntlet` the entrants did not all meet the same field, and the order is by Elo.
    """

    entrants: tuple[str, ...]
    sides: int
    gauntlet: bool
    games: int
    deals: int
    draws: int
    forfeited: int
    dropouts: frozenset[str]  # Those that were withdrawn, or failed in every game.
    median_turns: float | None
    turns: DealSums
    draw_rate: Interval
    ending_shares: dict[str, Interval]
    first_mover: Interval
    standings: pl.DataFrame
    pairings: pl.DataFrame
    meetings: dict[tuple[str, str], Interval]  # The first's score with the second at the table.
    clear_wins: frozenset[tuple[str, str]]  # Meetings that are above even, all judged together.
    deals_to_rank: int  # So many give a usual entrant's score to within RANKING_MARGIN.
    turn_order: pl.DataFrame
    lengths: pl.DataFrame
    endings: pl.DataFrame
    forfeits: pl.DataFrame

    @property
    def even(self) -> float:
        """What each of several equals would score."""
        return 1 / self.sides

    @property
    def mean_turns(self) -> Interval:
        """The mean length of a game. It is worked out only if asked for, as it imports SciPy."""
        mean = self.turns.mean()
        return mean._replace(low=max(mean.low, 0.0))

    def renamed(self, names: Mapping[str, str]) -> "Results":
        """The same under other names, one for each entrant."""
        entrant, listed = pl.col("entrant").replace(names), pl.element().replace(names)
        return replace(
            self,
            entrants=tuple(names[name] for name in self.entrants),
            dropouts=frozenset(names[name] for name in self.dropouts),
            standings=self.standings.with_columns(entrant, pl.col("tied_with").list.eval(listed)),
            pairings=self.pairings.with_columns(entrant, pl.col("opponents").list.eval(listed)),
            meetings={(names[a], names[b]): score for (a, b), score in self.meetings.items()},
            clear_wins=frozenset((names[a], names[b]) for a, b in self.clear_wins),
            forfeits=self.forfeits.with_columns(entrant),
        )

    def to_json(self) -> dict[str, Any]:
        """The results as plain values, unrounded."""
        return {
            "games": self.games,
            **forfeit_count(self.forfeited),
            "draws": self.draws,
            "median_turns": self.median_turns,
            "first_mover": dict(zip(_SCORE, self.first_mover, strict=True)),
            "standings": self.standings.to_dicts(),
            "pairings": self.pairings.to_dicts(),
        }


def summarize(tally: Tally, withdrawn: Collection[str] = ()) -> Results:
    """Works out the results of the deals tallied so far."""
    if not tally.deals:
        raise InputError("There are no finished games to summarise. Play or resume the run first.")
    dropouts = tally.dropouts(withdrawn)
    table = standings(tally, dropouts)
    sides = tally.schedule.sides
    unknown = Interval(1 / sides, 0.0, 1.0)
    turn_order = [sums.share() if sums.games else unknown for sums in tally.turn_order]
    lengths = _frame(sorted(tally.lengths.items()), turns=pl.Int64, games=pl.Int64)
    endings = [(end, games) for end, games in tally.endings.items() if games]
    forfeits = [(*fault, games) for fault, games in sorted(tally.forfeits.items())]
    meetings = _meetings(tally, dropouts)
    needed = (tally.entrant_sums(at).deals_for(RANKING_MARGIN) for at in range(len(table)))
    return Results(
        entrants=tally.entrants,
        sides=sides,
        gauntlet=not tally.schedule.same_field().all(),
        games=tally.deals * len(tally.schedule.seatings),
        deals=tally.deals,
        draws=tally.draws.total,
        forfeited=tally.endings["forfeit"],
        dropouts=frozenset(tally.entrants[entrant] for entrant in dropouts),
        median_turns=length_quantile(lengths, 0.5),
        turns=replace(tally.turns),
        draw_rate=tally.draws.share(),
        ending_shares={end: sums.share() for end, sums in tally.ending_sums.items()},
        first_mover=turn_order[0],
        standings=table,
        pairings=_pairings(tally, table["entrant"].to_list(), dropouts),
        meetings={pair: sums.share() for pair, sums in meetings.items()},
        clear_wins=_clear_wins(meetings, sides),
        deals_to_rank=median_high(needed),
        turn_order=_frame(
            [(side, *score) for side, score in enumerate(turn_order)], side=pl.Int64, **_SCORE
        ),
        lengths=lengths,
        endings=_frame(endings, end=pl.String, games=pl.Int64),
        forfeits=_frame(forfeits, entrant=pl.String, cause=pl.String, games=pl.Int64),
    )


def forfeit_count(games: int) -> dict[str, int]:
    """The key that JSON has wherever a result includes forfeits."""
    return {"forfeited": games} if games else {}


def intervals_in(table: pl.DataFrame, columns: Iterable[str] = tuple(_SCORE)) -> list[Interval]:
    """Each row's score with its bounds, or another estimate by its three columns."""
    return [Interval(*row) for row in table.select(columns).iter_rows()]


def length_quantile(lengths: pl.DataFrame, share: float) -> float | None:
    """The number of turns that this share of the games in `Results.lengths` did not exceed."""
    if lengths.is_empty():
        return None
    games_so_far = lengths["games"].cum_sum().to_numpy()
    place = share * (games_so_far[-1] - 1)
    either_side = np.searchsorted(games_so_far, [np.floor(place), np.ceil(place)], side="right")
    return float(lengths["turns"].to_numpy()[either_side].mean())


def cycles(results: Results) -> list[tuple[str, ...]]:
    """Triples in which each clearly beats the next and the last the first, best-placed first."""
    names: list[str] = results.standings["entrant"].to_list()
    places = {name: place for place, name in enumerate(names)}
    beaten: list[set[int]] = [set() for _ in names]
    for winner, loser in results.clear_wins if results.sides == 2 else ():
        beaten[places[winner]].add(places[loser])
    return [
        (names[first], names[second], names[third])
        for first in range(len(names))
        for second in sorted(beaten[first])
        for third in sorted(beaten[second])
        if first in beaten[third] and first < min(second, third)
    ]


def _meetings(tally: Tally, dropouts: set[int]) -> dict[tuple[str, str], DealSums]:
    every, names = tally.points.pair_sums(), tally.entrants
    played = tally.played.pair_sums() if dropouts else every
    return {(names[a], names[b]): (played if a in dropouts else every)[a, b] for a, b in every}


def _clear_wins(
    meetings: Mapping[tuple[str, str], DealSums], sides: int
) -> frozenset[tuple[str, str]]:
    ahead = (pair for pair, it in meetings.items() if it.total * sides > it.unit * it.games)
    return frozenset(
        settled_together(ahead, lambda pair, sure: meetings[pair].share(sure).low > 1 / sides)
    )


def _pairings(tally: Tally, best_first: list[str], dropouts: set[int]) -> pl.DataFrame:
    """A row for each entrant of each pairing, in the order of the standings."""
    places = {name: place for place, name in enumerate(best_first)}
    place_of = [places[name] for name in tally.entrants]
    entries = sorted(
        (
            place_of[entrant],
            sorted(place_of[other] for other in pairing if other != entrant),
            tally.schedule.pairing_games[pairing] * tally.deals,
            tally.earned(entrant, dropouts).entry_sums(number).share(),
        )
        for number, (entrant, pairing) in enumerate(tally.schedule.entries)
    )
    rows = [
        (best_first[place], [best_first[other] for other in others], games, *score)
        for place, others, games, score in entries
    ]
    return _frame(rows, entrant=pl.String, opponents=pl.List(pl.String), games=pl.Int64, **_SCORE)


def _frame(rows: list[Any], **schema: pl.DataType | type[pl.DataType]) -> pl.DataFrame:
    return pl.DataFrame(rows, schema=schema, orient="row")


class Matrix(NamedTuple):
    """Names in the order of the standings, and a cell for each row and column that met."""

    rows: list[str]
    columns: list[str]
    cells: dict[tuple[str, str], Interval]


def score_matrix(results: Results) -> Matrix:
    """Each entrant's score against each other. A gauntlet's smaller group forms the columns."""
    cells = results.meetings
    names: list[str] = results.standings["entrant"].to_list()
    met_leader = [name for name in names if (names[0], name) in cells]
    rest = [name for name in names if name not in met_leader]
    columns, rows = sorted((met_leader, rest), key=len)
    two_groups = all((entrant in columns) != (opponent in columns) for entrant, opponent in cells)
    if results.gauntlet and two_groups:
        return Matrix(rows, columns, cells)
    return Matrix(names, names, cells)
