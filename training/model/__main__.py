"""Learns the model's weights from nothing, by self-play, and writes their file."""

import argparse
import ctypes
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seqsim.games.rulebook import load_rules
from seqsim.games.sequence.model.network import Activity, Network
from seqsim.games.sequence.weights import TRAINED_TABLES, Model, rows_of
from seqsim.games.stepper import new_stepper
from seqsim.kernels.records import aligned
from training.model.correction import write_corrected
from training.model.gradient import add_slopes
from training.model.learner import Learner, first_numbers
from training.model.self_play import Course, Lesson, play_lessons
from training.model.soap import Numbers

SEED = 1001  # Used for nothing else.
GAMES = (700_000, 350_000, 300_000)  # For each of the trained tables.
CORRECTING_GAMES = 12_000  # At each.
GAMES_AT_ONCE = 500
MOST_TURNS = 200  # Or choices, in a draft. On average, over so many games.
LESSONS_A_STEP = 2048
FIRST_RATE = 0.002  # It falls evenly to nothing.
REPORTS = 20


class Learned(NamedTuple):
    """What a table has taught."""

    numbers: Numbers  # As the learner has them.
    weights: NDArray[np.float16]


def learn(
    numbers: Numbers, table: tuple[int, int], games: int, edition: str = "classic"
) -> Learned:
    """Goes on from some numbers, at a table of so many players and sides."""
    stepper, chance = new_stepper(load_rules(edition), *table, SEED), np.random.default_rng(SEED)
    model, slopes, back = (
        Model(stepper.table, aligned(Network)),
        aligned(Network),
        aligned(Activity),
    )
    stepper.layout.judge = model.judge.address
    learner, lessons = (
        Learner(numbers.copy(), model.network),
        (Lesson * (GAMES_AT_ONCE * MOST_TURNS))(),
    )
    course = Course(ctypes.addressof(lessons), ctypes.sizeof(Lesson), len(lessons))
    play = partial(play_lessons.for_shape(stepper.shape).call, stepper.table, stepper.routines)
    study = partial(add_slopes.for_shape(stepper.shape).call, slopes, back, stepper.layout)
    for played in range(0, games, GAMES_AT_ONCE):
        course.count, squares = 0, 0.0
        play(course, played, GAMES_AT_ONCE)
        for batch in np.array_split(
            chance.permutation(course.count), course.count // LESSONS_A_STEP
        ):
            squares += study(course, batch)
            learner.step(slopes, FIRST_RATE * (1 - played / games))
            model.activities[:] = [Activity()] * table[1]  # They came from the old numbers.
        if played * REPORTS % games < GAMES_AT_ONCE * REPORTS:
            print(
                f"{table[0]} players, {played:,} of {games:,} games: squared error "
                f"{squares / course.count:.4f}, {time.process_time():,.0f} CPU-seconds",
                flush=True,
            )
    return Learned(learner.numbers, rows_of(model.network).astype(np.float16))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the numbers of games")
    arguments = parser.parse_args()
    games = [max(round(each * arguments.scale), 1) for each in GAMES]
    first = learn(first_numbers(np.random.default_rng(SEED)), TRAINED_TABLES[0], games[0])
    with ProcessPoolExecutor() as pool:
        others = pool.map(partial(learn, first.numbers), TRAINED_TABLES[1:], games[1:])
        networks = [each.weights for each in (first, *others)]
    write_corrected(networks, max(round(CORRECTING_GAMES * arguments.scale), 10))
