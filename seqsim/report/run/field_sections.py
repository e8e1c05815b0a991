"""The sections of a run's report that are about its entrants. None is one that does not apply."""

from functools import partial

from seqsim.report.charts.scores import elo_ratings, pairing_matrix, win_rates
from seqsim.report.formats import share_cells
from seqsim.report.names import shown_withdrawals
from seqsim.report.page import Block, Chart, Note, Paragraph, Section, Table
from seqsim.report.run.analysis import RunAnalysis
from seqsim.report.run.findings import cycle_finding, forfeit_finding
from seqsim.report.run.results_text import forfeits_blocks, standings_blocks
from seqsim.stats.intervals import Interval
from seqsim.stats.results import Results
from seqsim.wording import listed

_MOST_PAIRING_ROWS = 30
_MANY_PAIRINGS = 20
_ELO = (
    "Elo puts all the games on one scale, and allows for turn order. An entrant "
    "that is 100 points ahead of another wins about 64 games to its 36."
)


def standings_section(analysis: RunAnalysis) -> Section:
    """Scores and ratings."""
    results = analysis.results
    blocks = standings_blocks(results, shown_withdrawals(analysis.plan))
    draw = partial(win_rates, results)
    blocks.append(Chart("win-rates", draw, "Each entrant's score, with its 95% interval"))
    if len(results.entrants) > 1 and results.forfeited < results.games:
        draw = partial(elo_ratings, results)
        blocks += [Paragraph(_ELO), Chart("elo", draw, "Each entrant's Elo, with its 95% interval")]
    return Section("Standings", blocks)


def pairings_section(analysis: RunAnalysis) -> Section | None:
    """Who beats whom."""
    results = analysis.results
    if len(results.entrants) == 1:
        return None
    description = "Each entrant's score against each other"
    blocks: list[Block] = [Chart("pairing-matrix", partial(pairing_matrix, results), description)]
    if sentence := _cycles(analysis):
        blocks.append(Paragraph(sentence))
    if analysis.plan.pairings >= _MANY_PAIRINGS:
        blocks.append(
            Paragraph(
                f"There are {analysis.plan.pairings:,} pairings, each judged alone. Of those "
                "between equals, expect about one in twenty to look decided by chance."
            )
        )
    rows = _pairing_rows(results)
    if len(rows) <= _MOST_PAIRING_ROWS:
        blocks.append(Table(("Entrant", "Against", "Score", "95% interval", "Games"), rows, (0, 1)))
    return Section("Who beats whom", blocks)


def _cycles(analysis: RunAnalysis) -> str:
    plan = analysis.plan
    could_have_one = plan.sides == 2 and len(plan.entrants) > 2 and not plan.against
    none = (
        "These games show no rock-paper-scissors cycle: there are no three entrants of which "
        "each clearly beats the next."
    )
    return cycle_finding(analysis.results) or (none if could_have_one else "")


def _pairing_rows(results: Results) -> list[tuple[str, ...]]:
    """A pairing of two is given once, from the side of the better placed."""
    places = {name: place for place, name in enumerate(results.standings["entrant"])}
    rows: list[tuple[str, ...]] = []
    for entrant, opponents, games, *estimate in results.pairings.iter_rows():
        if len(opponents) > 1 or places[entrant] < places[opponents[0]]:
            score = share_cells(Interval(*estimate))
            rows.append((entrant, listed(opponents), *score, f"{games:,}"))
    return rows


def forfeits_section(analysis: RunAnalysis) -> Section | None:
    """Who failed, how often and why."""
    note = Note("The figures for Elo, turn order, length and luck leave these games out.")
    blocks = forfeits_blocks(analysis.results, shown_withdrawals(analysis.plan), note)
    return Section("Forfeits", [Paragraph(forfeit_finding(analysis)), *blocks]) if blocks else None
