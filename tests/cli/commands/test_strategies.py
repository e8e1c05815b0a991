import json
from pathlib import Path

from seqsim.games.spec import find_game, game_names
from tests.support import assert_refused, cli


def test_new_overwrites_nothing():
    Path("mine.py").write_text("precious")
    assert_refused(cli("strategies", "new", "mine"), "already exists")
    assert Path("mine.py").read_text() == "precious"


def test_the_listing_has_every_bundled_strategy():
    listed = json.loads(cli("strategies", "--json").out)["strategies"]
    expected = {(game, name) for game in game_names() for name in find_game(game).bundled()}
    assert {(each["game"], each["name"]) for each in listed} == expected
    assert all(each["description"] for each in listed)
    keys = ["name", "game", "description", "form", "compiled", "parameters", "engine_parameters"]
    assert all(list(each) == keys for each in listed)
    assert_refused(cli("strategies", "--json", "show", "greedy"), "--json before 'show'")
    assert "always_block" in cli("strategies", "show", "jack-hoarding").out
