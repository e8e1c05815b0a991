"""The sections of a run's report: first on its entrants, then on the game itself."""

from functools import partial

from seqsim.plans.plan import shown_withdrawals
from seqsim.report.charts.games import (
    board_map,
    endings_chart,
    lengths_chart,
    luck_chart,
    turn_order_chart,
)
from seqsim.report.charts.scores import elo_ratings, pairing_matrix, win_rates
from seqsim.report.formats import interval, meeting, percent, share_cells
from seqsim.report.page import Block, Chart, Fold, Note, Paragraph, Section, TextTable
from seqsim.report.run.analysis import RunAnalysis
from seqsim.report.run.findings import (
    busiest_space,
    corner_finding,
    cycle_finding,
    length_finding,
    luck_finding,
)
from seqsim.report.run.screen import pairings_blocks, standings_blocks, time_blocks
from seqsim.stats.luck import Luck
from seqsim.stats.results import Results
from seqsim.stats.winning_lines import WinningLines
from seqsim.wording import counted

_MANY_PAIRINGS = 20
_ELO = (
    "Elo puts all the games on one scale, and allows for turn order. An entrant "
    "that is 100 points ahead of another wins about 64 games to its 36."
)

_ENDINGS = {
    "won": "Won",
    "tie": "Tied",
    "turn-limit": "Drawn at the turn limit",
    "forfeit": "Forfeited",
}
_ALWAYS_LISTED = ("won", "turn-limit")


def standings_section(analysis: RunAnalysis) -> Section | None:
    """Scores and ratings."""
    results = analysis.results
    if len(results.entrants) == 1:
        return None
    table = standings_blocks(results, shown_withdrawals(analysis.plan))
    details: list[Block] = [Fold("Time a move", times)] if (times := time_blocks(results)) else []
    if results.forfeited < results.games:
        chart = Chart(
            "elo", partial(elo_ratings, results), "Each entrant's Elo, with its interval."
        )
        details.append(Fold("Elo ratings", [Paragraph(_ELO), chart]))
    return Section("Standings", [*table, scores_chart(results), *details])


def scores_chart(results: Results) -> Chart:
    """The chart that every run has."""
    return Chart("win-rates", partial(win_rates, results), "Each score, with its interval.")


def pairings_section(analysis: RunAnalysis) -> Section | None:
    """Who beats whom."""
    results = analysis.results
    if len(results.entrants) == 1:
        return None
    description = "Each entrant's score against each other."
    chart = Chart("pairing-matrix", partial(pairing_matrix, results), description)
    reading = f"The row's score {meeting(results.sides)}, in %. Any range is its 95% interval."
    blocks = [Note(reading), *pairings_blocks(results)]
    if analysis.plan.pairings >= _MANY_PAIRINGS:
        blocks.append(
            Note("Each is judged alone, so between equals about one in twenty will look decided.")
        )
    details: list[Block] = [chart, *map(Paragraph, filter(None, [_no_cycle(analysis)]))]
    if len(results.entrants) == 2:  # The standings have said it all.
        return Section("", [Fold("Head to head", [*blocks, *details])])
    return Section("Who beats whom", [*blocks, Fold("As a picture", details)])


def _no_cycle(analysis: RunAnalysis) -> str:
    plan = analysis.plan
    could_have_one = plan.sides == 2 and len(plan.entrants) > 2 and not plan.against
    none = (
        "These games show no rock-paper-scissors cycle: there are no three entrants of which "
        "each clearly beats the next."
    )
    return none if could_have_one and not cycle_finding(analysis.results) else ""


def turn_order_section(analysis: RunAnalysis) -> Section | None:
    """What it is worth to move first."""
    results = analysis.results
    if results.median_turns is None:
        return None
    draw = partial(turn_order_chart, results)
    return Section("Moving first", [Chart("turn-order", draw, "Each side's score, in turn order.")])


def lengths_section(analysis: RunAnalysis) -> Section:
    """How long games took, and how they ended."""
    results = analysis.results
    blocks: list[Block] = []
    details: list[Block] = []
    if results.median_turns is not None:
        mean, low, high = results.mean_turns
        details.append(Paragraph(f"The mean length is {mean:.1f} turns ({low:.1f}–{high:.1f})."))
        draw = partial(lengths_chart, results)
        blocks += [
            Paragraph(length_finding(results)),
            Chart("game-lengths", draw, "How many games took how many turns."),
        ]
    games = dict(results.endings.iter_rows())
    shares, rows = {}, []
    for end, label in _ENDINGS.items():
        if end in games or end in _ALWAYS_LISTED:
            shares[label] = results.ending_shares[end]
            rows.append((label, f"{games.get(end, 0):,}", *share_cells(shares[label])))
    details.append(TextTable(("Ending", "Games", "Share", "95% interval"), rows))
    if len(games) > 1:
        draw = partial(endings_chart, shares, results.games)
        details.append(Chart("endings", draw, "The share of games that ended in each way."))
    return Section("How long a game takes", [*blocks, Fold("How the games ended", details)])


def luck_section(analysis: RunAnalysis) -> Section | None:
    """How a side's score goes with each measure of its luck."""
    blocks = [block for luck in analysis.luck for block in _luck_blocks(luck, analysis.results)]
    if blocks and analysis.plan.players > analysis.plan.sides:
        blocks.insert(0, Paragraph("A side's count is that of all its players together."))
    return Section("Luck", blocks) if blocks else None


def _luck_blocks(luck: Luck, results: Results) -> list[Block]:
    if luck.is_dealt:
        reading = "The count is settled before anyone moves, so this is the luck of the deal alone."
    else:
        reading = (
            "Do not read this as cause and effect. The count grows as a game goes on, so it is "
            "confounded with the game's length (see the mean turns below), and length depends on "
            "who is playing and who is winning."
        )
    rows = [
        (group.label, *share_cells(group.score), f"{group.sides:,}", f"{group.mean_turns:.1f}")
        for group in luck.groups
    ]
    draw = partial(luck_chart, luck, results)
    chart = Chart(luck.name.replace("_", "-"), draw, "A side's score for each count.")
    shown: list[Block] = [Paragraph(luck_finding(luck)), chart]
    table = TextTable((luck.title, "Score", "95% interval", "Times seen", "Mean turns"), rows)
    if luck.is_dealt:
        return [*shown, Fold(f"{luck.title}, as a table", [Paragraph(reading), table])]
    return [Fold(f"{luck.title} during the game", [*shown, Paragraph(reading), table])]


def board_section(analysis: RunAnalysis) -> Section | None:
    """Where the winning Sequences lay."""
    lines = analysis.lines
    if lines is None:
        return None
    draw = partial(
        board_map,
        lines.board,
        [100 * share for share in lines.by_cell],
        title=f"No space won more often than the {busiest_space(lines)}",
        note=f"The percentage that cover each space, of the {counted(lines.sequences, 'Sequence')} "
        f"that won {counted(lines.games, 'game')}.",
    )
    blocks: list[Block] = [
        Chart("winning-sequences", draw, "How many winning Sequences cover each space."),
        Fold("Which kinds of line win", [_kinds_of_line(lines)]),
    ]
    if lines.games_with_corner:
        with_corner = f"At least one does in {interval(lines.games_with_corner)} of the games won."
        several = lines.sequences > lines.games
        blocks.insert(0, Paragraph(f"{corner_finding(lines)} {with_corner if several else ''}"))
    return Section("Where games are won", blocks)


def _kinds_of_line(lines: WinningLines) -> TextTable:
    kinds = {direction.capitalize(): share for direction, share in lines.by_direction.items()}
    if lines.through_corner:
        kinds["Through a corner"] = lines.through_corner
    rows = [
        (kind, *share_cells(each.of_wins), percent(each.of_board)) for kind, each in kinds.items()
    ]
    return TextTable(("Line", "Of winning Sequences", "95% interval", "Of the board's lines"), rows)
