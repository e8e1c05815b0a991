"""The web app, as a browser without scripts uses it."""

import re
import shutil
import subprocess
import urllib.request
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from seqsim import exchanges, open_run
from seqsim.games.sequence.play.hands import redeal_unseen
from seqsim.web.given import Given
from seqsim.web.server import make_app
from tests.support import SEQSIM, assert_refused, bot, cli, stored

FORM = {"where": "bots", "opponent": "greedy", "colour": "red", "rules": "classic", "table": "2 2"}


class Tab:
    def __init__(self, *paths, app=None):
        self.app = app or make_app(Given(paths, None), "token", ["localhost"])
        self.open("/token/")

    def open(self, address, **form):
        client, method = self.app.test_client(), "POST" if form else "GET"
        with client.open(address, method=method, data=form, follow_redirects=True) as response:
            self.code, self.html = response.status_code, response.text
            self.address = response.request.script_root + response.request.path
        self.page = BeautifulSoup(self.html, "html.parser")
        self.text = " ".join((self.page.find(id="page") or self.page).text.split())
        return self

    def follow(self, words):
        return self.open(next(it["href"] for it in self.page("a") if words in it.text))

    def do(self, action):
        return self.open(
            self.address, do=action, stage=self.page.find(attrs={"name": "stage"})["value"]
        )

    def tap(self, selector):
        return self.do(self.page.select_one(f"{selector}:not([disabled])")["value"])

    def move(self):
        return self.do("hint").tap(".hints button")

    @property
    def game(self):
        with self.app.config["GAMES"].held(self.address.split("/")[3]) as game:
            return game.play


def dealt(*paths, **form):
    return Tab(*paths).open("/token/", **FORM | form)


def test_a_game_is_played_to_its_review_and_saved_once():
    tab = dealt()
    assert Tab(app=tab.app).open(f"{tab.address}/review").code == 400
    while "Review the game" not in tab.text:
        tab.move()
    tab.open(tab.address)
    (run,) = Path("runs").glob("*-play-*")
    assert open_run(run).games["trace"].to_list() == [tab.game.stepper.table.event_hash % 2**32]
    assert "What mattered" in tab.follow("Review the game").html
    assert "1 game of classic" in tab.open("/token/runs/").text


@pytest.mark.parametrize("form", [{}, {"table": "4 2"}, {"rules": "draft"}], ids=str)
def test_no_page_changes_with_the_cards_that_the_player_may_not_see(form):
    tab = dealt(**form)
    for _ in range(6):
        before, table = tab.do("hint").html, tab.game.stepper.table
        hands = table.in_hand.copy()
        redeal_unseen(table)
        assert tab.do("hint").html == before
        assert (table.in_hand != hands).any() or "rules" in form
        assert str(tab.game.setup.seed) not in before
        assert not [
            it
            for turn in tab.game.turns
            for it in turn.events
            if "draw" in it and turn.seat != tab.game.seat
        ]
        tab.game.replay(tab.game.moves)
        tab.move()


def test_a_game_survives_a_restart_and_can_be_undone_to_its_start():
    tab = dealt()
    first = tab.html
    later = tab.move().move().html
    again = Tab().follow("classic against greedy")
    assert again.html == later
    assert again.do("undo").do("undo").html == first
    assert "no move of yours" in again.do("undo").text


def test_a_tab_that_is_out_of_date_changes_nothing():
    tab = dealt()
    old, other = Tab(app=tab.app).open(tab.address), Tab(app=tab.app).open("/token/", **FORM)
    moves, others = list(tab.move().game.moves), list(other.game.moves)
    assert "another tab" in old.tap(".board button").text
    assert (tab.game.moves, other.game.moves) == (moves, others)
    for nonsense in ("move 5", "move -1", "move 999999999999", "card 3", "choose 999"):
        assert (tab.do(nonsense).code, tab.game.moves) == (200, moves)


def test_a_turn_at_a_real_table_is_three_taps():
    tab = dealt(where="table", next="green").do("first 1")
    for card in range(7):
        tab.do(f"card {3 * card}")
    assert "Tap the space that green played" in tab.text
    assert "wins " in tab.tap("[data-space=E5]").text
    assert "Which card did you draw?" in tab.tap(".hints button").text
    assert "Tap the space that green played" in tab.tap(".deck button").text
    assert Tab().open(tab.address).html == tab.html


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ({"changes": "hand=many"}, "hand"),
        ({"changes": "board=/etc/hostname"}, "rules file"),
        ({"rules": "../rules.toml"}, "rules file"),
        ({"table": "5 5"}, "not 5"),
        ({"opponent": "./other.py"}, "name it when you start"),
    ],
)
def test_a_form_that_cannot_be_played_is_refused(form, words):
    tab = dealt(**form)
    assert (tab.code, Path("runs").exists()) == (400, False)
    assert words in tab.page.select_one(".problem").text


def test_ones_own_bot_plays_and_its_fault_can_be_undone():
    bot("mine.py", "assert turns_played(view) < 4\nreturn gain(view, move)")
    tab = dealt("mine.py", opponent="mine.py")
    while "gave no move" not in tab.text:
        tab.move()
    assert not tab.page.select(".board button, .card:not([disabled])")
    assert "Tap a card" in tab.do("undo").text


def test_other_hosts_origins_and_tokens_are_refused():
    client = Tab().app.test_client()
    answers = [
        client.get("/"),
        client.get("/wrong/"),
        client.get("/token/", headers={"Host": "evil.example"}),
        client.post("/token/", data=FORM, headers={"Origin": "http://evil.example"}),
        client.post("/token/", data=FORM, headers={"Origin": "null"}),
    ]
    assert [it.status_code for it in answers] == [403, 403, 400, 403, 403]
    assert not [it for it in answers if "token" in it.text]
    assert not Path("runs").exists()


def test_games_are_found_reviewed_and_played_on(pool):
    stored(pool, "<b>x</b>=greedy", "blocking", games=200, path="class/run")
    stored(pool, "random", games=2, path="elsewhere")
    tab, run = Tab("class").follow("Runs"), open_run("class/run")
    assert "elsewhere" not in tab.text
    assert "<b>x</b>" in tab.follow("class/run").text
    tab.follow("Games").open(f"{tab.address}?entrant=blocking&result=lost")
    numbers = re.findall(r"Game (\d+)", tab.text + tab.follow("More games").text)
    assert list(map(int, numbers)) == run.games_of("blocking", lost=True)["game"][:60].to_list()
    assert tab.open(f"{tab.address}?game=151").address.endswith("/games/151")
    assert "What mattered" in tab.follow("Review").html
    tab.open(tab.address, turn=9, opponent="greedy")
    assert tab.game.stepper.hand_of(1) == run.position(151, 9)._stepper.hand_of(1)
    assert tab.page.select_one("[value=undo][disabled]")
    while "Review the game" not in tab.text:
        tab.move()
    assert tab.follow("Review the game").code == 200


def test_playing_on_leaves_dead_cards_to_each_new_player(pool):
    stored(pool, "beginner", "random", games=20, path="runs/run", settings={"goal": 4})
    tab, run, kept = (
        Tab().follow("Runs").follow("runs/run").follow("Games"),
        open_run("runs/run"),
        0,
    )
    games, swaps = tab.address, 0
    for game in range(0, 20, 3):
        tab.open(f"{games}/{game}", turn=35, opponent="greedy")
        play = tab.game
        assert play.stepper.chips() == run.position(game, 35)._stepper.chips()
        own = len(play.turns)
        while not play.is_over and play.stepper.table.turns < 120:
            kept += bool(exchanges(play.stepper.view))
            play.play(play.stepper.legal_moves()[0])
            play.play_others()
        events = (it for turn in play.turns[own:] for it in turn.events)
        swaps += sum(it["do"] == "exchange" and it["seat"] != play.seat for it in events)
    assert kept > 0 and swaps > 0


def test_a_game_can_be_deleted():
    tab = dealt()
    assert "Go on with" not in Tab(app=tab.app).open(f"{tab.address}/discard", sure=1).text
    assert tab.open(tab.address).code == 400


def test_standings_keep_up_and_a_report_is_made_afresh(pool, no_charts):
    folder = stored(pool, "greedy", "random", games=10, path="runs/run")
    folder.save(folder.plan.with_games(20))
    Path("runs/run/report.html").write_text("<script>planted</script>")
    tab = Tab().follow("Runs").follow("runs/run")
    assert "10 of 20 games so far" in tab.text
    assert cli("resume", "runs/run").code == 0
    assert not tab.open(tab.address).page.select("[data-watched]")
    Path("runs/run/report.html").write_text("<script>planted</script>")
    assert "planted" not in tab.follow("Report").html
    assert tab.code == 200


def test_no_code_of_an_old_run_is_run():
    shutil.copytree(Path(__file__).parents[1] / "promises/format-3/programs", "old")
    tab = Tab("old").follow("Runs").follow("old").follow("Games").follow("Game 0")
    assert (tab.code, "none of its code is run" in tab.text) == (400, True)


def test_the_command_prints_its_address_first_and_refuses_what_it_cannot_serve():
    assert_refused(cli("serve", "nowhere"), "no run, folder or bot at nowhere")
    with subprocess.Popen([*SEQSIM, "serve", "--no-open"], stdout=subprocess.PIPE) as server:
        try:
            address = server.stdout.readline().decode().strip()
            port = re.fullmatch(r"http://127\.0\.0\.1:(\d+)/\w{24}/", address)[1]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert b"At a real table" in direct.open(address).read()
            assert_refused(cli("serve", "--port", port), "Give another --port")
        finally:
            server.terminate()
