"""A finished verification in words, tables and charts."""

from collections.abc import Sequence
from functools import partial

from matplotlib.figure import Figure

from seqsim.games.odds import Claim, Fact, OddsTable
from seqsim.games.sequence.rules import SequenceRules
from seqsim.games.spec import find_game
from seqsim.report.charts import odds as odds_charts
from seqsim.report.charts import style
from seqsim.report.formats import bounds, chance_text, decimals_for, percent
from seqsim.report.page import (
    Block,
    Chart,
    Fold,
    Note,
    Page,
    Paragraph,
    Section,
    TextTable,
    unfolded,
)
from seqsim.report.run.odds_sections import (
    facts_blocks,
    lines_blocks,
    meaning_of,
    table_chart,
)
from seqsim.report.run.screen import first_few
from seqsim.stats.intervals import Interval
from seqsim.studies.agreement import SEEDS_PER_FALSE_ALARM
from seqsim.studies.verify.verification import Check, Verification
from seqsim.wording import counted

CLAIMS_NAME = "claims"
_FAILURES = "What fails"
_RESULT_HEADERS = ("Holds", "Exact", "Simulated", "95% interval")
_MOST_FAILURES_SHOWN = 20
_CLAIM_HEIGHT = 0.42  # Inches.
_GUIDE = (
    "The guide is the account of the classic game that seqsim was built from, with the counts and "
    "chances that it quotes."
)
_FAILING = (
    "About one 95% interval in 20 misses by chance, so a check fails only beyond a wider bound, "
    f"which a correct engine crosses for at most one seed in {SEEDS_PER_FALSE_ALARM:,}."
)


def verification_page(verification: Verification) -> Page:
    """The report and the screen alike."""
    setup = verification.setup
    return Page(
        title=f"The odds of {find_game(setup.rules.game).title}, verified",
        subtitle=setup.describe(),
        lead=[*_verdict(verification), *setup.rules.notices()],
        lead_title="Verdict",
        sections=_sections(verification),
    )


def odds_section(verification: Verification) -> Section:
    """The same within a run's report: the verdict, any failure, and a fold for each table."""
    blocks: list[Block] = [Paragraph(" ".join(_verdict(verification)))]
    for part in _sections(verification):
        is_open = part.title == _FAILURES
        blocks += part.blocks if is_open else [Fold(part.title, list(unfolded(part.blocks)))]
    return Section("The game's odds", blocks)


def _sections(verification: Verification) -> list[Section]:
    odds = verification.odds
    estimates = {key: each.simulated for key, each in verification.checks.items() if each.simulated}
    sample = odds_charts.Sample(estimates, counted(verification.games, odds.trial))
    sections = [_failures_section(verification.failures)] if verification.failures else []
    if odds.claims:
        sections.append(_claims(verification))
    for table in odds.tables:
        rows = _sampled_table(table, verification)
        figures = Fold("The figures as a table", [Note(table.note), rows])
        sections.append(Section(table.title, [table_chart(table, sample), figures]))
    if board := lines_blocks(verification.setup.rules, odds):
        sections.append(Section("The board", board))
    if not odds.claims:
        sections.append(Section("Counts", facts_blocks(odds)))
    return [*sections, Section("When a check fails", [Note(_FAILING)])]


def _verdict(verification: Verification) -> list[str]:
    odds, checks = verification.odds, verification.checks.values()
    findings = []
    if odds.claims:
        failed = [meaning_of(check.truth) for check in verification.headline if not check.holds]
        claims, verb = len(odds.claims), "fails" if len(failed) == 1 else "fail"
        findings.append(
            f"{len(failed)} of the rules guide's {claims} claims {verb}: {first_few(failed)}."
            if failed
            else f"All {claims} of the rules guide's claims hold."
        )
    misses = sum(not check.sample_agrees for check in checks)
    verdict = f"disagrees with {misses} of the" if misses else "agrees with all"
    findings.append(
        f"What the engine deals {verdict} {len(odds.chances)} exact chances, each sampled over "
        f"{counted(verification.games, odds.trial)}."
    )
    if odds.claims:
        findings.append(_GUIDE)
    elif isinstance(verification.setup.rules, SequenceRules):
        findings.append(f"{_GUIDE} These are other rules, so its claims are not checked.")
    return findings


def _claims(verification: Verification) -> Section:
    rows = [
        (meaning_of(check.truth), _claim_text(check.claim), *_results(check))
        for check in verification.headline
    ]
    description = "How far the guide's chances and the simulated ones lie from the exact values."
    chart = Chart(CLAIMS_NAME, partial(_claims_chart, verification), description)
    table = TextTable(("Claim", "Guide", *_RESULT_HEADERS), rows)
    return Section("The guide's claims", [chart, Fold("Every claim", [table])])


def _sampled_table(table: OddsTable, verification: Verification) -> TextTable:
    is_wide = len(table.columns) > 1
    rows = [
        (label, *[name] * is_wide, *_results(verification.checks[chance.id]))
        for name, chances in table.columns.items()
        for label, chance in zip(table.rows, chances, strict=True)
    ]
    headers = (table.heading, *["Chance of"] * is_wide, *_RESULT_HEADERS)
    return TextTable(headers, rows, left=range(1 + is_wide))


def _failures_section(failures: Sequence[Check]) -> Section:
    rows = [
        (meaning_of(check.truth), *_results(check)[1:], _objection(check))
        for check in failures[:_MOST_FAILURES_SHOWN]
    ]
    blocks: list[Block] = [TextTable(("Check", *_RESULT_HEADERS[1:], "Why"), rows, left=(0, 4))]
    if len(failures) > len(rows):
        blocks.append(Note(f"And {len(failures) - len(rows):,} more: see checks.csv."))
    return Section(_FAILURES, blocks)


def _objection(check: Check) -> str:
    objections = []
    if check.claim and not check.guide_agrees:
        detail = f" ({check.claim.detail})" if check.claim.detail else ""
        objections.append(f"the guide says {_claim_text(check.claim)}{detail}")
    if not check.sample_agrees:
        objections.append("the sample is too far off")
    return "; ".join(objections)


def _results(check: Check) -> tuple[str, str, str, str]:
    truth, sample = check.truth, check.simulated
    exact = f"{truth.exact:,}" if isinstance(truth, Fact) else chance_text(truth.exact)
    holds = "yes" if check.holds else "NO"
    if sample is None:
        return holds, exact, "", ""
    simulated = chance_text(sample.value) if sample.value else "never"
    return holds, exact, simulated, bounds(sample, max(decimals_for(sample), 2))


def _claim_text(claim: Claim | None) -> str:
    if claim is None:
        return ""
    if claim.reading == "percent":
        return percent(float(claim.figure), 0)
    if claim.reading == "below":
        return f"under {claim.figure}"
    return str(claim.figure).replace("/", " in ")


@style.chart_style()
def _claims_chart(verification: Verification) -> Figure:
    checks = [check for check in verification.headline if check.claim and check.simulated]
    claimed, sampled = zip(*map(_points_off, checks), strict=True)
    rows = range(len(checks))
    furthest = max(rows, key=lambda row: abs(claimed[row]))
    figure, axes = style.new_chart(
        f"The guide's chances are at most {abs(claimed[furthest]):.2f} points from the exact ones",
        "The guide rounds, so it may be half a point off. Each dot is "
        f"from {counted(verification.games, verification.odds.trial)}.",
        style.AXIS_HEIGHT + odds_charts.LEGEND_HEIGHT + _CLAIM_HEIGHT * len(checks),
    )
    keys = {
        "Exact": axes.axvline(0, color=style.MUTED, linewidth=1, linestyle="--"),
        "The guide": axes.scatter(claimed, rows, marker="D", s=52, color=style.NEUTRAL),
        odds_charts.SAMPLED: odds_charts.draw_samples(axes, rows, sampled),
    }
    accent = style.GOLD if checks[furthest].holds else style.SUIT_RED
    axes.scatter(claimed[furthest], furthest, marker="D", s=72, color=accent)
    for row, check in enumerate(checks):
        text = f"{chance_text(check.truth.exact)}\nguide: {_claim_text(check.claim)}"
        style.write_beside(axes, row, text if check.holds else f"FAILS: {text}", row == furthest)
    style.label_rows(axes, [check.truth.meaning for check in checks], accents=[furthest])
    axes.set_xlabel("Percentage points from the exact value")
    odds_charts.add_legend(figure, keys)
    return figure


def _points_off(check: Check) -> tuple[float, Interval]:
    assert check.claim
    assert check.simulated
    exact = float(check.truth.exact)
    sampled = Interval(*(100 * (bound - exact) for bound in check.simulated))
    return 100 * (float(check.claim.figure) - exact), sampled
