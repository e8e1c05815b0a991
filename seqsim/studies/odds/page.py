"""An answer in words, with a chart of the chance against the number of cards."""

from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from seqsim.report.formats import bounds, chance_text, decimals_for, percent
from seqsim.report.page import Chart, Page, Section, Table
from seqsim.studies.odds.answer import Answer
from seqsim.studies.odds.claim import Claim
from seqsim.studies.odds.question import Question
from seqsim.wording import counted, listed

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CHART_NAME = "chance-by-cards"
_LONGEST_FRACTION = 30  # Characters.
_NEARLY_SURE = Fraction(9_999, 10_000)


def odds_page(answer: Answer) -> Page:
    """The conditions as they were understood, and the answer."""
    question = answer.question
    rows = [(str(each), f"{question.copies(each.group):,}") for each in question.conditions]
    table = Table(("Condition", "Such cards in the deck"), rows)
    description = "The exact chance for each number of cards."
    chart = Chart(CHART_NAME, partial(_curve_chart, answer), description)
    lead = [_exact(answer), *([answer.why_never] if answer.why_never else []), _simulated(answer)]
    if answer.claim:
        lead.append(_judged(answer.claim, answer.exact))
    subtitle = f"{question.setup.describe()} {_draw(question)}."
    return Page("The odds", lead, [Section("", [table, chart])], subtitle, lead_title="Answer")


def shown_chance(chance: Fraction) -> str:
    """A chance that is all but certain is not shown as 100%."""
    if chance in (0, 1):
        return percent(float(chance), 0)
    return "over 99.99%" if chance > _NEARLY_SURE else chance_text(chance)


def _draw(question: Question) -> str:
    seen = f", with {len(question.seen):,} seen" if question.seen else ""
    return f"{counted(question.cards, 'card')} from {question.pile.total():,}{seen}"


def _exact(answer: Answer) -> str:
    fraction = str(answer.exact)
    is_readable = 1 < len(fraction) <= _LONGEST_FRACTION
    return f"The chance is {shown_chance(answer.exact)}{f', or exactly {fraction}' * is_readable}."


def _simulated(answer: Answer) -> str:
    share, verdict = answer.simulated, "agrees" if answer.agrees else "DISAGREES"
    decimals = max(decimals_for(share), 2)
    return (
        f"The engine's shuffle {verdict}: {percent(share.value, decimals)} "
        f"({bounds(share, decimals)}) in {counted(answer.games, 'deal')}."
    )


def _judged(claim: Claim, exact: Fraction) -> str:
    if claim.holds(exact):
        return f"The claim of {claim.text} holds."
    why = "does not round to it" if claim.unit else "is not exactly that"
    return f"The claim of {claim.text} FAILS: the exact chance {why}."


def _curve_chart(answer: Answer) -> "Figure":
    from seqsim.report.charts.odds import curve_chart  # The terminal needs no matplotlib.

    question = answer.question
    seen = f" Seen: {counted(len(question.seen), 'card')}." if question.seen else ""
    return curve_chart(
        {cards: float(chance) for cards, chance in answer.curve.items()},
        note=f"The exact chance of {listed(question.conditions)}, drawing from "
        f"{counted(question.pile.total(), 'card')}.{seen} Rules: {question.setup.rules.name}.",
        marked=question.cards,
        title=f"With {counted(question.cards, 'card')}, the chance is {shown_chance(answer.exact)}",
    )
