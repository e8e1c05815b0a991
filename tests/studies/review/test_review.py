import json

import numpy as np
import polars as pl
import pytest
from rich.cells import cell_len

import seqsim
from seqsim.games.sequence.course import Spectator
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


@pytest.mark.parametrize(
    "entrants", [("expert", "master"), ("random", "greedy:hand.keep_dead=true")]
)
def test_luck_averages_zero_whoever_plays(pool, entrants):
    games = reviews(pool, *entrants, games=60)
    rows = pl.concat(review.moves for review in games).filter(side=0)
    for name in ("luck", "exchange_luck", "hand_luck"):
        luck = rows.filter(pl.col(name) != 0)[name]
        assert len(luck) > 3 and luck.std() > 0.001
        assert abs(luck.mean()) < 3.5 * luck.std() / len(luck) ** 0.5


def test_the_mean_before_a_draw_is_over_just_the_cards_that_can_come():
    position, afters = seqsim.Position(seed=5), []
    stepper = position._stepper
    for shuffle in range(400):
        spectator = Spectator(stepper, 0)
        stepper.table.streams[0] = shuffle  # The order of the pile.
        spectator.play(stepper.code_of(position.legal_moves()[0]))
        afters.append((spectator.luck[1].before[0], spectator.luck[1].after[0]))
    before, after = np.array(afters).T
    assert np.ptp(before) < 1e-6 < after.std()
    assert abs(after.mean() - before[0]) < 3 * after.std() / 20


def test_the_cards_explain_most_games_between_equals(pool):
    games = reviews(pool, "expert", games=60)
    assert np.mean([it.sides["cards"][it.summary()["winner"]] > 0 for it in games]) > 0.8


def assert_one_story(review, scores):
    course = review.course.pivot("side", index="turn").drop("turn").to_numpy()
    assert len(course) == review.moves.height + 1
    assert course.sum(axis=1) == pytest.approx(1)
    assert course[-1].tolist() == pytest.approx(scores)
    assert review.sides.select(
        pl.sum_horizontal("start", "cards", "play")
    ).to_series().to_list() == pytest.approx(scores)


def test_mistakes_say_what_to_mend(pool):
    stored(pool, "greedy", "jack-hoarding", "random", games=30)
    found = seqsim.open_run("run").mistakes()
    kinds = found.diagnosis.filter(by="kind").pivot("entrant", index="part", values="loss")
    loss = {row["part"]: row for row in kinds.to_dicts()}
    assert loss["Jack spent"]["greedy"] > 2 * loss["Jack spent"]["jack-hoarding"]
    assert loss["win missed"]["random"] > loss["win missed"]["greedy"] == 0
    shares = found.diagnosis.group_by("entrant", "by").agg(pl.col("share").sum())["share"]
    assert shares.to_list() == pytest.approx([1] * 6, abs=1e-4)
    assert "greedy gave up most by spending Jacks too soon" in str(found)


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
        {"settings": {"hand": [7, 2]}},
        {"settings": {"turn_limit": 1}},
    ],
    ids=str,
)
def test_any_game_has_one_story_on_one_screen(pool, table, hasty_fits):
    slips = "slip.forget_draw=0.1,slip.table_talk=0.1,slip.forget_announce=0.5"
    entrants = f"{'x' * 50}=greedy:{slips}", "random:hand.keep_dead=true", "blocking"
    found, rows = reviews(pool, *entrants, games=1, **table), seqsim.open_run("run").games
    for review, scores in zip(found[:3], rows.select("^score.$").rows(), strict=False):
        lines = str(review).splitlines()
        assert len(lines) < 50 and max(map(cell_len, lines)) <= 80
        assert_one_story(review, list(scores))
        assert review.moves.height == len(review.summary()["moves"])
    assert list(review.charts()) == ["chances"]


def test_a_game_that_is_forfeited_at_once_has_nothing_to_judge(pool):
    first, second = reviews(pool, bot("bad.py", "1 / 0"), "greedy", games=2, on_error="forfeit")
    assert sorted((first.moves.height, second.moves.height)) == [0, 1]
    for review in (first, second):
        colour, turn = ("blue", "green")[review.moves.height], review.moves.height + 1
        assert f"{colour} forfeited on turn {turn}." in str(review)
        assert_one_story(review, [1 - (colour == it) for it in ("blue", "green")])


def test_a_review_fits_a_narrow_terminal(pool, monkeypatch):
    (review, _) = reviews(pool, "greedy", "random", games=2)
    monkeypatch.setenv("COLUMNS", "30")
    assert max(len(line) for line in str(review).splitlines() if "█" in line) <= 30


def test_a_better_move_always_says_what_it_has_over_the_one_played(pool):
    rows = pl.concat(it.moves for it in reviews(pool, "greedy", "blocking", games=10))
    worse = rows.filter(pl.col("loss") > 0.01, ~pl.col("card").str.starts_with("J"))
    assert worse.height > 50
    assert all(reason != best["reason"] for reason, best in worse["reason", "best"].rows())
    kept = rows.filter(pl.col("best").struct["reason"].str.contains("saves the"))
    assert set(kept["card"].str.slice(0, 1)) == {"J"}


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
