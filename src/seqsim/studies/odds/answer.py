"""The exact answer to a question, beside any claim and what the engine's own shuffle gives."""

import re
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial
from numbers import Real
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import polars as pl

from seqsim.arguments import switch, whole_number, wrong_type
from seqsim.engine.seeds import seed_keys
from seqsim.errors import InputError
from seqsim.files import PathLike, new_file, write_new_file
from seqsim.games.rulebook import BoardSource, RulesSource, Settings
from seqsim.plans.options import TableOptions, parse_count
from seqsim.progress import Progress
from seqsim.report.formats import bounds, chance_text, decimals_for, percent
from seqsim.report.page import Chart, Page, Section, TextTable
from seqsim.rules.cards import folded
from seqsim.rules.text import quoted
from seqsim.stats.intervals import Interval, wilson
from seqsim.studies.agreement import sample_agrees
from seqsim.studies.arguments import text_list
from seqsim.studies.measures import with_bounds
from seqsim.studies.odds.counting import TooLargeError, chances_by_cards
from seqsim.studies.odds.question import Question, read_question
from seqsim.studies.result import Result
from seqsim.wording import counted, listed

if TYPE_CHECKING:
    from matplotlib.figure import Figure


_NUMBER = r"[0-9]{1,30}(?:\.[0-9]{1,30})?|\.[0-9]{1,30}"
_DECIMAL = re.compile(rf"((?:{_NUMBER})(?:e-[0-9]{{1,2}})?) ?(%|percent|per cent)?")
_ONE_IN = re.compile(rf"(?:1|one) in ([1-9][0-9]{{0,2}}(?:,[0-9]{{3}}){{1,9}}|{_NUMBER})")
_FRACTION = re.compile(r"([0-9]{1,400}) ?[/⁄] ?([1-9][0-9]{0,400})")
_FIGURES_OF_LONG_ODDS = 3

_CARDS_AT_ONCE = 1_000_000
_CARDS_WORTH_A_BAR = 20_000_000
_SHORTEST_CURVE = 30

CHART_NAME = "chance-by-cards"
_LONGEST_FRACTION = 30  # Characters.
_NEARLY_SURE = Fraction(9_999, 10_000)


class Claim(NamedTuple):
    """A figure, and the worth of its last digit, which is 0 for an exact claim."""

    text: str
    figure: Fraction
    unit: Fraction
    is_one_in: bool = False  # The figure is then 1 over the chance.

    def holds(self, exact: Fraction) -> bool:
        """Whether the exact value rounds to the claim. A half rounds up."""
        if self.is_one_in and not exact:
            return False
        gap = (1 / exact if self.is_one_in else exact) - self.figure
        return gap == 0 or -self.unit <= 2 * gap < self.unit


def read_claim(typed: str) -> Claim:
    """From 44%, 0.44, 1 in 13 or 1/13."""
    text = folded(typed)
    if found := _DECIMAL.fullmatch(text.replace(",", ".")):
        figure, unit = (each / (100 if found[2] else 1) for each in _with_unit(found[1]))
        if figure <= 1:  # A bare 0 or 1 says never or always, and is no rounded figure.
            return Claim(text, figure, unit if unit < 1 else Fraction(0))
    elif found := _ONE_IN.fullmatch(text):
        digits = found[1].replace(",", "")
        figure, unit = _with_unit(digits)
        if digits.isdigit():  # In 147,000 the zeros are no digits of the claim.
            unit *= 10 ** max(len(digits) - max(len(digits.rstrip("0")), _FIGURES_OF_LONG_ODDS), 0)
        if figure >= 1:
            return Claim(text, figure, unit, is_one_in=True)
    elif (found := _FRACTION.fullmatch(text)) and int(found[1]) <= int(found[2]):
        return Claim(text, Fraction(int(found[1]), int(found[2])), Fraction(0))
    raise InputError(
        f'--claim must be a chance, such as 44%, 0.44, "1 in 13" or 1/13, not {quoted(typed)}.'
    )


def _with_unit(number: str) -> tuple[Fraction, Fraction]:
    decimal = Decimal(number)
    return Fraction(decimal), Fraction(10) ** int(decimal.as_tuple().exponent)


@dataclass(frozen=True)
class Answer:
    """`chances` is by the number of cards, from none to those asked about."""

    question: Question
    claim: Claim | None
    chances: list[Fraction]
    hits: int
    games: int

    @property
    def exact(self) -> Fraction:
        """The chance that was asked for."""
        return self.chances[-1]

    @property
    def why_never(self) -> str | None:
        """The cause of a chance of 0."""
        if self.exact:
            return None
        question = self.question
        for condition in question.conditions:
            if condition.least > (copies := question.copies(condition.group)):
                are_seen = not condition.group.cards.isdisjoint(question.seen)
                held = f"{counted(copies, 'such card')}{' besides those seen' * are_seen}"
                return f"{condition} cannot be met: the deck has {held}."
        every = "every condition" if len(question.conditions) > 1 else "the condition"
        return f"No draw of {counted(question.cards, 'card')} can meet {every}."

    @property
    def simulated(self) -> Interval:
        """The share of the engine's shuffles that met the conditions."""
        return wilson(self.hits / self.games, self.games)

    @property
    def agrees(self) -> bool:
        """Whether luck explains the gap between the two."""
        return sample_agrees(self.hits, self.games, self.exact)

    @property
    def holds(self) -> bool | None:
        """Whether the claim does, if there is one."""
        return self.claim.holds(self.exact) if self.claim else None

    @cached_property
    def curve(self) -> dict[int, Fraction]:
        """The chance for each number of cards, and past those asked about if that is quick."""
        question, pile = self.question, self.question.pile
        most = min(max(2 * question.cards, _SHORTEST_CURVE), pile.total())
        try:
            chances = chances_by_cards(pile, question.conditions, most)
        except TooLargeError:
            chances = self.chances
        return dict(enumerate(chances[1:], start=1))

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim odds --json` prints."""
        question = self.question
        return {
            "conditions": list(map(str, question.conditions)),
            "cards": question.cards,
            "seen": list(question.seen),
            "deck": question.pile.total(),
            "exact": float(self.exact),
            "fraction": str(self.exact),
            "why_never": self.why_never,
            **with_bounds("simulated", self.simulated),
            "games": self.games,
            "seed": question.setup.seed,
            "agrees": self.agrees,
            **({"claim": self.claim.text, "holds": self.holds} if self.claim else {}),
        }


def answer(question: Question, claim: Claim | None, games: int, progress: Progress) -> Answer:
    """Counts first, so that a question which is too large is refused before any shuffle."""
    chances = chances_by_cards(question.pile, question.conditions, question.cards)
    is_long = games * question.cards > _CARDS_WORTH_A_BAR
    bar = progress.counting(games, "Shuffling") if is_long else nullcontext()
    with progress.explaining_compiles(), bar:
        return Answer(question, claim, chances, _count_hits(question, games, progress), games)


def _count_hits(question: Question, games: int, progress: Progress) -> int:
    """In how many of the engine's first shuffles the cards meet every condition."""
    from seqsim.games.stepper import new_stepper  # It needs the compiler.

    setup, names, copies = question.setup, list(question.deck.copies), question.pile
    draw_from = resolve_name(question.deck.shuffler_at)
    stepper = new_stepper(setup.rules, setup.players, setup.sides, setup.seed)
    pile = np.repeat(np.arange(len(names), dtype=np.int64), [copies[name] for name in names])
    members = [np.isin(names, list(each.group.cards)) for each in question.conditions]
    hits, at_once = 0, _CARDS_AT_ONCE // question.cards
    for first in range(0, games, at_once):
        deals = range(first, min(first + at_once, games))
        drawn = np.empty((len(deals), question.cards), np.int32)
        draw_from(stepper.table, pile, seed_keys(setup.seed)[0], first, drawn)
        for condition, is_member in zip(question.conditions, members, strict=True):
            held = is_member[drawn].sum(axis=1)
            most = question.cards if condition.most is None else condition.most
            drawn = drawn[(condition.least <= held) & (held <= most)]
        hits += len(drawn)
        progress.add(len(deals))
        progress.show()
    return hits


def odds_page(answer: Answer) -> Page:
    """The conditions as they were understood, and the answer."""
    question = answer.question
    rows = [(str(each), f"{question.copies(each.group):,}") for each in question.conditions]
    table = TextTable(("Condition", "Such cards in the deck"), rows)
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


class OddsResult(Result):
    """What `odds_of` worked out."""

    def __init__(self, found: Answer) -> None:
        self._answer = found

    @property
    def exact(self) -> float:
        """The chance."""
        return float(self.fraction)

    @property
    def fraction(self) -> Fraction:
        """The chance, with no rounding."""
        return self._answer.exact

    @property
    def holds(self) -> bool | None:
        """Whether the chance rounds to the claim, or None if there was no claim."""
        return self._answer.holds

    @property
    def table(self) -> pl.DataFrame:
        """A row for each number of cards, with its exact chance."""
        rows = [(cards, float(it), str(it)) for cards, it in self._answer.curve.items()]
        return pl.DataFrame(rows, ["cards", "exact", "fraction"], orient="row")

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim odds --json` prints."""
        return self._answer.summary()

    def _page(self) -> Page:
        return odds_page(self._answer)

    def _brief(self) -> str:
        return shown_chance(self.fraction)


def odds_of(
    *conditions: str | Iterable[str],
    cards: int | None = None,
    seen: str | Iterable[str] | None = None,
    claim: str | float | Fraction | None = None,
    games: int | str = 100_000,
    seed: int | str = 0,
    players: int | None = None,
    sides: int | None = None,
    rules: RulesSource = "classic",
    board: BoardSource | None = None,
    settings: Settings | None = None,
    quiet: bool = False,
) -> OddsResult:
    """The chance that some cards meet every condition, such as "jack>=1", as in `seqsim odds`.

    Without `cards`, they are an opening hand. The `seen` cards are out of the deck. The answer is
    checked on as many of the engine's shuffles as `games`. A claim that fails raises nothing.
    """
    setup = TableOptions(seed, players, sides, rules, board, settings).setup()
    count = parse_count(games)
    progress, wanted = Progress(switch(quiet, "quiet")), "text such as 'jack>=1', or a list of it"
    asked = [text for given in conditions for text in text_list(given, "A condition", wanted)]
    gone = [] if seen is None else text_list(seen, "seen", "the names of cards, as in '7H JD'")
    drawn = None if cards is None else whole_number(cards, "cards")
    if isinstance(claim, bool) or not isinstance(claim, str | Real | Decimal | None):
        raise wrong_type("claim", "a chance, such as '44%' or 0.44", claim)
    claimed = None if claim is None else read_claim(str(claim))
    return OddsResult(answer(read_question(setup, asked, gone, drawn), claimed, count, progress))


def plot_file(given: PathLike) -> Path:
    """The file that `--plot` names, if it can take the chart."""
    path = new_file(given, "--plot")
    if path.suffix.lower() != ".png":
        raise InputError(
            f"--plot writes a PNG picture, so end its name in .png, not '{path.name}'."
        )
    return path


def write_plot(odds: OddsResult, path: Path) -> None:
    """Saves the chart of the chance against the number of cards."""
    from seqsim.report.charts.style import as_png  # An answer alone needs no matplotlib.

    write_new_file(path, "--plot", as_png(odds.charts()[CHART_NAME]))
