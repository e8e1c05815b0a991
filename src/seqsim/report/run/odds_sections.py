"""A game's probability tables and their charts, as parts of a report."""

from functools import partial

from seqsim.games.odds import Chance, Fact, Odds, OddsTable
from seqsim.games.spec import find_game
from seqsim.report.charts.games import board_map
from seqsim.report.charts.odds import Sample, odds_chart
from seqsim.report.page import Block, Chart, Note, TextTable
from seqsim.rules.model import Rules
from seqsim.wording import counted

LINES_NAME = "lines-through-spaces"


def table_chart(table: OddsTable, sample: Sample | None = None) -> Chart:
    """One table of chances as bars."""
    return Chart(table.name, partial(odds_chart, table, sample), f"{table.title}. {table.note}")


def lines_blocks(rules: Rules, odds: Odds) -> list[Block]:
    """The board as a heat map, if the game has one."""
    board = find_game(rules.game).board(rules)
    if board is None:
        return []
    note = f"Under each space's face: how many lines of {board.geometry.line} can use it."
    most, fewest = max(odds.lines_through), min(odds.lines_through)
    title = f"The best spaces lie on {counted(most, 'line')}, and the worst on {fewest or 'none'}"
    if most == fewest:
        title = f"Every space lies on {counted(most, 'line')}"
    draw = partial(board_map, board, odds.lines_through, title=title, note=note)
    return [Chart(LINES_NAME, draw, "A map of the board, with the lines through each space.")]


def facts_blocks(odds: Odds) -> list[Block]:
    """What was counted, and what could not be."""
    rows = [(meaning_of(fact), f"{fact.exact:,}") for fact in odds.facts]
    return [TextTable(("Count", "Exact"), rows), *map(Note, odds.remarks)]


def meaning_of(truth: Fact | Chance) -> str:
    """What a value is the value of."""
    detail = truth.detail if isinstance(truth, Fact) else ""
    return f"{truth.meaning}: {detail}" if detail else truth.meaning
