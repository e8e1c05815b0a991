import json
import signal
import subprocess
import time
from pathlib import Path

import polars as pl
import pytest

import seqsim
from seqsim import InputError
from tests.support import SEQSIM, assert_refused, bot, cli

pytestmark = pytest.mark.usefixtures("no_charts")


def league(*entrants, games=40, **options):
    return seqsim.play_league("term", entrants, games=games, workers=1, quiet=True, **options)


def column(run, name):
    return dict(run.standings.select("entrant", name).rows())


def test_a_league_ranks_its_field_and_every_deal_has_its_own_table():
    summary = json.loads(
        cli("league", "term", "random", "greedy", "blocking", "--games", "30k", "--json").out
    )
    assert summary["games"] == 30_000
    assert [row["entrant"] for row in summary["standings"]] == ["blocking", "greedy", "random"]
    for row in summary["standings"]:
        assert row["elo_low"] < row["elo"] < row["elo_high"]
        assert row["rank_low"] == row["rank"] == row["rank_high"]
    run = seqsim.open_run("term")
    deals = run.games.group_by("deal").agg(pl.col("side0", "side1").sort())
    assert (deals["side0"] == deals["side1"]).all() and len(deals) == 15_000
    assert "blocking is clearly first of 3" in str(run)
    assert pl.read_csv("term/standings.csv")["name"].to_list() == ["blocking", "greedy", "random"]
    assert cli("replay", "term", 29_999).code == 0
    assert_refused(cli("replay", "term", 30_000), "30000")


def test_a_changed_bot_is_rated_afresh_and_the_rest_keep_their_games():
    ada, ben = bot("ada.py", "return 0"), bot("ben.py", "return gain(view, move)")
    first = league(ada, ben, "greedy")
    games, places = column(first, "games"), column(first, "rank")
    bot("ada.py", "return gain(view, move) + block(view, move)")
    second = league(ada, ben, "blocking", games=20)
    new = second.games.filter(pl.col("game") >= 40)
    for name, before in {ada: 0, ben: games[ben], "greedy": games["greedy"]}.items():
        since = len(new.filter((pl.col("side0") == name) | (pl.col("side1") == name)))
        assert column(second, "games")[name] == before + since
    assert column(second, "last_rank") == places | {"blocking": None}
    assert second.moves()["game"].n_unique() == 60
    assert set(column(league(ada, ben, drop=ben, games=2), "games")) == {ada, "greedy", "blocking"}


def test_a_broken_bot_holds_up_nobody_and_has_no_place():
    broken, failing = bot("broken.py", "return ("), bot("failing.py", "return 1 / 0")
    run = league(broken, failing, "greedy", "random")
    assert column(run, "elo")[broken] is None and "SyntaxError" in str(run)
    assert column(run, "forfeits")[failing] == column(run, "games")[failing] > 0
    assert run.summary()["games"] == 40


@pytest.mark.parametrize(
    ("entrants", "table"),
    [
        (("greedy+random", "blocking", "greedy"), {"players": 4}),
        (("greedy", "random", "blocking", "beginner"), {"players": 3}),
        (("greedy", "random"), {"players": 3}),
        (("greedy", "random"), {"rules": "dice"}),
    ],
)
def test_it_takes_teams_three_sides_and_other_games(entrants, table):
    run = league(*entrants, games=36, **table)
    assert run.standings["elo"].null_count() == 0 and len(run.games) == 36
    assert cli("report", "term").code == cli("replay", "term", 35).code == 0


def test_each_author_gets_a_page_with_nothing_of_anyone_else(untrusting):
    ada = bot("ada.py", "print('words of ada')\nreturn gain(view, move)")
    ben = bot("ben.py", "return 1 / (turns_played(view) - 30)  # code of ben")
    league(ada, ben, "greedy", games=24)
    assert "term/feedback" in cli("report", "term").out
    pages = {it.stem: it.read_text("utf-8") for it in Path("term/feedback").iterdir()}
    assert pages.keys() == {"ada", "ben"}
    assert "words of ada" in pages["ada"] and "words of ada" not in pages["ben"]
    assert "code of ben" in pages["ben"] and "ZeroDivisionError" not in pages["ada"]
    for words in ("is in place", "Its worst moves", "Wrong space", "a move, and its slowest"):
        assert words in pages["ada"]
    seed = json.loads(Path("term/run.json").read_text())["seed"]
    assert seed > 2**64 and not any(str(seed) in page for page in pages.values())


def test_copies_and_borrowers_are_pointed_out():
    field = [
        bot("ada.py", "worth = gain(view, move) - move.cell\nreturn worth"),
        bot("ben.py", "# Mine.\nvalue = gain(view,   move) - move.cell\nreturn value"),
        bot("cho.py", "worth = block(view, move) - move.cell\nreturn worth"),
        bot("dev.py", "return -move.cell + block(view, move)"),
        bot("eli.py", "return ask(view, 'blocking')", arguments="view"),
    ]
    assert league(*field, games=10).summary()["to_look_into"] == [
        "ada and ben have the same code, apart from comments and layout.",
        "cho and dev made the same moves in 8 trial games.",
        "eli and the bundled blocking made the same moves in 8 trial games.",
        "eli calls on seqsim's own players or model: ask.",
    ]


def test_own_work_takes_the_bundled_players_away(untrusting):
    plain = bot("plain.py", "return ask(view, 'greedy')", arguments="view")
    body = "return getattr(seqsim, 'a' + 'sk')(view, 'greedy')"
    sly = bot("sly.py", body, above="import seqsim", arguments="view")
    run = league(plain, sly, "greedy", games=4, own_work=True)
    assert "--own-work" in run.summary()["withdrawn"][plain]
    assert column(run, "forfeits")[sly] == 4
    assert column(league(games=2), "forfeits")[sly] == 6


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_it_can_be_stopped_at_any_moment(stop):
    command = [*SEQSIM, "league", "term", "greedy", "random", "--for", "5m", "--workers", "1"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as playing:
        files = Path("term/games")
        while not (any(files.glob("[!.]*.parquet")) and seqsim.open_run("term").summary()["games"]):
            assert playing.poll() is None
            time.sleep(0.1)
        playing.send_signal(stop)
    kept = seqsim.open_run("term").summary()["games"]
    assert kept > 0 and league(games=2).summary()["games"] == kept + 2


def test_the_shortest_sitting_finishes_the_deals_that_it_begins():
    slow = bot(
        "slow.py", "time.sleep(0.05); return random_move(view)", False, "import time", "view"
    )
    played = json.loads(cli("league", "term", slow, "greedy", "--for", "1s", "--json").out)
    assert played["games"] >= 2
    assert seqsim.open_run("term").games["deal"].value_counts()["count"].unique().to_list() == [2]


def test_bad_input_is_refused_and_nothing_is_lost():
    for duration in ("soon", "0s", "90", "5ms", "9999d"):
        assert_refused(cli("league", "term", "greedy", "random", "--for", duration), "--for")
    assert_refused(cli("league", "term", "greedy"), "2 to 200")
    assert_refused(cli("league", bot("ada.py", "return 0"), "greedy"), "folder first")
    assert not Path("term").exists()
    league("greedy", "random", games=2)
    assert_refused(cli("league", "term", "--players", 3), "--players")
    assert_refused(cli("league", "term", "--set", "hand=3"), "hand")
    assert_refused(cli("resume", "term"), "seqsim league term")
    with pytest.raises(InputError, match="nobody"):
        league(drop="nobody")
    assert len(seqsim.open_run("term").games) == 2
