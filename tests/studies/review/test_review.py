import json

import numpy as np
import polars as pl
import pytest
from rich.cells import cell_len

import seqsim
from seqsim.studies.replay import GameReader
from seqsim.studies.review.game import JudgedTurn
from seqsim.studies.review.results import Review
from tests.support import assert_refused, bot, cli, stored


def reviews(pool, *entrants, **options):
    folder = stored(pool, *entrants, **options)
    return list(map(Review, GameReader(folder).games([range(folder.plan.games)])))


def test_a_review_has_the_turns_of_the_replay_and_the_chances_of_its_positions(pool):
    run = seqsim.open_run(stored(pool, "greedy", "expert", games=4).path)
    printed = json.loads(cli("review", "run", 3, "--json").out)
    assert printed == run.review(3).summary()
    events = [it for it in run.replay(3)["events"] if it["do"] in ("place", "remove", "pass")]
    for turn, (row, event) in enumerate(zip(printed["moves"], events, strict=True)):
        assert (row["turn"], row["seat"]) == (turn, event["seat"])
        assert (row["card"], row["cell"]) == (event.get("card"), event.get("cell"))
        position = run.position(3, turn)
        best = position.advise(top=1).row(0, named=True)
        assert row["win_chance"] == position.win_chance() == best["win_chance"]
        assert row["loss"] == 0 or row["best"]["cell"] == best["cell"]
        assert 0 <= row["loss"] <= row["win_chance"]


@pytest.mark.parametrize(
    ("loss", "grade"),
    [(0, "best"), (0.01, "good"), (0.049, "good"), (0.05, "inaccuracy"), (0.099, "inaccuracy"),
     (0.1, "mistake"), (0.149, "mistake"), (0.15, "blunder")],
)  # fmt: skip
def test_grades_fall_at_5_10_and_15_points(loss, grade):
    assert JudgedTurn(0, 0, 0, None, None, 0.5, loss).grade == grade


def test_luck_averages_zero_and_goes_with_winning(pool):
    games = reviews(pool, "a=expert", "b=master", games=120)
    rows = pl.concat(review.moves for review in games)
    for name in ("luck", "exchange_luck", "hand_luck"):
        luck = rows.filter(pl.col(name) != 0)[name]
        assert len(luck) > 5 and luck.std() > 0.01
        assert abs(luck.mean()) < 3 * luck.std() / len(luck) ** 0.5
    edges = [review._review.edges(review.summary()["winner"])[0] for review in games]
    assert np.mean(np.array(edges) > 0) > 0.7


def test_weaker_players_lose_more_a_move(pool):
    stored(pool, "random", "greedy", "expert", games=60)
    rows = seqsim.open_run("run").mistakes().entrants
    assert rows["entrant"].to_list() == ["expert", "greedy", "random"]
    assert (rows["high"][:-1] < rows["low"][1:]).all()


@pytest.mark.parametrize(
    "table",
    [
        {"players": 3},
        {"players": 4, "settings": {"announce": True}},
        {"rules": "kids", "settings": {"corners": "claimed", "locks": False}},
        {"settings": {"turn_limit": 1}},
    ],
    ids=str,
)
def test_any_game_fits_one_screen(pool, table):
    slips = "slip.forget_draw=0.1,slip.table_talk=0.1,slip.forget_announce=0.5"
    entrants = f"{'x' * 50}=greedy:{slips}", "random:hand.keep_dead=true", "blocking"
    for review in reviews(pool, *entrants, games=1, **table)[:3]:
        lines = str(review).splitlines()
        assert len(lines) < 40 and max(map(cell_len, lines)) <= 80
        assert ("not trained" in str(review)) == ("players" not in table)
        assert review.moves.height == len(review.summary()["moves"])
    assert list(review.charts()) == ["chances"]


def test_a_game_that_is_forfeited_at_once_has_nothing_to_judge(pool):
    first, second = reviews(pool, bot("bad.py", "1 / 0"), "greedy", games=2, on_error="forfeit")
    assert sorted((first.moves.height, second.moves.height)) == [0, 1]
    for review in (first, second):
        colour, turn = ("blue", "green")[review.moves.height], review.moves.height + 1
        assert f"bad.py ({colour}) forfeited on turn {turn}." in str(review)


def test_a_review_fits_a_narrow_terminal(pool, monkeypatch):
    (review, _) = reviews(pool, "greedy", "random", games=2)
    monkeypatch.setenv("COLUMNS", "30")
    assert max(len(line) for line in str(review).splitlines() if "█" in line) <= 30


def test_a_card_that_should_have_been_kept_goes_by_its_own_name(pool):
    rows = pl.concat(it.moves for it in reviews(pool, "greedy", "random", games=6, rules="kids"))
    kept = rows.filter(pl.col("best").struct["reason"].str.contains("without spending"))
    assert kept.height
    for card, best in kept["card", "best"].rows():
        assert best["reason"].endswith(f"without spending the {card}")


def test_the_mistakes_of_a_run_are_those_of_its_reviews(pool):
    games = reviews(pool, "greedy", "blocking", games=30)
    rows = pl.concat(
        review.moves.join(review.sides["side", "entrant"], on="side").with_columns(
            game=pl.lit(game), lost=pl.col("side") != review.summary()["winner"]
        )
        for game, review in enumerate(games)
    ).filter(entrant="greedy")
    found = seqsim.open_run("run").mistakes("greedy", top=7, winning=0.6)
    keys = ["game", "turn", "loss"]
    assert found.worst_moves[keys].rows() == rows.sort("loss", descending=True)[:7, keys].rows()
    thrown = rows.filter("lost", pl.col("win_chance") >= 0.6)["game"].unique()
    assert len(thrown) and sorted(found.lost_games["game"]) == sorted(thrown)
    assert found.entrants["loss"].item() == pytest.approx(rows["loss"].mean(), abs=1e-6)
    options = "--entrant", "greedy", "--top", 7, "--winning", 0.6, "--json"
    assert json.loads(cli("mistakes", "run", *options).out) == found.summary()


def test_bad_requests_are_refused(pool):
    stored(pool, "greedy", "random", games=2)
    stored(pool, "greedy", "random", games=2, rules="dice", path="dice")
    assert_refused(cli("review", "run", 2), "no game 2")
    assert_refused(cli("review", "dice", 0), "Only Sequence")
    assert_refused(cli("mistakes", "dice"), "Only Sequence")
    assert_refused(cli("mistakes", "run", "--entrant", "gredy"), "greedy")
    assert_refused(cli("mistakes", "run", "--winning", 80), "from 0 to 1")
    assert_refused(cli("mistakes", "run", "--top", 0), "--top")
