import ctypes

import numpy as np
import pytest
from scipy.special import expit

import seqsim
from seqsim.games.sequence.model.network import Activity, Network, log_odds_of
from seqsim.games.sequence.weights import Model, nearest_network, rows_of
from seqsim.kernels.records import aligned
from training.model.gradient import add_slopes
from training.model.self_play import Course, Lesson, play_lessons


def test_the_slopes_are_those_of_the_network():
    stepper, network, slopes = seqsim.Position()._stepper, aligned(Network), aligned(Network)
    rows_of(network)[:] = rows_of(nearest_network(stepper.rules, 2, 2)[0])
    model, lessons = Model(stepper.table, network), (Lesson * 400)()
    stepper.layout.judge = model.judge.address
    course = Course(ctypes.addressof(lessons), ctypes.sizeof(Lesson), len(lessons))
    play_lessons(stepper.table, stepper.routines, course, 0, 2)
    add_slopes(slopes, aligned(Activity), stepper.layout, course, np.arange(course.count))

    def cross_entropy():
        activity, taught = aligned(Activity), lessons[: course.count]
        said = expit([log_odds_of(activity, network, each, stepper.layout) for each in taught])
        targets = np.array([each.target for each in taught])
        return -(targets * np.log(said) + (1 - targets) * np.log(1 - said)).sum()

    for name in Network.fields:
        weights, slope = getattr(network, name), getattr(slopes, name)
        length = np.linalg.norm(slope)
        nudge = 1e-3 * slope / length
        weights += nudge
        above = cross_entropy()
        weights -= 2 * nudge
        assert (above - cross_entropy()) / 2e-3 == pytest.approx(length, rel=0.05), name
        weights += nudge
