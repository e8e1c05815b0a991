import json
import shutil
from pathlib import Path

import pytest

from seqsim import open_run
from seqsim.plans.options import Conditions
from seqsim.runs.folder import RunFolder
from seqsim.runs.playing import play_missing
from seqsim.runs.reusing import Reuse
from tests.programs import PYTHON, program
from tests.support import assert_refused, bot, cli, planned_run

SAVED = Path(__file__).parents[1] / "promises" / "format-1"
SOMETIMES = "if turns_played(view) == 4 and in_hand(view, 3): {}\nreturn gain(view, move)"


def play(pool, name, *entrants, reuse=None, **options):
    planned = planned_run(pool, *entrants, **{"games": 20, **options})
    reusing = reuse and Reuse(planned, RunFolder.open(Path(reuse)))
    folder = RunFolder.create(Path(name), planned, reusing and reusing.copy_into)
    play_missing(pool, folder)
    return folder.plan.reused, " ".join(reusing.outlook() if reusing else ())


def again(pool, *entrants, **options):
    """Plays with and without the run `old`, and gives how many games were reused, and the words."""
    before = contents("old")
    outcome = play(pool, "new", *entrants, reuse="old", **options)
    play(pool, "fresh", *entrants, **options)
    assert open_run("new").games.equals(open_run("fresh").games)
    assert contents("old") == before
    return outcome


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_only_games_with_a_new_or_changed_bot_are_played(pool):
    ada, ben = bot("ada.py", "return gain(view, move)"), bot("ben.py", "return 0")
    play(pool, "old", ada, ben, "greedy", "random", "blocking")
    bot("ben.py", "return move.cell")
    reused, said = again(pool, ada, ben, "z=greedy", "random", bot("zoe.py", "return move.card"))
    assert (reused, said) == (3 * 20, "Reusing old. New: zoe.py. Changed: ben.py.")


@pytest.mark.parametrize(("games", "expected"), [(50, 20), (10, 10)])
def test_a_longer_or_shorter_run(pool, games, expected):
    play(pool, "old", "greedy", "random")
    assert again(pool, "greedy", "random", games=games)[0] == expected


def test_teams_and_handicaps_count_seat_by_seat(pool):
    play(pool, "old", "greedy", "random", "greedy+random", "greedy:handicap.goal=4", players=4)
    entrants = "greedy+greedy", "random", "random+greedy", "greedy:handicap.goal=3"
    assert again(pool, *entrants, players=4)[0] == 20


@pytest.mark.parametrize("name", ["classic", "dice", "ten-card"])
def test_a_format_1_folder(pool, name):
    plan = RunFolder.open(Path(shutil.copytree(SAVED / name, "old"))).plan
    bundled = [entrant.typed for entrant in plan.entrants if not entrant.path]
    table = {"seed": plan.seed, "players": plan.players, "sides": plan.sides}
    assert again(pool, *bundled, rules="old/rules.toml", games=60, **table)[0] > 0


@pytest.mark.parametrize(
    ("fault", "is_reused"), [("1 / 0", True), ("__import__('os')._exit(1)", False)]
)
def test_only_forfeits_that_are_sure_to_recur_are_reused(pool, monkeypatch, fault, is_reused):
    monkeypatch.setattr(pool, "conditions", Conditions(on_error="forfeit", quiet=True))
    entrants = bot("ada.py", SOMETIMES.format(fault)), "random"
    play(pool, "old", *entrants, games=30)
    forfeits = open_run("old").games["cause"].count()
    assert 0 < forfeits < 3
    assert again(pool, *entrants, games=30)[0] == (30 if is_reused else 30 - forfeits)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"seed": 1}, "give --seed 0"),
        ({"settings": {"hand": 5}}, "its rules differ"),
        ({"players": 4}, "give --players 2 --sides 2"),
        ({"rules": "dice"}, "it played Sequence"),
    ],
)
def test_a_folder_with_nothing_to_reuse_says_why(pool, options, words):
    play(pool, "old", "greedy")
    reused, said = again(pool, "greedy", **options)
    assert reused == 0 and said.startswith("Nothing can be reused") and words in said


def test_a_damaged_file_is_passed_over(pool):
    play(pool, "old", "greedy")
    next(Path("old/games").iterdir()).write_bytes(b"PAR1")
    assert again(pool, "greedy") == (
        0,
        "Nothing can be reused from old: it holds no sound file of games.",
    )


def test_the_command(pool):
    play(pool, "old", "greedy", "random")
    options = "--games", 20, "--reuse", "old", "--workers", 1
    outcome = cli("tournament", "greedy", "random", "blocking", *options, "--json")
    assert json.loads(outcome.out)["reused"] == 20
    assert "New: blocking." in outcome.err and "Took 20 of 60 games" in outcome.err
    assert_refused(cli("tournament", "--reuse", "nowhere"), "nowhere is not a folder")
    assert_refused(cli("tournament", "--reuse", "old", "--out", "old/new"), "outside it")


def test_reused_games_can_be_looked_at_and_resumed_without_the_earlier_run(pool):
    ada = bot("ada.py", "print('hm'); return gain(view, move)")
    play(pool, "old", ada, "random")
    then = open_run("old").replay(1)
    planned = planned_run(pool, ada, "blocking", "random", games=20)
    RunFolder.create(Path("new"), planned, Reuse(planned, RunFolder.open(Path("old"))).copy_into)
    shutil.rmtree("old")
    assert len(open_run("new").games) == 20
    play_missing(pool, RunFolder.open(Path("new")))
    game = open_run("new").games.filter(side0="random", side1=ada)["game"][0]
    assert open_run("new").replay(game) == then | {"game": game}


def test_a_bot_that_does_not_repeat_is_named(untrusting):
    moody = bot("moody.py", "return os.urandom(1)[0]", above="import os")
    field = moody, bot("steady.py", "return move.cell"), "--games", 4, "--workers", 1
    first = json.loads(cli("tournament", *field, "--out", "old", "--json").out)
    second = json.loads(cli("tournament", *field, "--reuse", "old", "--json").out)
    assert (second["seed"], second["reused"]) == (first["seed"], 4)
    assert second["not_repeating"] == [moody]


def test_an_edit_outside_a_bots_folder_counts_as_a_change(pool, tmp_path):
    sign, script = tmp_path / "sign", tmp_path / "elsewhere/main.py"
    sign.write_text("1")
    above = f"SIGN = int(open({str(sign)!r}).read())"
    compiled = bot("a.py", "return SIGN * gain(view, move)", True, above)
    program("elsewhere")
    Path("b").mkdir()
    Path("b/bot.toml").write_text(f"command = {json.dumps([*PYTHON, str(script)])}")
    options = compiled, "b/", "--against", "random", "--games", 20, "--workers", 1, "--json"
    before = json.loads(cli("tournament", *options, "--out", "old").out)
    sign.write_text("-1")
    program("elsewhere", "move = len(moves) - 1")
    after = json.loads(cli("tournament", *options, "--reuse", "old").out)
    scores = [
        it["score"]
        for run in (before, after)
        for it in run["standings"]
        if it["entrant"] == compiled
    ]
    assert after["reused"] == 0
    assert scores[1] < 0.5 < scores[0]
