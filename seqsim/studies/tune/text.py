"""A search's result in words."""

from rich.console import Console

from seqsim.plugins.definition import value_text
from seqsim.report.formats import interval
from seqsim.report.render.terminal import add_row, heading, new_table
from seqsim.shell import quoted
from seqsim.studies.tune.tuner import Tuned
from seqsim.wording import counted, listed


def print_tuned(screen: Console, tuned: Tuned) -> None:
    """The values and scores before and after, and the entrant to paste."""
    opponents = tuned.opponents
    heading(screen, f"Tuned on {counted(tuned.search_games, 'game')} against {listed(opponents)}")
    table = new_table("", "Before", "After")
    for parameter in tuned.searched:
        add_row(table, parameter.name, value_text(parameter.start), tuned.values[parameter.name])
    add_row(table, "Score (95% interval)", interval(tuned.before), interval(tuned.after))
    screen.print(table)
    gain, low, high = (f"{100 * each:+.1f}" for each in tuned.gain)
    verdict = "too small to tell from none"
    if tuned.gain.excludes(0):
        verdict = "a real gain" if tuned.gain.value > 0 else "a loss, so keep the old values"
    if tuned.fresh_forfeits:
        verdict = "undecided, since forfeits do not show which plays better"
    if tuned.search_forfeits or tuned.fresh_forfeits:
        screen.print(
            f"Forfeits decided {counted(tuned.search_forfeits, 'game')} of the search and "
            f"{counted(tuned.fresh_forfeits, 'fresh game')}, and count in the scores."
        )
    screen.print(
        f"On {counted(tuned.fresh_games, 'fresh game')} each, the change is {gain} points "
        f"({low} to {high}): {verdict}.\n"
    )
    screen.print(quoted(tuned.entrant), style="bold", soft_wrap=True)
