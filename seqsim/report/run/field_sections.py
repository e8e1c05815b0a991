"""The sections of a run's report that are about its entrants. None is one that does not apply."""

from functools import partial

from seqsim.report.charts.scores import elo_ratings, pairing_matrix, win_rates
from seqsim.report.formats import share_cells
from seqsim.report.page import Block, Chart, Fold, Note, Paragraph, Section, Table
from seqsim.report.run.analysis import RunAnalysis
from seqsim.report.run.findings import cycle_finding
from seqsim.report.run.results_text import forfeits_blocks, standings_blocks
from seqsim.runs.names import shown_withdrawals
from seqsim.stats.intervals import Interval
from seqsim.stats.results import Results
from seqsim.wording import listed

_MOST_PAIRING_ROWS = 30
_MANY_PAIRINGS = 20
_ELO = (
    "Elo puts all the games on one scale, and allows for turn order. An entrant "
    "that is 100 points ahead of another wins about 64 games to its 36."
)


def standings_section(analysis: RunAnalysis) -> Section | None:
    """Scores and ratings."""
    results = analysis.results
    if len(results.entrants) == 1:
        return None
    table = standings_blocks(results, shown_withdrawals(analysis.plan))
    blocks: list[Block] = [scores_chart(results), Fold("The standings as a table", table)]
    if results.forfeited < results.games:
        chart = Chart(
            "elo", partial(elo_ratings, results), "Each entrant's Elo, with its interval."
        )
        blocks.append(Fold("Elo ratings", [Paragraph(_ELO), chart]))
    return Section("Standings", blocks)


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
    details: list[Block] = []
    if len(rows := _pairing_rows(results)) <= _MOST_PAIRING_ROWS:
        headers = ("Entrant", "Against", "Score", "95% interval", "Games")
        details.append(Table(headers, rows, (0, 1)))
    if sentence := _no_cycle(analysis):
        details.append(Paragraph(sentence))
    if analysis.plan.pairings >= _MANY_PAIRINGS:
        details.append(
            Paragraph(
                f"There are {analysis.plan.pairings:,} pairings, each judged alone. Of those "
                "between equals, expect about one in twenty to look decided by chance."
            )
        )
    if len(results.entrants) == 2:  # The standings have said it all.
        return Section("", [Fold("Head to head", [chart, *details])])
    return Section("Who beats whom", [chart, Fold("More on the pairings", details)])


def _no_cycle(analysis: RunAnalysis) -> str:
    plan = analysis.plan
    could_have_one = plan.sides == 2 and len(plan.entrants) > 2 and not plan.against
    none = (
        "These games show no rock-paper-scissors cycle: there are no three entrants of which "
        "each clearly beats the next."
    )
    return none if could_have_one and not cycle_finding(analysis.results) else ""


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
    note = Note("The figures for turn order, length and luck leave these games out.")
    blocks = forfeits_blocks(analysis.results, shown_withdrawals(analysis.plan), note)
    return Section("Forfeits", blocks) if blocks else None
