"""What a run showed, in sentences that claim no more than their intervals allow."""

from collections.abc import Sequence

from seqsim.plans.plan import shown_withdrawals
from seqsim.report.formats import interval, percent
from seqsim.report.run import screen
from seqsim.report.run.analysis import RunAnalysis
from seqsim.rules.cards import cell_name
from seqsim.stats.luck import Luck
from seqsim.stats.results import Results, cycles, intervals_in
from seqsim.stats.winning_lines import WinningLines
from seqsim.wording import counted, listed

_NAME_WIDTH = 48
_MOST_NAMED = 3


def findings(analysis: RunAnalysis) -> list[str]:
    """The opening of a report: who won or, in self-play, what the game is like."""
    results = analysis.results
    sentences = [unfinished_finding(analysis)]
    first_move = screen.first_move_sentence(results)
    if len(results.entrants) > 1:
        too_short = screen.too_short_to_rank(results, analysis.plan)
        sentences += [too_short or leader_finding(results), forfeit_finding(analysis)]
        sentences += [
            "" if too_short else last_place_finding(results),
            cycle_finding(results),
            first_move,
        ]
    else:
        sentences += [forfeit_finding(analysis), first_move, length_finding(results)]
        sentences += [luck_finding(luck) for luck in analysis.luck if luck.is_dealt]
    return [sentence for sentence in sentences if sentence]


def unfinished_finding(analysis: RunAnalysis) -> str:
    """How much of the run is stored. Like the others, it is empty if there is nothing to say."""
    if not analysis.missing:
        return ""
    return (
        f"This run is unfinished: it has {analysis.results.games:,} of its "
        f"{counted(analysis.plan.games, 'game')}, and every figure is of those alone."
    )


def forfeit_finding(analysis: RunAnalysis) -> str:
    """How many games were forfeited, and who was withdrawn."""
    results, sentences = analysis.results, []
    if forfeited := results.forfeited:
        sentences.append(
            f"Forfeits decided {forfeited:,} of {counted(results.games, 'game')}"
            f"{', and count in the scores but not in Elo' if len(results.entrants) > 1 else ''}."
        )
    if analysis.plan.withdrawn:
        withdrawn = sorted(shown_withdrawals(analysis.plan))
        sentences.append(f"Withdrawn: {_named(results, withdrawn)}.")
    return " ".join(sentences)


def leader_finding(results: Results) -> str:
    """Who is best of two or more, or among whom the games cannot decide."""
    leader, *others = results.standings.to_dicts()
    name = _named(results, [leader["entrant"]])
    if results.forfeited == results.games:
        return "No game was played to its end, so these games do not say who is stronger."
    score = interval(intervals_in(results.standings)[0])
    score += " of the points"
    if not results.dropouts:  # Their forfeits lift everyone else.
        score += f", where equals would take {percent(results.even)}"
    if leader["tied_with"]:
        close = _named(results, [leader["entrant"], *leader["tied_with"]])
        where = " at the top" if len(leader["tied_with"]) < len(others) else ""
        return f"These games cannot separate {close}{where}. {name} takes {score}."
    second = _named(results, [others[0]["entrant"]])
    if results.forfeited:
        return (
            f"{name} comes first, clearly ahead of {second} when forfeits count as losses. "
            f"It takes {score}."
        )
    if len(others) == 1:
        return f"{name} is clearly stronger than {second}. It takes {score}."
    return (
        f"{name} is the strongest of the {len(results.entrants)} entrants"
        f"{' by Elo' if results.gauntlet else ''}, clearly ahead of {second}. It takes {score}."
    )


def last_place_finding(results: Results) -> str:
    """Who is clearly the weakest of three or more. To drop out is no sign of that."""
    last = results.standings.row(-1, named=True)
    if len(results.entrants) < 3 or last["tied_with"] or last["entrant"] in results.dropouts:
        return ""
    score = interval(intervals_in(results.standings)[-1])
    forfeits = f" and {counted(last['forfeits'], 'forfeit')}" if last["forfeits"] else ""
    return f"{_named(results, [last['entrant']])} is clearly last, with {score}{forfeits}."


def cycle_finding(results: Results) -> str:
    """The rock-paper-scissors cycles."""
    short = screen.short_entrants(results, _NAME_WIDTH)
    chains = [
        f"{short[first]} beats {short[second]}, which beats {short[third]}, which beats "
        f"{short[first]}"
        for first, second, third in cycles(results)
    ]
    return f"Rock, paper, scissors: {screen.first_few(chains)}." if chains else ""


def length_finding(results: Results) -> str:
    """How long games are, and how often nobody wins."""
    if results.median_turns is None:
        return ""
    text = f"The median game lasts {results.median_turns:g} turns."
    if results.draws:
        text += f" Draws at the turn limit are {interval(results.draw_rate)} of the games."
    if results.ending_shares["tie"].value:
        text += f" Ties are {interval(results.ending_shares['tie'])} of the games."
    return text


def luck_finding(luck: Luck) -> str:
    """The sides with the lowest count against all the others."""
    lowest, rest = luck.groups[0], luck.rest
    doubt = "" if screen.luck_is_clear(luck) else ", a gap that may be chance"
    return (
        f"A side with {lowest.number or 'no'} {luck.title} scores {interval(lowest.score)}, and "
        f"one with {rest.label} scores {interval(rest.score)}{doubt}."
    )


def corner_finding(lines: WinningLines) -> str:
    """How many winning Sequences use a corner, beside how many of the board's lines do."""
    if lines.through_corner is None:
        return ""
    of_wins, of_board = lines.through_corner
    comparison = "not clearly more or less than"
    if of_wins.excludes(of_board):
        comparison = "more than" if of_wins.value > of_board else "less than"
    return (
        f"{interval(of_wins)} of winning Sequences use a corner, {comparison} the "
        f"{percent(of_board)} of the board's lines that have one."
    )


def busiest_space(lines: WinningLines) -> str:
    """'3♥ at F6': a space that no other outdoes in winning Sequences."""
    cell = lines.by_cell.index(max(lines.by_cell))
    row, column = divmod(cell, lines.board.geometry.width)
    face = "corner" if cell in lines.board.corners else lines.board.faces[row][column]
    return f"{face} at {cell_name(row, column)}"


def _named(results: Results, names: Sequence[str]) -> str:
    short = screen.short_entrants(results, _NAME_WIDTH)
    shown = [short[name] for name in names[:_MOST_NAMED]]
    more = len(names) - len(shown)
    return listed([*shown, counted(more, "other")] if more else shown)
