"""A match's verdict in words."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from seqsim.report.formats import interval
from seqsim.report.page import Chart, Page, Section
from seqsim.studies.match.playing import Match
from seqsim.wording import counted, listed

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.console import Console


def match_page(match: Match) -> Page:
    """The verdict, and the score behind it."""
    (first, second), margin = match.names, match.margin
    verdicts = {
        "a": f"{first} is stronger than {second}.",
        "b": f"{second} is stronger than {first}.",
        "equal": f"{first} and {second} are equal, to within {100 * margin:g}% of the points.",
        "undecided": "Undecided: these games were too few. Raise --games or --margin.",
    }
    if match.forfeits:
        verdicts["undecided"] = "Undecided: forfeits do not show who plays better. Mend the faults."
    lead = [verdicts[match.verdict]]
    if match.score:
        which = ", on the deals with no forfeit" if match.forfeits else ""
        lead.append(
            f"{first} scored {interval(match.score)} in {counted(match.scored_games, 'game')}"
            f"{which}. The 95% interval allows for stopping as soon as the answer was clear."
        )
    if match.forfeits:
        faults = [f"{games:,} by {name} ({cause})" for name, cause, games in match.forfeits]
        lead.append(
            f"Forfeits decided {match.forfeited:,} of {counted(match.games, 'game')}: "
            f"{listed(faults)}."
        )
    chart = Chart("scores", partial(_scores_chart, match, lead[0]), "Each score with its interval.")
    sections = [Section("", [chart])] if match.score else []
    return Page(f"{first} against {second}", lead, sections, match.setup.describe(), "Verdict")


def _scores_chart(match: Match, verdict: str) -> "Figure":
    from seqsim.report.charts.dots import dot_chart  # The terminal needs no matplotlib.

    return dot_chart(
        list(match.scores),
        list(match.scores.values()),
        title=verdict.removesuffix("."),
        note=f"{counted(match.scored_games, 'game')}. Lines are 95% intervals that allow for "
        "stopping early; equals would score 50% (dashed).",
        unit="Share of the points won",
        reference=0.5,
    )


def print_match(screen: "Console", match: Match) -> None:
    """The verdict alone, to follow the standings of a resumed match."""
    from seqsim.report.render.terminal import print_page

    print_page(screen, replace(match_page(match), subtitle=""))
