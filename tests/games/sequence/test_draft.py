import json
import subprocess
import sys
from collections import Counter

import pytest

import seqsim
from seqsim import TAKE, InputError, Position, rl
from tests.games.sequence.test_refereed import CARELESS, refereed
from tests.support import assert_refused, bot, cli, rows, stored

ROW = "2C 3C JD 9H AS"


def position(*marks, hand="2H 3H 9D KS 8C JS", face_up=ROW, **options):
    grid = [["."] * 10 for _ in range(10)]
    for mark in " ".join(marks).split():
        grid[int(mark[2:]) - 1][ord(mark[1]) - ord("A")] = mark[0]
    return Position.from_drawing(grid, hand, face_up=face_up, **{"rules": "draft"} | options)


def named(game, words):
    return next(move for move in game.legal_moves() if game.describe(move) == words)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ({"rules": "draft"}, ["take", "exchange", "tie"]),
        ({"rules": "draft", "players": 4}, ["take", "forget-draw", "discard"]),
        ({"settings": {"draft": 1, "goal": 4}, "players": 3}, ["take"]),
        ({"settings": {"heart": True}}, ["won"]),
        ({"settings": {"reshuffle": False, "goal": 5}}, ["pass", "tie"]),
        ({"settings": {"overlap": False, "line": 3, "goal": 8}}, ["locks"]),
    ],
    ids=str,
)
def test_the_referee_agrees(pool, table, expected):
    seen = refereed(pool, f"random:{CARELESS}", "random", games=60, **table)
    seen += refereed(pool, "greedy", "blocking", games=60, **table)
    assert all(seen[what] for what in expected)


def test_taking_is_a_move_of_its_own_and_everyone_sees_it():
    game = position()
    game.play(named(game, "place 9D at H5"))
    assert (game.seat, game.turn) == (0, 0)
    assert {move.kind for move in game.legal_moves()} == {TAKE}
    game.play(jack := named(game, "take JD"))
    view = game.view
    assert (game.seat, game.turn, len(seqsim.face_up(view))) == (1, 1, 5)
    assert seqsim.known(view, 0, jack.card) == 1 and seqsim.past_move(view, 0) == jack
    assert all(seqsim.peek(seqsim.imagine(view, 0), 0, jack.card) for _ in range(20))
    unseen = sum(seqsim.unseen(view, card) for card in range(seqsim.card_count(view)))
    assert unseen == seqsim.pile_size(view) + 5


def test_the_heart_wins_and_the_strategies_know_it():
    for strategy in ("greedy", "expert", "master"):
        game = position("bE5 bF5 bF6")
        game.play(game.choose(strategy))
        assert game.winner == 0
    for strategy in ("blocking", "expert", "master"):
        game = position("gE5 gF5 gF6", known="2H")
        assert seqsim.in_heart(game.view, game.choose(strategy).cell)


@pytest.mark.parametrize(("overlap", "winner"), [(True, 0), (False, None)])
def test_nine_round_a_locked_five(overlap, winner):
    chips = "bA2 bB2 BC2 BD2 BE2 BF2 BG2 bH2"
    game = position(chips, hand="10H", settings={"overlap": overlap})
    game.play(named(game, "place 10H at I2"))
    assert game.winner == winner


@pytest.mark.parametrize("compiled", [False, True])
def test_a_scorer_takes_a_sensible_card_unless_it_chooses_for_itself(compiled):
    thrifty = "return lines_through(view, move.cell) - 99 * is_jack(view, move.card)"
    game = position()
    game.play(named(game, "place 9D at H5"))
    assert game.describe(game.choose(bot("old.py", thrifty, compiled))) == "take JD"
    own = bot("new.py", "return -move.card if move.kind == TAKE else 0", compiled)
    assert game.describe(game.choose(own)) == "take AS"


def test_a_bot_in_the_sandbox_plays_the_same_games(pool, guarded):
    body = (
        "return known(view, 1 - my_seat(view), move.card) + gain(view, move) + (move.kind == TAKE)"
    )
    mine = bot("mine.py", body, compiled=True)
    trusted, apart = (rows(it, mine, "greedy", rules="draft", games=40) for it in (pool, guarded))
    assert trusted["trace"].to_list() == apart["trace"].to_list()


def test_master_beats_expert(pool):
    games = rows(pool, "master", "expert", rules="draft", games=200)
    sides = (games.filter(**{f"side{side}": "master"})[f"score{side}"] for side in range(2))
    assert sum(scores.sum() for scores in sides) > 120


def test_every_way_of_looking_works(pool, no_charts):
    stored(pool, "greedy", "blocking", rules="draft", games=20)
    run = seqsim.open_run("run")
    for game in range(4):
        review = run.review(game)
        assert len(review.moves) == run.games["turns"][game] == review.course["turn"].max()
        for side in review.sides.to_dicts():
            score = run.games[f"score{side['side']}"][game]
            assert side["start"] + side["cards"] + side["play"] == pytest.approx(score)
    counts = Counter(run.moves()["do"])
    assert counts["take"] >= counts["place"] + counts["remove"] + counts["exchange"] - 20
    assert "wrong card" in run.mistakes("greedy").diagnosis["part"]
    assert "Face up" in cli("replay", "run", 0).out
    assert cli("review", "run", 0, "--html", "game.html").code == cli("report", "run").code == 0


def test_advice_names_the_card_to_take():
    asking = "advise", "--rules", "draft", "--hand", "2H 3H 9D KS 8C JS"
    assert json.loads(cli(*asking, "--face-up", ROW, "--json").out)["take"] == "JD"
    assert_refused(cli(*asking), "face up")


def test_a_learner_takes_cards_too():
    env, actions = rl.single_env("greedy", rules="draft"), []
    observation, _ = env.reset(seed=1)
    is_over = False
    while not is_over:
        actions.append(env.action_space.sample(env.action_masks()))
        assert observation.shape == (26, 10, 10) and observation[-1, 0, 0] == (actions[-1] > 101)
        observation, _, is_over, *_ = env.step(actions[-1])
    assert len(actions) // 2 - 1 <= sum(action > 101 for action in actions)


@pytest.mark.parametrize(
    "options",
    [
        {"rules": "travel", "settings": {"heart": True}},
        {"settings": {"draft": 21}},
        {"settings": {"overlap": False, "locks": False}},
    ],
)
def test_rules_that_cannot_be_played_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options["settings"]))):
        Position(**options)


def test_advice_names_the_card_to_take_for_a_dead_one():
    hand, row = "2H 3C 9D KS 8C 7D", "3H 3S 4D 9H AS"
    chips = "--theirs", "H9 A3 A4", "--mine", "E5 F5 E6", "--rules", "draft"
    assert (
        "which is dead, and take 3♥." in cli("advise", "--hand", hand, "--face-up", row, *chips).out
    )
    assert cli("advise", "--hand", hand, "--face-up", "3H 3S", *chips).code == 2


def test_a_tie_ends_an_episode():
    env, ties = rl.vector_env(64, "random", rules="draft", seed=0), 0
    env.reset()
    for _ in range(300):
        _, rewards, terminated, _, _ = env.step(env.action_space.sample())
        ties += (terminated & (rewards == 0)).sum()
    assert ties > 3
    made = "from seqsim import rl; rl.single_env('greedy').reset()"
    assert subprocess.run([sys.executable, "-c", made]).returncode == 0
