"""A search's result in words."""

from functools import partial
from typing import TYPE_CHECKING

from seqsim.plugins.definition import value_text
from seqsim.report.formats import interval
from seqsim.report.page import Chart, Code, Page, Paragraph, Section, Table
from seqsim.shell import quoted
from seqsim.studies.tune.tuner import Tuned
from seqsim.wording import counted, listed

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def tune_page(tuned: Tuned) -> Page:
    """The values and scores before and after, and last of all the entrant to paste."""
    rows = [(each.name, value_text(each.start), tuned.values[each.name]) for each in tuned.searched]
    rows.append(("Score (95% interval)", interval(tuned.before), interval(tuned.after)))
    table = Table(("", "Before", "After"), rows)
    chart = Chart("scores", partial(_scores_chart, tuned), "The two scores, as in the table.")
    search = f"Tuned on {counted(tuned.search_games, 'game')} against {listed(tuned.opponents)}"
    sections = [
        Section(search, [table, *map(Paragraph, _verdict(tuned)), chart]),
        Section("", [Code(quoted(tuned.entrant))]),
    ]
    return Page("The best parameters found", [], sections, tuned.setup.describe())


def _verdict(tuned: Tuned) -> list[str]:
    gain, low, high = (f"{100 * each:+.1f}" for each in tuned.gain)
    verdict = "too small to tell from none"
    if tuned.gain.excludes(0):
        verdict = "a real gain" if tuned.gain.value > 0 else "a loss, so keep the old values"
    if tuned.fresh_forfeits:
        verdict = "undecided, since forfeits do not show which plays better"
    forfeits = (
        f"Forfeits decided {counted(tuned.search_forfeits, 'game')} of the search and "
        f"{counted(tuned.fresh_forfeits, 'fresh game')}, and count in the scores."
    )
    change = (
        f"On {counted(tuned.fresh_games, 'fresh game')} each, the change is {gain} points "
        f"({low} to {high}): {verdict}."
    )
    return [forfeits, change] if tuned.search_forfeits or tuned.fresh_forfeits else [change]


def _scores_chart(tuned: Tuned) -> "Figure":
    from seqsim.report.charts.dots import dot_chart  # The terminal needs no matplotlib.

    return dot_chart(
        ["Before", "After"],
        [tuned.before, tuned.after],
        title=f"Tuning moved the score by {100 * tuned.gain.value:+.1f} points"
        + ("" if tuned.gain.excludes(0) else ", which may be chance"),
        note=f"{counted(tuned.fresh_games, 'fresh game')} each against "
        f"{listed(tuned.opponents)}. Lines are 95% intervals.",
        unit="Share of the points won",
    )
