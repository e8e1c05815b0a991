"""Simulated results in every shape that tables and charts must cope with."""

from functools import cache

import polars as pl

from tests.stats import simulated

ODD_NAMES = ("<i>", "$x^$", "a|b", "x[/y]", "@SUM(1)", "_mine", "Zoë", "围棋")
DEFAULT = {
    "random": -700,
    "greedy": 150,
    "corner-seeking": 150,
    "jack-hoarding": 190,
    "blocking": 260,
}
CLASS = {
    f"./submissions/autumn-term/student-{number:02}/bot.py:attack=0.2": 25 * number
    for number in range(30)
}


def _forfeited():
    seatings = simulated.round_robin(2)
    rows = simulated.rows_of(simulated.play([0, 0], seatings, 10))
    for side, scores in enumerate([(0, 1), (1, 0)]):
        rows = simulated.ended(rows, pl.col("game") % 2 == side, "forfeit", scores, side, "load")
    return simulated.results_of(["broken", "greedy"], seatings, rows)


FIELDS = {
    "self-play": lambda: simulated.tournament({"greedy": 0}),
    "two": lambda: simulated.tournament({"greedy": 0, "blocking": 100}),
    "five": lambda: simulated.tournament(DEFAULT, deals=2000, luck="side"),
    "thirty": lambda: simulated.tournament(CLASS, deals=100),
    "three-sides": lambda: simulated.tournament(DEFAULT, simulated.round_robin(5, 3)),
    "gauntlet": lambda: simulated.tournament(DEFAULT, simulated.gauntlet([0, 2, 4], [1, 3])),
    "odd-names": lambda: simulated.tournament({name: 60 * at for at, name in enumerate(ODD_NAMES)}),
    "forfeited": _forfeited,
}


@cache
def field(name):
    return FIELDS[name]()
