"""A game depends on the seed, the rules, its deal and its strategies, and on nothing else."""

import polars as pl

from seqsim import play_tournament
from tests.support import bot, planned_run, rows, transcripts_of


def test_any_worker_count_and_entrant_order():
    fickle = bot(
        "fickle.py",
        "return len(next(iter({'a', 'bb', 'ccc', str(move.cell)}))) + random.random()",
        above="import random",
    )
    field = ["greedy", fickle, "random"]
    one = play_tournament(field, games=200, workers=1, seed=5)
    three = play_tournament(field[::-1], games=200, workers=3, seed=5)
    assert one.games.equals(three.games)
    times = "seconds_per_move", "slowest_move"
    assert one.standings.drop(times).equals(three.standings.drop(times))
    assert (one.path / "run.json").read_text() == (three.path / "run.json").read_text()


def test_labels_other_entrants_and_length_change_no_game(pool):
    def traces(played, first, second):
        seated = played.filter(pl.col("side0") == first, pl.col("side1") == second)
        return seated["trace"][:20].to_list()

    plain = traces(rows(pool, "greedy", "random", games=40), "greedy", "random")
    crowded = rows(pool, "z=greedy", "a=random", "blocking", games=90)
    assert traces(crowded, "z", "a") == plain
    assert traces(rows(pool, "greedy", "random", games=40, seed=1), "greedy", "random") != plain


def test_a_deal_is_the_same_shuffle_in_every_seating(pool):
    planned = planned_run(pool, "greedy", "random:slip.forget_draw=0.1", "blocking")
    games = transcripts_of(pool, planned, range(12))
    hands = [game["hands"] for game in games]
    assert hands[:6] == [hands[0]] * 6 != hands[6:]
    draws = [[event["draw"] for event in game["events"] if "draw" in event] for game in games]
    assert len({tuple(each[:15]) for each in draws[:6]}) == 1
