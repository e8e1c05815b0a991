"""The sections of a run's report that are about its entrants. None is one that does not apply."""

from seqsim.report.charts.scores import elo_ratings, pairing_matrix, win_rates
from seqsim.report.formats import bounds, decimals_for, percent
from seqsim.report.page import Block, Bullets, Chart, Paragraph, Section, Table
from seqsim.report.run.analysis import RunAnalysis
from seqsim.report.run.findings import cycle_finding, forfeit_finding
from seqsim.report.run.results_text import standings_columns, standings_notes
from seqsim.stats.intervals import Interval
from seqsim.stats.results import Results
from seqsim.wording import listed

_MOST_PAIRING_ROWS = 30
_MANY_PAIRINGS = 20


def standings_section(analysis: RunAnalysis) -> Section:
    """Scores and ratings."""
    results = analysis.results
    headers, columns = zip(
        *standings_columns(results, analysis.plan.withdrawal_reasons), strict=True
    )
    blocks: list[Block] = [
        Table(headers, list(zip(*columns, strict=True)), left=(1,)),
        *map(Paragraph, standings_notes(results)),
        Chart("win-rates", win_rates(results), "Each entrant's score, with its 95% interval"),
    ]
    if len(results.entrants) > 1:
        blocks += [
            Paragraph(
                "Elo puts all the games on one scale, and allows for turn order. An entrant "
                "that is 100 points ahead of another wins about 64 games to its 36."
            ),
            Chart("elo", elo_ratings(results), "Each entrant's Elo, with its 95% interval"),
        ]
    return Section("Standings", blocks)


def pairings_section(analysis: RunAnalysis) -> Section | None:
    """Who beats whom."""
    results = analysis.results
    if len(results.entrants) == 1:
        return None
    blocks: list[Block] = [
        Chart("pairing-matrix", pairing_matrix(results), "Each entrant's score against each other")
    ]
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
            score = Interval(*estimate)
            value = percent(score.value, decimals_for(score))
            rows.append((entrant, listed(opponents), value, bounds(score), f"{games:,}"))
    return rows


def forfeits_section(analysis: RunAnalysis) -> Section | None:
    """Who failed, how often and why."""
    forfeits, withdrawn = analysis.results.forfeits, analysis.plan.withdrawal_reasons
    if forfeits.is_empty() and not withdrawn:
        return None
    blocks: list[Block] = [Paragraph(forfeit_finding(analysis))]
    if not forfeits.is_empty():
        rows = [(entrant, cause, f"{games:,}") for entrant, cause, games in forfeits.iter_rows()]
        blocks += [
            Table(("Entrant", "Cause", "Games"), rows, left=(0, 1)),
            Paragraph("The figures for turn order, length and luck leave these games out."),
        ]
    if withdrawn:
        reasons = sorted(withdrawn.items())
        blocks.append(Bullets([f"{name} was withdrawn: {reason}" for name, reason in reasons]))
    return Section("Forfeits", blocks)
