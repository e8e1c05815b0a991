"""The sections of a run's report that are about the game. None is one that does not apply."""

from functools import partial

from seqsim.report.charts.board_map import board_map
from seqsim.report.charts.games import endings_chart, lengths_chart, luck_chart, turn_order_chart
from seqsim.report.formats import interval, percent, share_cells
from seqsim.report.page import Block, Chart, Fold, Paragraph, Section, Table
from seqsim.report.run.analysis import RunAnalysis
from seqsim.report.run.findings import busiest_space, corner_finding, length_finding, luck_finding
from seqsim.stats.luck import Luck
from seqsim.stats.results import Results
from seqsim.stats.winning_lines import WinningLines
from seqsim.wording import counted

_ENDINGS = {
    "won": "Won",
    "tie": "Tied",
    "turn-limit": "Drawn at the turn limit",
    "forfeit": "Forfeited",
}
_ALWAYS_LISTED = ("won", "turn-limit")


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
    details.append(Table(("Ending", "Games", "Share", "95% interval"), rows))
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
    table = Table((luck.title, "Score", "95% interval", "Times seen", "Mean turns"), rows)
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


def _kinds_of_line(lines: WinningLines) -> Table:
    kinds = {direction.capitalize(): share for direction, share in lines.by_direction.items()}
    if lines.through_corner:
        kinds["Through a corner"] = lines.through_corner
    rows = [
        (kind, *share_cells(each.of_wins), percent(each.of_board)) for kind, each in kinds.items()
    ]
    return Table(("Line", "Of winning Sequences", "95% interval", "Of the board's lines"), rows)
