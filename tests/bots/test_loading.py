"""Plug-ins as people hand them in."""

import json
import sys
from pathlib import Path

import polars as pl
import pytest

import seqsim.dice
import seqsim.ten_card
from seqsim import InputError, Position
from seqsim.bots.decorator import mark_of
from seqsim.bots.source import read_source
from seqsim.plans.seatings import Block
from seqsim.runs.playing import play_games
from seqsim.runs.rows import together
from tests.support import bot, planned_run, rows

MIDDLE = '''
from seqsim import Move, View, gain, lines_through, strategy

@strategy
def middle(view: View, move: Move, pull: float = 2.0) -> float:
    """Builds its own lines, and likes the middle of the board."""
    return gain(view, move) + pull * lines_through(view, move.cell)
'''


def traces(pool, entrant, games=40, **options):
    played = rows(pool, f"it={entrant}", "greedy", games=games, **options)
    return played["trace"].to_list()


def test_both_forms_of_a_scorer_play_the_same_games(pool):
    Path("compiled.py").write_text(MIDDLE)
    Path("plain.py").write_text(MIDDLE.replace("@strategy", "@strategy(compiled=False)"))
    for changes in ("", ":pull=0.5,slip.forget_draw=0.1"):
        assert traces(pool, f"compiled.py{changes}") == traces(pool, f"plain.py{changes}")
    assert traces(pool, "compiled.py") != traces(pool, "compiled.py:pull=0.5")
    assert traces(pool, "compiled.py:pull=0") == traces(pool, "greedy")


def test_both_forms_of_a_picker_play_the_same_games(pool):
    body = """
        for dead in exchanges(view):
            return dead
        remember(view, 0, recall(view, 0) + 1)
        moves = legal_moves(view)
        world = imagine(view, 0)
        play_on(world, moves[0])
        luck = pick(view, 3) + int(3 * random.random()) + np.random.randint(3)
        return moves[(luck + int(recall(view, 0)) + pile_size(world)) % len(moves)]
    """
    above = "import random; import numpy as np"
    forms = [bot(f"{form}.py", body, form, above, "view") for form in (True, False)]
    played = [traces(pool, f"{path}:hand.keep_dead=true") for path in forms]
    assert played[0] == played[1]


@pytest.mark.parametrize("compiled", [True, False])
def test_each_folder_gets_its_own_modules_and_data(pool, compiled):
    for name, weight in (("eager", 1), ("contrary", -1)):
        bot(f"{name}/bot.py", "return utils.weighed(gain(view, move))", compiled, "import utils")
        Path(name, "weight.txt").write_text(str(weight))
        Path(name, "utils.py").write_text(
            "WEIGHT = float(open('weight.txt').read())\ndef weighed(x):\n    return WEIGHT * x\n"
        )
    played = rows(pool, "eager/", "contrary/", games=20).filter(pl.col("side0") == "eager/")
    assert played["score0"].mean() == 1


def test_an_import_during_play_finds_the_plug_ins_own_module(pool):
    for name, sign in (("a", ""), ("b", "-")):
        bot(f"{name}/bot.py", "from lib.utils import SIGN\nreturn SIGN * gain(view, move)")
        Path(name, "lib").mkdir()
        Path(name, "lib/utils.py").write_text(f"SIGN = {sign}1")
    assert traces(pool, "a/", 4) == traces(pool, "greedy", 4) != traces(pool, "b/", 4)


UNPICKLE = "pickle.loads(b'c{}\\nModel\\n(tR.').sign"
WAYS_TO_OWN_FILES = {
    "relative path": "int(open('sign.txt').read())",
    "importlib": "importlib.import_module('lib.model').Model.sign",
    "pickle of a module's class": UNPICKLE.format("lib.model"),
    "pickle of the main file's class": UNPICKLE.format("__main__"),
    "pickle of bot's class": UNPICKLE.format("bot"),
    "sys.path": "sys.path.append('lib') or __import__('model').Model.sign",
}


@pytest.mark.parametrize("in_play", [False, True])
@pytest.mark.parametrize("way", WAYS_TO_OWN_FILES)
def test_every_way_to_a_folder_s_own_files(way, in_play):
    reading = WAYS_TO_OWN_FILES[way]
    for sign in (1, -1):
        model = f"class Model:\n    sign = {sign}\n"
        above = f"import importlib, pickle, sys\n{model}" + f"SIGN = {reading}" * (not in_play)
        body = f"return ({reading if in_play else 'SIGN'}) * move.cell"
        bot(f"{sign}/bot.py", body, above=above)
        Path(f"{sign}/lib").mkdir()
        Path(f"{sign}/lib/model.py").write_text(model)
        Path(f"{sign}/sign.txt").write_text(str(sign))
    position, before = Position(), (Path.cwd(), sys.path.copy(), sys.modules["__main__"])
    cells = [move.cell for move in position.legal_moves()]
    chosen = [position.choose(entrant).cell for entrant in ("1/", "-1/") * 2]
    assert chosen == [max(cells), min(cells)] * 2
    assert (Path.cwd(), sys.path, sys.modules["__main__"]) == before
    assert sys.modules.keys().isdisjoint({"lib", "lib.model", "model", "bot"})


def test_random_numbers_drawn_at_import_are_always_the_same(capsys):
    above = "import random, numpy; WEIGHTS = random.random(), numpy.random.rand()"
    for number in range(2):
        Position().choose(bot(f"{number}.py", "print(WEIGHTS); return 1", above=above))
    assert len(set(capsys.readouterr().err.splitlines())) == 1


def test_files_with_awkward_names_all_play(pool):
    names = ["one/bot.py", "two/bot.py", "random.py", "my bot.v2.py"]
    for number, name in enumerate(names):
        bot(name, f"return random.random() + {number}", above="import random")
    assert set(rows(pool, *names, "random", games=2)["side0"]) == {*names, "random"}


def test_a_file_brings_the_neighbours_that_it_imports():
    bot("mine.py", "return 1", above="import shared, random, numpy, lib.inner")
    bot("lib/inner.py", "return 1")
    for name in ("shared", "random", "numpy", "deeper", "unused"):
        Path(f"{name}.py").write_text("from deeper import x" if name == "shared" else "x = 1")
    assert set(read_source(Path("mine.py")).files) == {
        "mine.py",
        "shared.py",
        "deeper.py",
        "lib/inner.py",
    }


def test_a_file_as_windows_saves_it(pool):
    plain = MIDDLE.replace("@strategy", "@strategy(compiled=False)")
    Path("clean.py").write_text(plain)
    Path("SAVED.PY").write_text(plain, encoding="utf-8-sig", newline="\r\n")
    assert traces(pool, "SAVED.PY", 4) == traces(pool, "clean.py", 4)


HEAD = "from seqsim import *\nimport math, sys\n"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("def f(view, move):\n    return 1", "no @strategy function, only f"),
        ("@strategy\ndef f(view): ...\n@strategy\ndef g(view): ...", "@strategy on f and g"),
        ("@strategy\ndef f(view, move)\n    return 1", "SyntaxError.*broken.py, line 4"),
        ("@strategy(False)\ndef f(view): ...", "options by name"),
        ("class A:\n    @strategy\n    def f(self, view): ...", "at the top level"),
        ("del strategy\n@strategy\ndef f(view): ...", "`from seqsim import strategy`"),
        ("import nowhere", "No module named 'nowhere'.*line 3"),
        ("sys.exit(3)", r"called sys.exit\(\)"),
        ("from seqsim import gian", "Did you mean 'gain'"),
        ("@strategy\ndef f(view, move, weight):\n    return 1", "needs a default"),
        ("@strategy(game='dise')\ndef f(view): ...", "Did you mean 'dice'"),
        ("@strategy(defaults={'slip.table_talk': 2})\ndef f(view): ...", "chance from 0 to 1"),
        ("@strategy\ndef f(view, move):\n    return 'good'", "must return a number, not text"),
        ("@strategy\ndef f(view):\n    return 1.5", "must return a Move"),
    ],
)
def test_what_will_not_load_is_explained(pool, code, words):
    Path("broken.py").write_text(HEAD + code)
    with pytest.raises(InputError, match=f"broken.py will not load: .*{words}"):
        planned_run(pool, "broken.py")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("return len(open('x').read())", "it cannot use 'open'"),
        ("return view.hands", "a view has no 'hands'"),
        ("return move.row", "a move has kind, card and cell, but no 'row'"),
        ("return gain(view)", "gain"),
        ("return gain(view, move.cell)", "gain() does not take the arguments (View, int)"),
        ("return wieght", "name 'wieght' is not defined"),
        ("return len(notes(view))", "it cannot use 'notes'"),
        ("return statistics.mean([1.0])", "it cannot use statistics.mean"),
        ("import os", "imports inside a function"),
        ("return gian(view, move)", "`from seqsim import gain`"),
        ("global n; n = 1", "changes a variable of the module"),
        ("class A: pass", "defines a class"),
        ("return WEIGHTS[0]", "module's list 'WEIGHTS', though a tuple"),
        ("return sum(n for n in range(3))", "square brackets"),
        ("return max(hand(view), key=lambda n: unseen(view, n))", "cannot use 'view'"),
        ("gain = gain(view, move)", "'gain' is used before it is set"),
    ],
)
def test_what_will_not_compile_gets_a_short_message(pool, line, words):
    with pytest.raises(InputError) as refusal:
        planned_run(
            pool, bot("mine.py", line, compiled=True, above="import statistics; WEIGHTS = [1.0]")
        )
    message = str(refusal.value)
    assert words in message
    assert f"mine.py, line 6: {line}" in message
    assert "compiled=False" in message
    assert len(message) < 300


@pytest.mark.parametrize(
    ("entrant", "words"),
    [
        ("gredy", "Did you mean 'greedy'"),
        ("line-value:atack=1", "Did you mean 'attack'"),
        ("line-value:attack=lots", "attack must be a number, not 'lots'"),
        ("line-value:attack=nan", "must be a number"),
        ("line-value:save_jacks=maybe", "true or false"),
        ("blocking:missing=1.5", "a whole number"),
        ("greedy:slip.forget_draw=2", "a chance from 0 to 1"),
        ("line-value:attack", "Parameters need values"),
        ("nowhere.py", "no plug-in at nowhere.py"),
        ("./", "has no bot.py"),
    ],
)
def test_a_bad_entrant_is_refused(pool, entrant, words):
    with pytest.raises(InputError, match=words):
        planned_run(pool, entrant)


def test_each_games_module_marks_strategies_for_that_game():
    for module, game in (
        (seqsim, "sequence"),
        (seqsim.dice, "dice"),
        (seqsim.ten_card, "ten-card"),
    ):
        assert mark_of(module.strategy(lambda view: None)).game == game
        assert mark_of(module.strategy(compiled=False)(lambda view: None)).game == game


def test_a_folder_past_the_limit_is_refused_unread(pool):
    bot("large/bot.py", "return 1")
    with Path("large/weights").open("wb") as file:
        file.truncate(2**30)
    with pytest.raises(InputError, match="too large"):
        planned_run(pool, "large/")


def test_an_archive_that_unpacked_into_a_folder_plays(pool):
    bot("ann/mybot/bot.py", "return gain(view, move)")
    bot("ann/__MACOSX/mybot/._bot.py", "return 1")
    assert traces(pool, "./ann", 4) == traces(pool, "greedy", 4)


def test_a_programs_hidden_settings_and_inner_links_are_copied():
    for name in ("bot.toml", ".cargo/config.toml", ".mvn/x", "vendor/dep/index.js", ".env"):
        Path("bot", name).parent.mkdir(parents=True, exist_ok=True)
        Path("bot", name).touch()
    Path("bot/node_modules").mkdir()
    Path("bot/node_modules/dep").symlink_to("../vendor/dep")
    files = set(read_source(Path("bot")).files)
    assert {".cargo/config.toml", ".mvn/x", "node_modules/dep/index.js"} < files
    assert ".env" not in files


def test_other_slips_in_handing_in_are_named(pool):
    bot("linked/bot.py", "return 1")
    Path("marks.txt").touch()
    Path("linked/data").symlink_to("../marks.txt")
    Path("loud").mkdir()
    Path("loud/bot.TOML").touch()
    Path("wide.py").write_text(MIDDLE, encoding="utf-16")
    for entrant, words in {
        "linked/": "linked/data is a link that leads out",
        "loud/": "must be named bot.toml",
        "wide.py": "saved as UTF-16",
        bot("duel.py", "return 1", compiled="False, players=2"): "only with 2 players",
    }.items():
        with pytest.raises(InputError, match=words):
            planned_run(pool, entrant, players=3)


def test_a_batch_strategy_chooses_for_many_games_at_once(guarded):
    above = "from seqsim.rl import action_mask, move_of, observe"
    choice = "({0} * (1 + (np.arange({0}.shape[-1]) + {1}) * 7 % 11)).argmax(-1)"
    many = choice.format("masks", "observations.sum((1, 2, 3))[:, None]")
    one = choice.format("action_mask(view)", "observe(view).sum()")
    body = f"print(len(masks))\nreturn {many}"
    batch = bot("a.py", body, "False, batch=True", "import numpy as np", "observations, masks")
    single = bot(
        "b.py", f"return move_of(view, {one})", False, f"import numpy as np; {above}", "view"
    )
    assert traces(guarded, batch, 60) == traces(guarded, single, 60)
    sink, _ = play_games(
        guarded, planned_run(guarded, batch, "random"), [Block(range(2000), range(1))]
    )
    printed = together(sink.parts).records["printed"].drop_nulls()
    assert max(int(size) for each in printed for size in json.loads(each).values()) >= 100
