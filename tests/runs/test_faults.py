"""Strategies that misbehave in the middle of a run."""

import json
import re
import shlex
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest

from seqsim import InputError, Position, open_run
from seqsim.bots.processes import launching
from seqsim.bots.processes.launching import LauncherWithoutFork
from seqsim.bots.running_bot import end_kept
from seqsim.runs.playing import play_rows
from tests.support import assert_refused, bot, cli, planned_run, transcripts_of

# Most of these fail only in the few games that last long enough.
LATE = "if turns_played(view) > 66:\n    {}\nreturn {}"
SCORER, PICKER = "view, move", "view"


def late(path, misdeed, compiled=False, arguments=SCORER):
    usual = "gain(view, move)" if arguments == SCORER else "random_move(view)"
    return bot(path, LATE.format(misdeed, usual), compiled, "import math, os, sys", arguments)


@pytest.mark.parametrize(
    ("misdeed", "compiled", "arguments", "cause", "words"),
    [
        (
            "return 1 / (move.cell * 0)",
            True,
            SCORER,
            "error",
            r"ZeroDivisionError.*line 7: return 1",
        ),
        ("return 1 / 0", False, SCORER, "error", r"ZeroDivisionError.*bad.py, line 7"),
        ("return [1.0][move.cell + 5]", True, SCORER, "error", "IndexError.*line 7"),
        ("return chip_at(view, 400)", True, SCORER, "error", "no such cell.*line 7"),
        ("return math.nan", True, SCORER, "bad-score", "scored the move '.* at .*' as nan"),
        ("return 10**5000", False, SCORER, "bad-score", "as a number too large for a float"),
        ("return gain(view, (1, 2))", False, SCORER, "error", r"gain\(\) takes \(view, move\)"),
        ("return '1.5'", False, SCORER, "bad-score", "as '1.5', which is not a number"),
        ("return None", True, SCORER, "bad-score", "as None"),
        ("return view.hand", False, SCORER, "error", "line 7.*read with helpers"),
        ("return None", False, SCORER, "bad-score", "as None"),
        ("return Move(PLACE, 0, 0)", True, PICKER, "illegal-move", "place AS at A1"),
        ("return Move('a', 0.5, None)", False, PICKER, "illegal-move", "illegal move"),
        ("return 7", False, PICKER, "illegal-move", "returned 7, which is not a Move"),
        ("sys.exit(0)", False, SCORER, "exit", r"called sys.exit\(\).*line 7"),
        ("raise KeyboardInterrupt", False, SCORER, "error", "KeyboardInterrupt"),
        ("input()", False, SCORER, "error", "EOFError"),
    ],
)
def test_a_fault_forfeits_that_game_alone(guarded, misdeed, compiled, arguments, cause, words):
    pool = guarded
    planned = planned_run(pool, late("bad.py", misdeed, compiled, arguments), "random")
    played, (fault,) = play_rows(pool, planned.changed(on_error="forfeit"), range(150))
    assert (fault.cause, planned.names[fault.entrant]) == (cause, "bad.py")
    assert re.search(words, fault.detail)
    forfeits = played.filter(pl.col("end") == "forfeit")
    assert 0 < len(forfeits) < len(played) == 300
    assert forfeits["game"][0] == fault.game
    for row in forfeits.to_dicts():
        side = row["forfeiter"]
        assert (row[f"side{side}"], row["cause"], row["winner"]) == ("bad.py", cause, None)
        assert (row[f"score{side}"], row[f"score{1 - side}"]) == (0, 1)


@pytest.mark.parametrize("compiled", [False, True])
def test_a_move_between_two_cells_is_illegal(pool, compiled):
    body = "kind, card, cell = random_move(view)\nreturn Move(kind, card, cell + 0.5)"
    planned = planned_run(pool, bot("bad.py", body, compiled, arguments=PICKER), "random")
    played, _ = play_rows(pool, planned.changed(on_error="forfeit"), range(1))
    assert played["cause"].to_list() == ["illegal-move"] * 2


def test_a_forfeit_is_shared_among_the_other_sides(pool):
    planned = planned_run(pool, bot("bad.py", "return 1 / 0"), "greedy", "random", players=3)
    played, _ = play_rows(pool, planned.changed(on_error="forfeit"), range(1))
    for row in played.to_dicts():
        expected = [0 if row[f"side{side}"] == "bad.py" else 0.5 for side in range(3)]
        assert [row[f"score{side}"] for side in range(3)] == expected


@pytest.mark.parametrize(
    ("misdeed", "compiled", "words"),
    [
        ("return 1 / 0", False, "(error): ZeroDivisionError"),
        ("while chance(view) >= 0: pass", True, "(hang): it ran past the time limit of 0.5 s"),
        ("os._exit(9)", False, "(crash): it ended its process (exit code 9)"),
    ],
)
def test_a_run_stops_at_a_fault_and_says_how_to_see_it(misdeed, compiled, words):
    entrant = late("bad.py", misdeed, compiled)
    limit = 0.5 if "(hang)" in words else 600
    stopped = cli(
        "tournament", entrant, "random", "--out", "run", "--time-limit", limit, "--workers", 1
    )
    assert (stopped.code, stopped.out) == (1, "")
    game = int(re.search(r"bad.py failed in game (\d+)", stopped.err)[1])
    assert words in stopped.err
    assert {*open_run("run").games["game"]} & {*range(game + 1)} == {*range(game)}

    again = cli(*shlex.split(re.search("To see it again: seqsim (.*)", stopped.err)[1]))
    assert again.code == 0
    assert words in " ".join(again.out.split())


def test_a_class_with_broken_bots(untrusting):
    bot("class/good.py", "print('thinking'); return gain(view, move)")
    bot("class/typo.py", "return (")
    bot("class/loops.py", "while True: pass")
    bot("class/kills.py", "os.kill(os.getpid(), 9)", above="import os")
    bot("class/dies_at_once.py", "return 1", above="import os; os._exit(1)")
    bot("class/misnamed/main.py", "return 1")
    Path("class/marks.txt").touch()
    options = "--games", 40, "--on-error", "forfeit", "--time-limit", 0.3, "--start-limit", 1
    done = cli("tournament", *Path("class").iterdir(), "random", *options, "--out", "run", "--json")
    assert done.code == 0
    summary = json.loads(done.out)
    assert summary["games"] == 28 * 40
    reasons = {Path(name).stem: reason for name, reason in summary["withdrawn"].items()}
    assert reasons.keys() == {"typo", "loops", "kills", "dies_at_once", "misnamed", "marks"}
    assert "has no bot.py" in reasons["misnamed"]
    assert "SyntaxError" in reasons["typo"]
    assert "--start-limit" in reasons["loops"]
    assert "SIGKILL" in reasons["kills"]
    assert [row["entrant"] for row in summary["standings"][:2]] == ["class/good.py", "random"]
    assert [row["forfeits"] for row in summary["standings"][:2]] == [0, 0]
    assert "SyntaxError" in Path("run/standings.csv").read_text()

    assert [path.name for path in Path("run/logs").iterdir()] == ["good.log"]
    assert re.match(r"game \d+, turn \d+: thinking\n", Path("run/logs/good.log").read_text())
    times = {row["entrant"]: row["seconds_per_move"] for row in summary["standings"]}
    assert times["random"] is None
    assert 0 < times["class/good.py"] < 0.3 < times["class/loops.py"]

    unplayed = open_run("run").games.filter(pl.col("cause") == "load")["game"][0]
    assert "was not played" in " ".join(cli("replay", "run", unplayed).out.split())


@pytest.mark.parametrize("misdeed", ["1 / 0", "return None", "os._exit(1)"])
def test_warnings_replace_the_first_bad_moves_of_each_game(guarded, misdeed):
    body = f"if turns_played(view) in range(2, 2 + 2 * bad): {misdeed}\nreturn random_move(view)"
    entrant = bot("bad.py", body, above="import os", arguments="view, bad=0")
    for bad, ends in ((2, {"won"}), (3, {"forfeit"})):
        planned = planned_run(guarded, f"{entrant}:bad={bad}", "greedy").changed(warnings=3)
        games = transcripts_of(guarded, planned, range(2))
        assert {game["end"] for game in games} == ends
        for game in games:
            notes = [event["printed"] for event in game["events"] if "printed" in event]
            assert [note[:9] for note in notes] == ["Warning 1", "Warning 2"]


def test_a_slow_start_names_its_option(guarded, monkeypatch):
    slow = bot("slow.py", "return 1", above="import time; time.sleep(0.5)")
    monkeypatch.setattr(guarded, "conditions", replace(guarded.conditions, start_limit=0.2))
    with pytest.raises(InputError, match=r"start limit of 0.2 s.*--start-limit"):
        planned_run(guarded, slow)


def test_a_bot_that_makes_much_garbage_stays_within_its_memory(pool):
    body = "for _ in range(5): POSITION.copy()\nreturn random_move(view)"
    entrant = bot("copies.py", body, above="POSITION = Position()", arguments="view")
    planned = planned_run(pool, entrant, "greedy", games=10).changed(memory_limit=300 * 2**20)
    assert play_rows(pool, planned, range(planned.deals))[1] == []


def test_without_the_compiler_there_is_one_clear_message(monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert_refused(cli("tournament"), "NUMBA_DISABLE_JIT")


def test_a_bot_plays_where_there_is_no_fork(monkeypatch):
    monkeypatch.setitem(launching._launchers, True, launcher := LauncherWithoutFork())
    position, entrant = Position(), bot("far.py", "return -move.cell")
    assert position.choose(entrant).cell == min(move.cell for move in position.legal_moves())
    end_kept()
    launcher.close()


def test_a_batch_loses_only_the_game_that_it_fails_in(pool):
    def forfeits(failure):
        Path("many.py").write_text(
            "from seqsim import strategy\n@strategy(batch=True)\ndef many(seen, masks):\n"
            "    is_odd = (seen[:, 5, 0, 0] == 2) & (seen[:, 9].sum(axis=(1, 2)) == 0)\n"
            f"    {failure}\n    return masks.argmax(axis=1) - 999 * is_odd"
        )
        planned = planned_run(pool, "many.py", "random", games=300).changed(on_error="forfeit")
        played, _ = play_rows(pool, planned, range(planned.deals))
        return played.drop_nulls("cause")["game"].to_list()

    assert forfeits("assert not is_odd.any()") == forfeits("pass") != []


def test_an_error_in_compiled_code_is_no_hang_however_slow_python_is(pool):
    body = "for _ in range(3_000_000): gain(view, move)\nreturn 1 // (move.cell - move.cell)"
    planned = planned_run(pool, bot("deep.py", body, True), games=1).changed(time_limit=0.5)
    [fault] = play_rows(pool, planned, range(1))[1]
    assert (fault.cause, "ZeroDivisionError" in fault.detail) == ("error", True)


def test_memory_that_its_processes_share_is_counted_once(pool):
    children = "[os.fork() or time.sleep(1) or os._exit(0) for _ in range(4)]"
    above = f"import os, time; DATA = b'x' * 10**8; {children}"
    entrant = bot("forks.py", "time.sleep(0.0005); return 1", above=above)
    planned = planned_run(pool, entrant, "random", games=2).changed(memory_limit=300 * 2**20)
    assert play_rows(pool, planned, range(1))[1] == []


def test_memory_is_counted_in_a_helper_that_keeps_changing_its_process(pool):
    above = """import os, time
if not os.fork():
    DATA = b'x' * 4 * 10**8
    while not os.fork():
        pass
    os._exit(0)"""
    entrant = bot("hops.py", "time.sleep(0.05); return 1", above=above)
    planned = planned_run(pool, entrant, "random", games=2).changed(memory_limit=250 * 2**20)
    assert [fault.cause for fault in play_rows(pool, planned, range(1))[1]] == ["memory"]


def test_a_compiled_bots_error_that_came_by_chance_keeps_its_message_and_line(pool):
    body = "if chance(view) < 0.005: raise ValueError('by chance')\nreturn 1"
    planned = planned_run(pool, bot("unlucky.py", body, compiled=True), "greedy", games=20)
    (fault,) = play_rows(pool, planned, range(10))[1]
    assert "ValueError: by chance (unlucky.py, line 6" in fault.detail


def test_warnings_are_counted_in_the_standings():
    entrant = bot(
        "once.py", "assert turns_played(view) > 1; return random_move(view)", arguments="view"
    )
    done = cli("tournament", entrant, "greedy", "--games", 4, "--warnings", 2, "--json")
    assert [row["warnings"] for row in json.loads(done.out)["standings"]] == [0, 4]
    assert "4 random moves" in done.err


def test_a_flood_of_prints_hides_no_warning(monkeypatch):
    monkeypatch.setattr("seqsim.runs.prints.MOST_PRINTED", 50_000)
    body = (
        "print('x' * 20_000); assert turns_played(view) not in (12, 13); return random_move(view)"
    )
    cli(
        "tournament",
        bot("loud.py", body, arguments="view"),
        "greedy",
        "--games",
        2,
        "--warnings",
        2,
        "--out",
        "run",
    )
    assert Path("run/logs/loud.log").read_text().count("Warning 1 (error)") == 2


def test_a_lone_file_cannot_take_another_bot_along(guarded):
    bot("class/ben.py", "return 1")
    with pytest.raises(InputError, match=r"imports ben\.py, which is another bot"):
        planned_run(guarded, bot("class/ada.py", "return 1", above="if 0: import ben"))
