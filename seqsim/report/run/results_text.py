"""The cells and sentences in which the terminal and the report both give results."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

from seqsim.report.formats import bounds, decimals_for, interval, percent, short_names, signed
from seqsim.stats.intervals import Interval
from seqsim.stats.results import Results, length_quantile

ALL_FORFEITED = "Every game was forfeited, so there are no figures for turn order or length."
SHORT_NAME_WIDTH = 22

_MOST_LISTED = 5


def standings_columns(
    results: Results, withdrawn: Mapping[str, str]
) -> list[tuple[str, list[str]]]:
    """Each column of the standings: its header and its cells."""
    rows = results.standings.to_dicts()
    holders = Counter(row["rank"] for row in rows)
    scores = [Interval(row["score"], row["low"], row["high"]) for row in rows]
    decimals = min(max(decimals_for(score) for score in scores), 2)
    marks = dict.fromkeys(withdrawn, " (withdrawn)")
    columns = [
        ("#", [f"{'=' if holders[row['rank']] > 1 else ''}{row['rank']}" for row in rows]),
        ("Entrant", [row["entrant"] + marks.get(row["entrant"], "") for row in rows]),
        ("Score", [percent(score.value, decimals) for score in scores]),
        ("95% interval", [bounds(score, decimals) for score in scores]),
    ]
    if len(rows) > 1:
        ranges = [f"{signed(row['elo_low'])} to {signed(row['elo_high'])}" for row in rows]
        columns += [("Elo", [signed(row["elo"]) for row in rows]), ("95% interval", ranges)]
    if results.gauntlet:
        columns.insert(2, ("Games", [f"{row['games']:,}" for row in rows]))
    return columns


def standings_notes(results: Results) -> list[str]:
    """How to read the standings, and which neighbours in them are too close to call."""
    rows = results.standings.to_dicts()
    even = percent(results.even)
    if len(rows) == 1:
        return [f"In self-play the one entrant holds every side, so it scores {even}."]
    notes = [f"Score is the share of the points won; equals would score {even}."]
    if results.gauntlet:
        notes.append("Ranked by Elo: in a gauntlet, not all scores are against the same field.")
    if results.standings["rank"].is_duplicated().any():
        notes.append("= marks entrants that these games cannot tell apart.")
    short = dict(
        zip(results.entrants, short_names(results.entrants, SHORT_NAME_WIDTH), strict=True)
    )
    close = [
        f"{short[above['entrant']]} and {short[below['entrant']]}"
        for above, below in combinations(rows, 2)
        if above["rank"] != below["rank"] and below["entrant"] in above["tied_with"]
    ]
    if close:
        notes.append(f"Ranked apart, but too close to call: {first_few(close)}.")
    return notes


def first_few(items: Sequence[str]) -> str:
    """A list that ends in a count if it would be long."""
    more = len(items) - _MOST_LISTED
    return "; ".join(items[:_MOST_LISTED]) + (f"; and {more:,} more" if more > 0 else "")


def usual_lengths(results: Results) -> tuple[int, int]:
    """The whole numbers of turns between which nine games in ten lie."""
    short, long = (length_quantile(results.lengths, share) or 0 for share in (0.05, 0.95))
    return math.floor(short), math.ceil(long)


def first_move_sentence(results: Results) -> str:
    """What the first side scores, and whether that could be chance."""
    first = results.first_mover
    effect = "no clear advantage"
    if first.excludes(results.even):
        effect = "an advantage" if first.value > results.even else "a disadvantage"
    return f"Moving first scores {interval(first)}: {effect}."
