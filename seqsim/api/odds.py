"""Works out the chance that some cards meet some conditions."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from pathlib import Path
from typing import Any

import polars as pl

from seqsim.api.arguments import text_list
from seqsim.api.new_file import new_file, write_new_file
from seqsim.api.result import Result
from seqsim.errors import InputError
from seqsim.files import PathLike
from seqsim.games.rulebook import BoardSource, RulesSource, Settings
from seqsim.progress import Progress
from seqsim.report.page import Page
from seqsim.rules.python_values import wrong_type
from seqsim.runs.options import TableOptions, parse_count, switch, whole_number
from seqsim.studies.odds.answer import Answer, answer
from seqsim.studies.odds.claim import read_claim
from seqsim.studies.odds.page import CHART_NAME, odds_page, shown_chance
from seqsim.studies.odds.question import read_question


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
