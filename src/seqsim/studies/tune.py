"""Searches a strategy's parameters with CMA-ES, and judges the result on fresh deals."""

import math
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from seqsim.bots.definition import Value, WillNotLoadError, value_text
from seqsim.bots.entrants import Entrants, parse_single, with_parameters
from seqsim.errors import InputError, RunError, suggest
from seqsim.files import PathLike
from seqsim.games.rulebook import BoardSource, RulesSource, Settings
from seqsim.plans.options import (
    DEFAULT_TIME_LIMIT,
    Conditions,
    TableOptions,
    TableSetup,
    parse_count,
)
from seqsim.plans.plan import Plan
from seqsim.report.formats import interval
from seqsim.report.page import Chart, Code, Page, Paragraph, Section, TextTable
from seqsim.runs.folder import RunFolder, new_folder
from seqsim.runs.planning import plan_run
from seqsim.runs.playing import every_seating, fault_report, play_games
from seqsim.runs.rows import together
from seqsim.stats.intervals import POINT, DealSums, Integers, Interval
from seqsim.stats.results import forfeit_count
from seqsim.studies.arguments import entrant_list, one_entrant, searched_list, settle_seed
from seqsim.studies.measures import points_by_deal, sides_held, with_bounds
from seqsim.studies.result import Result
from seqsim.wording import counted, listed, shell_quoted
from seqsim.workers.pool import WorkerPool

if TYPE_CHECKING:
    from matplotlib.figure import Figure


_SHARE_FOR_JUDGING = 0.2
_LEAST_CANDIDATES = 8
_FEWEST_ROUNDS = 4
_GAMES_FOR_A_FAIR_LOOK = 2_000
_DIGITS = 3
_ROWS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Parameter:
    """A parameter to search, and where."""

    name: str
    start: float
    is_whole: bool
    low: float = -math.inf
    high: float = math.inf

    @property
    def step(self) -> float:
        """How far the search first looks."""
        if math.isfinite(self.high - self.low):
            return (self.high - self.low) / 4
        return max(abs(self.start) / 2 or 0.5, self.is_whole)

    def value(self, steps: float) -> str:
        """The value so many steps from the start, as it would be typed."""
        number = self.start + steps * self.step
        rounded = round(number) if self.is_whole else float(f"{number:.{_DIGITS}g}")
        return value_text(min(max(rounded, self.low), self.high))


@dataclass(frozen=True)
class Tuned:
    """The search's result, with scores from the fresh deals alone."""

    setup: TableSetup
    opponents: Sequence[str]
    entrant: str
    searched: list[Parameter]
    values: dict[str, str]
    before: Interval
    after: Interval
    gain: Interval
    search_games: int
    fresh_games: int  # For each of the two.
    search_forfeits: int
    fresh_forfeits: int  # Of both together.

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim tune --json` prints."""
        return {
            "seed": self.setup.seed,
            "entrant": self.entrant,
            "parameters": {name: float(value) for name, value in self.values.items()},
            **with_bounds("gain", self.gain),
            "games": self.fresh_games,
            "search_games": self.search_games,
            **forfeit_count(self.search_forfeits + self.fresh_forfeits),
            "before": with_bounds("score", self.before),
            "after": with_bounds("score", self.after),
        }


def choose_parameters(
    target: str, values: Mapping[str, Value], asked: Sequence[str]
) -> list[Parameter]:
    """The parameters named as NAME or NAME=LOW:HIGH, or else every one that is a number."""
    numbers = {
        name: value
        for name, value in values.items()
        if not isinstance(value, bool | str) and "." not in name
    }
    if not numbers:
        raise InputError(
            f"{target} has no number to tune. Give its function one, as in weight: float = 1.0. "
            "A program lists them under [parameters] in its bot.toml."
        )
    searched = {}
    for text in asked or numbers:
        name, _, span = (part.strip() for part in text.partition("="))
        if name not in numbers:
            raise InputError(f"{target} has no number '{name}' to tune. {suggest(name, numbers)}")
        is_whole = isinstance(numbers[name], int)
        low, high = _parse_span(text, span, is_whole) if span else (-math.inf, math.inf)
        searched[name] = Parameter(name, min(max(numbers[name], low), high), is_whole, low, high)
    return list(searched.values())


def _parse_span(text: str, span: str, is_whole: bool) -> tuple[float, float]:
    try:
        low, high = map(int if is_whole else float, span.split(":"))
    except ValueError:
        low = high = 0
    if not low < high:
        kind = "whole numbers" if is_whole else "numbers"
        raise InputError(f"--param {text} is not a range. Write NAME=LOW:HIGH with {kind}: 0:2.")
    return low, high


class Tuner:
    """One search. Every candidate of a round plays the same deals, and no deal is used twice."""

    def __init__(
        self,
        pool: WorkerPool,
        setup: TableSetup,
        typed: str,
        against: Sequence[str],
        asked: Sequence[str],
    ) -> None:
        self._pool, self._setup, self._against = pool, setup, against
        self._entrant = parse_single(typed)
        own_name = {_label(0): self._entrant.name}
        try:
            planned = self._plan([{}])
        except WillNotLoadError as error:
            name = own_name.get(error.entrant, error.entrant)
            raise WillNotLoadError(name, error.problem) from None
        for name, reason in planned.withdrawal_reasons.items():
            raise InputError(f"{own_name.get(name, name)} cannot take part: {reason}")
        start = next(
            each.members[0] for each in planned.entrants if each.name not in planned.against
        )
        self._searched = choose_parameters(self._entrant.target, start.parameters, asked)
        self._games_a_deal = len(planned.seatings)
        self._next_deal = self._forfeits = 0

    def tune(self, games: int) -> Tuned:
        """Searches and judges within so many games."""
        deals = games // self._games_a_deal
        fresh_deals = int(deals * _SHARE_FOR_JUDGING / 2)
        candidates = max(_LEAST_CANDIDATES, 4 + int(3 * math.log(len(self._searched))))
        turns = (deals - 2 * fresh_deals) // candidates
        if turns < _FEWEST_ROUNDS:
            least = 2 * _FEWEST_ROUNDS * candidates * self._games_a_deal
            raise InputError(f"--games {games:,} is too few to tune with. Give at least {least:,}.")
        affordable = turns * self._games_a_deal // _GAMES_FOR_A_FAIR_LOOK
        rounds = min(max(affordable, min(turns, 12)), 20 + 10 * len(self._searched))
        search_games = rounds * candidates * (turns // rounds) * self._games_a_deal
        fresh_games = fresh_deals * self._games_a_deal
        with self._pool.progress.counting(search_games + 2 * fresh_games, "Tuning"):
            values = self._search(rounds, candidates, turns // rounds)
            search_forfeits = self._forfeits
            (before, after), held = self._play([{}, values], fresh_deals)
        sums = [DealSums(POINT) for _ in range(3)]
        for each, points in zip(sums, (before, after, after - before), strict=True):
            each.add(points, held)
        scores = sums[0].share(), sums[1].share(), sums[2].difference()
        found = self._typed(values), self._searched, values
        counts = search_games, fresh_games, search_forfeits, self._forfeits - search_forfeits
        return Tuned(self._setup, self._against, *found, *scores, *counts)

    def _search(self, rounds: int, candidates: int, deals: int) -> dict[str, str]:
        optimiser = _optimiser(self._searched, candidates, self._setup.seed)
        for number in range(1, rounds + 1):
            points = optimiser.ask()
            totals, held = self._play([self._values(point) for point in points], deals)
            scores = [float(each.mean()) / (POINT * held) for each in totals]
            with warnings.catch_warnings(action="ignore"):
                optimiser.tell(points, [-score for score in scores])
            # The centre averages over many games; the best candidate was partly just lucky.
            values = self._values(optimiser.result.xfavorite)
            self._pool.progress.say(
                f"Round {number} of {rounds}: candidates scored {np.mean(scores):.1%}; "
                f"now at {with_parameters('', values)[1:]}"
            )
        return values

    def _values(self, point: Sequence[float]) -> dict[str, str]:
        return {
            parameter.name: parameter.value(steps)
            for parameter, steps in zip(self._searched, point, strict=False)
        }

    def _typed(self, values: Mapping[str, str]) -> str:
        given = {name.replace("-", "_"): text for name, text in self._entrant.parameters.items()}
        return with_parameters(self._entrant.target, given | dict(values))

    def _plan(self, candidates: Sequence[Mapping[str, str]], deals: int = 1) -> Plan:
        entrants = [f"{_label(n)}={self._typed(values)}" for n, values in enumerate(candidates)]
        games = deals * self._setup.sides
        return plan_run(self._pool, self._setup, entrants, self._against, games)

    def _play(
        self, candidates: Sequence[Mapping[str, str]], deals: int
    ) -> tuple[list[Integers], int]:
        """Each candidate's points by deal, and the sides that it held in each."""
        first, self._next_deal = self._next_deal, self._next_deal + deals
        planned = self._plan(candidates, self._next_deal)
        labels = [_label(number) for number in range(len(candidates))]
        batch = max(_ROWS_AT_ONCE // len(planned.seatings), 1)
        parts = []
        for start in range(first, self._next_deal, batch):
            some = every_seating(planned, range(start, self._next_deal)[:batch])
            played, faults = play_games(self._pool, planned, some)
            if faults and planned.on_error == "stop":
                with new_folder(None, "tune") as path:
                    folder = RunFolder.create(path, planned)
                    folder.store.save_stopped(together(played.stopped) if played.stopped else None)
                typed = planned.entrants[faults[0].entrant].typed
                raise RunError(f"With {typed}\n{fault_report(folder, faults[0])}")
            rows = together(played.parts).rows
            self._forfeits += rows["forfeiter"].count()
            parts.append([points_by_deal(rows, planned, label) for label in labels])
        return list(np.concatenate(parts, axis=1)), sides_held(planned, labels[0])


def _label(number: int) -> str:
    return f"candidate {number + 1}"


def _optimiser(searched: Sequence[Parameter], candidates: int, seed: int) -> Any:
    import cma

    # CMA-ES needs two dimensions, so a lone parameter gets a companion that does nothing.
    spans = [
        [(end - parameter.start) / parameter.step for end in (parameter.low, parameter.high)]
        for parameter in searched
    ]
    spans += [[-math.inf, math.inf]] * (len(searched) == 1)
    generator = np.random.default_rng(seed)
    settings = {
        "popsize": candidates,
        "bounds": [list(ends) for ends in zip(*spans, strict=True)],
        "randn": lambda *shape: generator.standard_normal(shape),
        "seed": math.nan,  # Leaves NumPy's global generator alone.
        "verbose": -9,
    }
    return cma.CMAEvolutionStrategy([0.0] * len(spans), 1.0, settings)


def tune_page(tuned: Tuned) -> Page:
    """The values and scores before and after, and last of all the entrant to paste."""
    rows = [(each.name, value_text(each.start), tuned.values[each.name]) for each in tuned.searched]
    rows.append(("Score (95% interval)", interval(tuned.before), interval(tuned.after)))
    table = TextTable(("", "Before", "After"), rows)
    chart = Chart("scores", partial(_scores_chart, tuned), "The two scores, as in the table.")
    search = f"Tuned on {counted(tuned.search_games, 'game')} against {listed(tuned.opponents)}"
    sections = [
        Section(search, [table, *map(Paragraph, _verdict(tuned)), chart]),
        Section("", [Code(shell_quoted(tuned.entrant))]),
    ]
    return Page("The best parameters found", [], sections, tuned.setup.describe())


def _verdict(tuned: Tuned) -> list[str]:
    gain, low, high = (f"{100 * each:+.1f}" for each in tuned.gain)
    verdict = "too small to tell from none"
    if tuned.gain.excludes(0):
        verdict = "a real gain" if tuned.gain.value > 0 else "a loss, so keep the old values"
    if tuned.fresh_forfeits:
        verdict = "undecided, since forfeits do not show which plays better"
    forfeits = (
        f"Forfeits decided {counted(tuned.search_forfeits, 'game')} of the search and "
        f"{counted(tuned.fresh_forfeits, 'fresh game')}, and count in the scores."
    )
    change = (
        f"On {counted(tuned.fresh_games, 'fresh game')} each, the change is {gain} points "
        f"({low} to {high}): {verdict}."
    )
    return [forfeits, change] if tuned.search_forfeits or tuned.fresh_forfeits else [change]


def _scores_chart(tuned: Tuned) -> "Figure":
    from seqsim.report.charts.style import dot_chart  # The terminal needs no matplotlib.

    return dot_chart(
        ["Before", "After"],
        [tuned.before, tuned.after],
        title=f"Tuning moved the score by {100 * tuned.gain.value:+.1f} points"
        + ("" if tuned.gain.excludes(0) else ", which may be chance"),
        note=f"{counted(tuned.fresh_games, 'fresh game')} each against "
        f"{listed(tuned.opponents)}. Lines are 95% intervals.",
        unit="Share of the points won",
    )


class TuneResult(Result):
    """What `tune_strategy` found."""

    def __init__(self, tuned: Tuned) -> None:
        self._tuned = tuned

    @property
    def entrant(self) -> str:
        """The strategy with its best values, ready to enter."""
        return self._tuned.entrant

    @property
    def table(self) -> pl.DataFrame:
        """A row for each parameter that was searched, with its value before and after."""
        values = self._tuned.values
        rows = [(it.name, float(it.start), float(values[it.name])) for it in self._tuned.searched]
        return pl.DataFrame(rows, ["parameter", "before", "after"], orient="row")

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim tune --json` prints."""
        return self._tuned.summary()

    def _page(self) -> Page:
        return tune_page(self._tuned)

    def _brief(self) -> str:
        return self.entrant


def tune_strategy(
    entrant: PathLike,
    *,
    against: Entrants | Mapping[str, PathLike] = (),
    params: str | Sequence[str] | Mapping[str, tuple[float, float] | None] = (),
    games: int | str = 500_000,
    seed: int | str | None = None,
    players: int | None = None,
    sides: int | None = None,
    rules: RulesSource = "classic",
    board: BoardSource | None = None,
    settings: Settings | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    on_error: str = "stop",
    time_limit: float = DEFAULT_TIME_LIMIT,
    start_limit: float | None = None,
    memory_limit: int | str = "2G",
    warnings: int = 1,
    trust: bool | None = None,
    quiet: bool = False,
) -> TuneResult:
    """Searches a strategy's parameters, as `seqsim tune` does.

    It plays `against` greedy, and searches every number, unless those arguments say otherwise.
    """
    conditions = Conditions(
        workers, cluster, on_error, time_limit, quiet, start_limit, memory_limit, warnings, trust
    )
    count = parse_count(games)
    typed, opponents = one_entrant(entrant, "entrant"), entrant_list(against, "against")
    seed = settle_seed(seed, [typed, *opponents], conditions.trust, quiet)
    setup = TableOptions(seed, players, sides, rules, board, settings).setup()
    searched = searched_list(params)
    with WorkerPool(conditions) as pool:
        return TuneResult(Tuner(pool, setup, typed, opponents or ["greedy"], searched).tune(count))
