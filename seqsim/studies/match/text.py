"""A match's verdict in words."""

from rich.console import Console

from seqsim.report.formats import interval
from seqsim.studies.match.playing import Match
from seqsim.wording import counted, listed


def print_match(screen: Console, match: Match) -> None:
    """The verdict, the score behind it, and where the games are."""
    (first, second), margin = match.names, match.margin
    verdicts = {
        "a": f"{first} is stronger than {second}.",
        "b": f"{second} is stronger than {first}.",
        "equal": f"{first} and {second} are equal, to within {100 * margin:g}% of the points.",
        "undecided": "Undecided: these games were too few. Raise --games or --margin.",
    }
    if match.forfeits:
        verdicts["undecided"] = "Undecided: forfeits do not show who plays better. Mend the faults."
    screen.print(verdicts[match.verdict], style="bold")
    if match.score:
        which = ", on the deals with no forfeit" if match.forfeits else ""
        screen.print(
            f"{first} scored {interval(match.score)} in {counted(match.scored_games, 'game')}"
            f"{which}. The 95% interval allows for stopping as soon as the answer was clear."
        )
    if match.forfeits:
        faults = [f"{games:,} by {name} ({cause})" for name, cause, games in match.forfeits]
        screen.print(
            f"Forfeits decided {match.forfeited:,} of {counted(match.games, 'game')}: "
            f"{listed(faults)}."
        )
    screen.print(f"The games are in {match.path}", soft_wrap=True)
