"""Plays strong players at a table, and fits the numbers that make chances come true there."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pkgutil import resolve_name
from typing import NamedTuple

import loky
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, softmax

from seqsim.engine.table import NONE
from seqsim.games.sequence.constants import CHANCE_TERMS
from seqsim.games.sequence.fits import UNCORRECTED, Fit, FitTable
from seqsim.games.sequence.model import spectator
from seqsim.games.sequence.model.judge import STRETCHES
from seqsim.games.sequence.model.spectator import BEST_WINS, DEAL, LOG_ODDS, OUTLOOK, SIDE, WINNERS
from seqsim.games.sequence.rules import GOAL, HAND
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.progress import Progress

SEED = 1003  # Used for nothing else.
PLAYERS = ("expert", "master")
TOLERANCE = 0.03
BANDS = 5

_GAMES_AT_ONCE = 50
_PILOT_GAMES = 20
_TURNS_A_GAME = 6  # More would tell little more, since they share one result.
_FIRST_SHARE = 0.2  # Of the games: they only find out which moves are best.
_OPENING_DEALS = 2000
_LEAST_SLOPE = 0.02  # So that a better move never gets a lower chance.
_CORRECTION_PULL, _SPECTATOR_PULL = 3.0, 60.0  # Towards where each starts, in turns of the sample.
_DECIMALS = 3  # Other processors' last digits would break ties between moves otherwise.
_MOST_STEPS = 12

Numbers = NDArray[np.float64]


class Sample(NamedTuple):
    """Some turns of many games; see `sample_games`."""

    facts: NDArray[np.int32]
    terms: NDArray[np.float32]
    outlooks: NDArray[np.float32]

    def scores(self, sides: int) -> Numbers:
        """What each side got in the end, from the mover's on."""
        order = (self.facts[:, [SIDE]] + np.arange(sides)) % sides
        has_won = self.facts[:, [WINNERS]] >> order & 1
        return np.asarray(has_won / has_won.sum(axis=1, keepdims=True))


def fit_table(table: FitTable, games: int, progress: Progress, is_trained: bool = False) -> Fit:
    """At a table that the network `is_trained` for, only the spectator's numbers are new."""
    correction, first = np.tile(UNCORRECTED, (table.sides, 1)), int(games * _FIRST_SHARE)
    with progress.counting(games, "Learning this table"):
        if not is_trained:
            correction = _correction(sample(table, correction, range(first), progress), table.sides)
        turns = sample(table, correction, range(0 if is_trained else first, games), progress)
    if not is_trained:
        correction = _correction(turns, table.sides)
    weights = _spectator(turns, table)
    is_true = all(
        abs(error) - margin <= TOLERANCE
        for said, scores, deals in forecasts(turns, correction, weights, table.sides)
        for error, margin in band_errors(said, scores, deals)
    )
    return Fit(correction, weights, _start(table, correction, weights), is_true)


def stepper_for(table: FitTable, correction: Numbers) -> SequenceStepper:
    """A table with those hands and goals, and that correction."""
    stepper = SequenceStepper(table.rules, len(table.hands), table.sides, SEED)
    for seat, hand in enumerate(table.hands):
        stepper.set_habits(seat, {HAND: hand, GOAL: table.goals[seat % table.sides]})
    stepper.fresh.is_corrected, stepper.fresh.correction[: table.sides] = True, correction
    return stepper


def sample(table: FitTable, correction: Numbers, deals: range, progress: Progress) -> Sample:
    """The same whatever the cores."""
    steppers = [stepper_for(table, correction) for _ in range(loky.cpu_count())]
    play = spectator.sample_games.for_shape(steppers[0].shape).call

    load = resolve_name("seqsim.bots.by_hand:load_player")
    players = [load(name, steppers[0]) for name in PLAYERS]

    def some(stepper: SequenceStepper, deals: range, share: float, room: int) -> Sample:
        for seat in range(len(table.hands)):  # The batches go through every seating in turn.
            player = players[deals.start // _GAMES_AT_ONCE >> seat % table.sides & 1]
            stepper.table.choosers[seat] = player.address
            player.give_parameters(stepper, seat)
        part = Sample(
            np.zeros((room, spectator.SAMPLE_FACTS), np.int32),
            np.zeros((room, 2, CHANCE_TERMS), np.float32),
            np.zeros((room, len(table.hands), OUTLOOK), np.float32),
        )
        count = play(stepper.table, stepper.routines, deals.start, len(deals), share, *part)
        return Sample(part.facts[:count], part.terms[:count], part.outlooks[:count])

    lengths = []
    for deal in range(_PILOT_GAMES):
        some(steppers[0], range(deal, deal + 1), 0, 0)
        lengths.append(steppers[0].table.turns)
    share, room = _TURNS_A_GAME / np.mean(lengths), 4 * _TURNS_A_GAME * _GAMES_AT_ONCE
    chunks = [deals[at : at + _GAMES_AT_ONCE] for at in range(0, len(deals), _GAMES_AT_ONCE)]
    parts: list[Sample] = []
    with ThreadPoolExecutor(len(steppers)) as pool:
        for first in range(0, len(chunks), len(steppers)):
            batch = chunks[first : first + len(steppers)]
            parts += pool.map(lambda it, chunk: some(it, chunk, share, room), steppers, batch)
            progress.add(sum(map(len, batch)))
            progress.show()
    return Sample(*map(np.concatenate, zip(*parts, strict=True)))


def _correction(turns: Sample, sides: int) -> Numbers:
    """A logistic regression for each side, on its best moves and on those that it played."""
    scores, is_open = np.repeat(turns.scores(sides)[:, :1], 2, 1), turns.facts[:, BEST_WINS:] == 0
    bounds = [(_LEAST_SLOPE if term < STRETCHES else None, None) for term in range(CHANCE_TERMS)]

    def loss(factors: Numbers, terms: Numbers, won: Numbers) -> tuple[float, Numbers]:
        said, pull = terms @ factors, _CORRECTION_PULL * (factors - UNCORRECTED)
        height = np.logaddexp(0, said).sum() - said @ won + pull @ (factors - UNCORRECTED) / 2
        return height, (expit(said) - won) @ terms + pull

    fitted = []
    for side in range(sides):
        own = is_open & (turns.facts[:, [SIDE]] == side)
        given = turns.terms[own].astype(np.float64), scores[own]
        fitted.append(minimize(loss, UNCORRECTED, given, jac=True, bounds=bounds, tol=1e-12).x)
    return np.round(fitted, _DECIMALS)


def _spectator(turns: Sample, table: FitTable) -> NDArray[np.float32]:
    """A softmax regression, by Newton's method. A side's later seats share their weights."""
    sides, seats = table.sides, len(table.hands) // table.sides
    is_open = turns.facts[:, BEST_WINS] == 0
    by_side = turns.outlooks[is_open].reshape(-1, seats, sides, OUTLOOK)
    parts = [by_side[:, 0], *([by_side[:, 1:].mean(axis=1)] if seats > 1 else [])]
    inputs, scores = np.concatenate(parts, axis=2), turns.scores(sides)[is_open]
    flat, start = inputs.reshape(len(inputs), -1), np.zeros(inputs.shape[1:])
    start[:, LOG_ODDS] = 0.5
    weights = start.copy()

    def loss(weights: Numbers) -> float:
        said = log_softmax(np.einsum("tsn,sn->ts", inputs, weights.astype(np.float32)), axis=1)
        return float(_SPECTATOR_PULL * ((weights - start) ** 2).sum() / 2 - (said * scores).sum())

    for _ in range(_MOST_STEPS):
        said = softmax(np.einsum("tsn,sn->ts", inputs, weights.astype(np.float32)), axis=1)
        slope = np.einsum("ts,tsn->sn", said - scores, inputs) + _SPECTATOR_PULL * (weights - start)
        weighted = (inputs * said[:, :, None]).reshape(flat.shape)
        within = np.kron(np.eye(sides), np.ones((inputs.shape[2],) * 2)) * (weighted.T @ flat)
        curvature = within - weighted.T @ weighted + _SPECTATOR_PULL * np.eye(flat.shape[1])
        step = np.linalg.solve(curvature, slope.ravel())
        tries = (weights - step.reshape(weights.shape) / 2**halvings for halvings in range(5))
        weights = min(tries, key=loss)  # A whole step can overshoot.
        if step @ slope.ravel() < 1:
            break
    later = [weights[:, OUTLOOK:] / (seats - 1) for _ in range(seats - 1)]
    return np.concatenate([weights[:, :OUTLOOK], *later], dtype=np.float32)


def _start(table: FitTable, correction: Numbers, weights: NDArray[np.float32]) -> Numbers:
    stepper, (total, unused) = stepper_for(table, correction), np.zeros((2, table.sides))
    watch = spectator.watch.for_shape(stepper.shape).call
    for deal in range(_OPENING_DEALS):
        stepper.shuffle(deal)
        stepper.deal()
        watch(stepper.table, weights, NONE, total, unused)
    return np.asarray(total / _OPENING_DEALS)


def forecasts(
    turns: Sample, correction: Numbers, weights: NDArray[np.float32], sides: int
) -> Iterator[tuple[Numbers, Numbers, NDArray[np.int32]]]:
    """Chances, with their scores and deals: before a move, after it, and the spectator's."""
    scores, deals, wins = turns.scores(sides), turns.facts[:, DEAL], turns.facts[:, BEST_WINS:] > 0
    own = expit(np.einsum("tmn,tn->tm", turns.terms, correction[turns.facts[:, SIDE]]))
    for said in np.where(wins, 1, own).T:
        yield said, scores[:, 0], deals
    strengths = np.einsum("tpn,pn->tp", turns.outlooks, weights).reshape(len(deals), -1, sides)
    watched = np.where(wins[:, :1], np.eye(sides)[0], softmax(strengths.sum(axis=1), axis=1))
    yield watched.ravel(), scores.ravel(), np.repeat(deals, sides)


def band_errors(
    said: Numbers, scores: Numbers, deals: NDArray[np.int32]
) -> list[tuple[float, float]]:
    """For each fifth of the range that was used: the score less the chance, and its 95% margin."""
    bands, errors = np.minimum(said * BANDS, BANDS - 1).astype(int), []
    for band in np.unique(bands):
        gaps = (scores - said)[bands == band]
        by_deal = np.bincount(deals[bands == band], gaps - gaps.mean())
        # One more deal that went wholly wrong, so that a handful of turns settle nothing.
        errors.append((float(gaps.mean()), float(2 * np.sqrt(by_deal @ by_deal + 1) / len(gaps))))
    return errors
