"""The article's charts. Each title is worked out from the figures that it stands over."""

from collections.abc import Mapping
from functools import partial

from reports.source.figure import Figure
from seqsim.report.charts.style import dot_chart
from seqsim.report.formats import percent
from seqsim.report.page import Chart


def skill_chart(scores: Mapping[str, Figure]) -> Chart:
    """The expert against each weaker player."""
    rows = {each.label.removeprefix("An expert ").capitalize(): each for each in scores.values()}
    beginner = scores["beginner"]
    title = f"An expert beats a beginner {percent(beginner.value, 0)} of the time"
    return _chart("skill", rows, beginner, title, "The expert's share of the games")


def partners_chart(scores: Mapping[str, Figure]) -> Chart:
    """Each team against two beginners."""
    mixed, both = scores["leading"], scores["experts"]
    rows = {
        "Expert, then beginner": mixed,
        "Beginner, then expert": scores["following"],
        "Two experts": both,
    }
    title = f"With one expert, a team beats two beginners {percent(mixed.value, 0)} of the time"
    return _chart("partners", rows, mixed, title, "Share of the games against two beginners")


def handicaps_chart(scores: Mapping[str, Figure]) -> Chart:
    """The expert under each handicap, against a beginner."""
    title = f"The fairest game against a beginner: the expert has {fairest(scores)}"
    return _chart(
        "handicaps", scores, scores[fairest(scores)], title, "The expert's share of the games"
    )


def fairest(scores: Mapping[str, Figure]) -> str:
    """The handicap whose score is nearest to even."""
    return min(scores, key=lambda handicap: abs(scores[handicap].value - 0.5))


def leads_chart(signs: Mapping[str, Figure], first_move: Figure) -> Chart:
    """How often the side with each kind of lead wins."""
    rows = {
        "Moves first": first_move,
        "Is first to four in a row": signs["first_four"],
        "Is first to a Sequence": signs["first_sequence"],
        "Plays more Jacks": signs["more_jacks"],
    }
    best = max(rows, key=lambda lead: rows[lead].value)
    title = (
        f"The side that {best[0].lower()}{best[1:]} wins {percent(rows[best].value, 0)} of the time"
    )
    return _chart("leads", rows, rows[best], title, "Share of the games won, between experts")


def _chart(name: str, rows: Mapping[str, Figure], accented: Figure, title: str, unit: str) -> Chart:
    fewest, most = (pick(each.games for each in rows.values()) for pick in (min, max))
    games = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
    draw = partial(
        dot_chart,
        list(rows),
        [each.estimate for each in rows.values()],
        title=title,
        note=f"{games} games each. Lines are 95% intervals; dashes mark an even game.",
        unit=unit,
        accents=[list(rows.values()).index(accented)],
        reference=0.5,
    )
    return Chart(name, draw, f"{unit}.")
