"""`tournament` and `replay`, as a user meets them."""

import csv
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

import seqsim
from seqsim.engine.board.geometry import Geometry
from tests.referee.sequence import check_game
from tests.support import assert_refused, bot, cli, process


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "run[1]"
    field = "x[/y]=greedy", "@twin=greedy", "random"
    done = cli("tournament", *field, "--games", 301, "--set", "goal=1", "--out", folder, "--json")
    assert done.code == 0
    return folder, json.loads(done.out)


def test_the_json_agrees_with_the_rows(played):
    folder, summary = played
    rows = pl.read_parquet(sorted((folder / "games").iterdir()), glob=False)
    assert summary["games"] == len(rows) == 3 * 302
    assert rows["game"].to_list() == list(range(len(rows)))
    assert summary["median_turns"] == rows["turns"].median()
    assert summary["first_mover"]["score"] == pytest.approx(rows["score0"].mean())
    for standing in summary["standings"]:
        name = standing["entrant"]
        points = sum(rows.filter(pl.col(f"side{n}") == name)[f"score{n}"].sum() for n in (0, 1))
        assert standing["games"] == 604
        assert standing["low"] < standing["score"] == pytest.approx(points / 604)
    assert [standing["rank"] for standing in summary["standings"]] == [1, 1, 3]


def test_the_folder(played):
    folder, _ = played
    for name in ("run.json", "run.log", "charts/win-rates.png", "charts/pairing-matrix.png"):
        assert (folder / name).stat().st_size > 100
    with (folder / "standings.csv").open() as file:
        assert {row["entrant"] for row in csv.DictReader(file)} == {"x[/y]", "'@twin", "random"}


def test_replay_uses_the_runs_own_rules_wherever_it_lies(played):
    shutil.copytree(played[0], "moved")
    rules = json.loads(Path("moved/run.json").read_text())["rules"]
    games = [
        json.loads(line) for line in cli("replay", "moved", "0-249", 7, "--json").out.splitlines()
    ]
    assert [game["game"] for game in games] == [*range(250), 7]
    rows, lines = seqsim.open_run("moved").games.to_dicts(), Geometry(10, 10, 5).lines
    for game in games:
        check_game(game, rules, 2)
        row = rows[game["game"]]
        assert (game["winner"], game["turns"]) == (row["winner"], row["turns"])
        assert game["entrants"] == [row["side0"], row["side1"]]
        assert row["jacks_dealt0"] == sum(card[0] == "J" for card in game["hands"][0])
        drawn = [event.get("draw", "-") for event in game["events"] if event["seat"] == 1]
        assert row["jacks_drawn1"] == sum(card[0] == "J" for card in drawn)
        assert game["events"][-1]["cell"] in [
            list(divmod(cell, 10)) for cell in lines[row["line0"]]
        ]


def test_replay_reads_without_colour(played):
    shown = cli("replay", played[0], 4).out
    assert "\x1b" not in shown
    assert "wins after" in shown
    board = [line for line in shown.splitlines() if "**" in line or line[:3].strip().isdigit()][
        -10:
    ]
    assert sum(line.count(" B") + line.count(" G") for line in board) in (4, 5)


@pytest.mark.parametrize(("game", "words"), [(906, "0 to 905"), ("9-3", "not a game"), ("x", "17")])
def test_replay_refuses_games_that_the_run_lacks(played, game, words):
    assert_refused(cli("replay", played[0], game), words)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("gredy", "Did you mean 'greedy'"),
        ("--players 5", "2, 3, 4, 6, 8, 9, 10 or 12"),
        ("--players 4 --sides 3", "form 2 sides"),
        ("--games 0", "--games"),
        ("--games 90B", "past the limit"),
        ("--seed -1", "--seed"),
        ("--workers 0", "--workers"),
        ("--time-limit 0", "--time-limit"),
        ("--on-error ignore", "stop or forfeit"),
        ("greedy greedy", "Two entrants are named 'greedy'"),
        ("greedy --against greedy", "Two entrants are named 'greedy'"),
        ("--rules ten-card --against greedy --against random", "Name an entrant"),
        ("gone.py --on-error forfeit", "no plug-in at gone.py"),
        ("--set hand=60", "too few cards"),
        ("--set line=11", "no line of 11 fits"),
        ("--set hnad=5", "'hand'"),
        ("--rules clasic", "classic"),
        ("--board gone.csv", "gone.csv"),
        ("line-value:atack=1", "Did you mean 'attack'"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(arguments, words):
    assert_refused(cli("tournament", *arguments.split()), words)
    assert not list(Path().iterdir())


def test_out_never_holds_something_else():
    Path("thesis").mkdir()
    Path("thesis/draft.txt").write_text("mine")
    assert_refused(cli("tournament", "--out", "thesis"), "already holds something")
    assert_refused(cli("tournament", "--out", "thesis/draft.txt"), "is a file")
    assert [path.read_text() for path in Path("thesis").iterdir()] == ["mine"]


def test_a_real_process_beside_a_bot_named_random():
    bot("random.py", "return random.random()", above="import random")
    done = process(
        "tournament",
        "random.py",
        "greedy",
        "--games",
        4,
        "--set",
        "announce=true",
        "--seed",
        "random",
    )
    assert done.code == 0
    assert "Standings after 4 games" in done.out
    seed = json.loads(next(Path("runs").glob("*/run.json")).read_text())["seed"]
    notices = [line for line in done.err.splitlines() if "Compiling" not in line]
    assert notices[0] == f"The seed is {seed}."
    assert "changes nothing" in notices[2]
    assert (notices[1], len(notices)) == ("SEQSIM_TRUST is set, so there is no sandbox.", 3)


def test_a_script_needs_no_main_guard():
    Path("script.py").write_text(
        "import seqsim\nprint('once')\n"
        "run = seqsim.play_tournament(['greedy', 'random'], games=100, workers=2)\n"
        "print(seqsim.open_run(run.path).standings['entrant'][0], run.games.height)\n"
    )
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, check=True)
    assert done.stdout == "once\ngreedy 100\n"


def test_help_and_tables_import_nothing_heavy():
    code = (
        "import sys, seqsim.cli.app; assert 'typer' not in sys.modules; "
        "import seqsim.report.render.terminal; from seqsim.cli.command_tree import app; "
        "app(['--help'], standalone_mode=False); "
        "print({'numba', 'numpy', 'polars', 'matplotlib', 'pydantic'} & sys.modules.keys())"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.endswith("set()\n")
    assert cli("--version").out == f"seqsim {seqsim.__version__}\n"


def test_the_help_gives_each_command_one_line_in_its_panel():
    panels = cli("--help").out.split("╭")[2:]
    assert [re.findall(r"^│ (\S*)", panel, re.MULTILINE) for panel in panels] == [
        ["play", "serve", "advise"],
        ["tournament", "league", "resume", "report"],
        ["replay", "review", "mistakes", "moves"],
        ["strategies", "match", "tune"],
        ["odds", "verify", "tips"],
        ["rules", "sweep"],
    ]


def test_a_worker_starts_without_the_code_for_programs_and_replays():
    code = "import sys, seqsim.workers.playing; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "seqsim.workers.playing" in loaded
    assert not {"seqsim.bots.programs.manifest", "seqsim.workers.referee"} & set(loaded)


def test_an_interrupt_while_the_commands_load_is_quiet(monkeypatch):
    class Loading:
        @property
        def run_command(self):
            raise KeyboardInterrupt

    monkeypatch.setitem(sys.modules, "seqsim.cli.command_tree", Loading())
    assert cli("--version") == (130, "", "")


@pytest.mark.parametrize(
    ("name", "value"), [("workers", 2.0), ("time_limit", "5"), ("players", "4"), ("sides", "2")]
)
def test_python_refuses_an_argument_of_the_wrong_type(name, value):
    with pytest.raises(seqsim.InputError, match=f"{name} must be a .*number.*, not {value!r}"):
        seqsim.play_tournament(**{name: value})


@pytest.mark.parametrize("command", ["tournament", "replay"])
def test_usage_marks_a_repeated_argument_once(command):
    usage = next(line for line in cli(command, "--help").out.splitlines() if "Usage" in line)
    assert usage.count("...") == 1


def test_four_sides_are_refused_once_with_all_that_must_be_set():
    table = "tournament", "greedy", "--players", 8, "--sides", 4, "--games", 1
    assert cli(*table, *re.search("give (--set.*)\\.", cli(*table).err)[1].split()).code == 0


def test_a_misspelt_partner_and_a_huge_count_are_named():
    assert_refused(cli("tournament", "line-value:attack=1+bloking"), "Did you mean 'blocking'")
    assert_refused(cli("odds", "jack>=1000000000000"), "far more than any deck has")
