"""A program is an entrant like any other."""

import json
import pickle
import shutil
import signal
import sys
from pathlib import Path

import pytest

from seqsim import Position, RunError, open_run
from seqsim.errors import InputError
from seqsim.plans.options import Conditions
from seqsim.runs.playing import play_rows
from seqsim.workers.pool import WorkerPool
from tests.programs import program
from tests.support import SEQSIM, assert_refused, cli, planned_run, rows, transcripts_of
from tests.workers.processes import Session, until

BY_SEED = "move = seed % len(moves)"
STRIDE = "[parameters]\nstride = 1"
BY_STRIDE = "move = (view['turn'] * parameters['stride'] + view['seat']) % len(moves)"
TWIN = """
from {module} import *
@strategy(compiled=False)
def twin(view, stride=1):
    moves = legal_moves(view)
    return moves[(turns_played(view) * stride + my_seat(view)) % len(moves)]
"""
LOGS_ITS_START = "open({!r}, 'a').write(f'{{os.getpid()}} ')"


def started(log):
    return [int(pid) for pid in log.read_text().split()] if log.exists() else []


@pytest.mark.parametrize(
    ("module", "entrant", "options"),
    [
        ("seqsim", "{}:stride=3,slip.forget_draw=0.1,handicap.hand=5", {}),
        ("seqsim", "{0}:stride=3+{0}:stride=5", {"players": 4}),
        ("seqsim", "greedy+{}", {"players": 4}),
        ("seqsim.dice", "{}:stride=3", {"rules": "dice"}),
        ("seqsim.ten_card", "{}:stride=3", {"rules": "ten-card"}),
    ],
)
def test_it_gives_the_games_of_a_python_bot_that_plays_alike(pool, module, entrant, options):
    Path("twin.py").write_text(TWIN.format(module=module))
    twins = "twin.py", program("bot", BY_STRIDE, toml=STRIDE)
    in_python, as_program = (
        rows(pool, f"mine={entrant.format(each)}", "greedy", games=20, **options) for each in twins
    )
    assert as_program.equals(in_python)


def test_seeds_follow_the_run_and_not_its_chunks(pool, tmp_path):
    log = tmp_path / "seeds"
    entrant = program("bot", f"{BY_SEED}; print(seed, file=open({str(log)!r}, 'a'))")
    whole = rows(pool, entrant, "greedy", games=10)
    seeds = started(log)
    assert len(set(seeds)) == len(seeds) > 100
    assert 2**30 < max(seeds) < 2**31
    planned = planned_run(pool, entrant, "greedy", games=10)
    assert play_rows(pool, planned, range(3, 5))[0].equals(whole[6:])
    log.unlink()
    rows(pool, entrant, "greedy", games=10, seed=1)
    assert set(seeds).isdisjoint(started(log))


def test_hello_has_the_game_the_rules_and_its_own_parameters(capsys):
    toml = "[parameters]\ndepth = 2\ngreed = 0.5\nmood = 'calm'\nbold = false"
    entrant = program("bot", "print(json.dumps(hello), file=sys.stderr)", toml=toml)
    Position(settings={"hand": 3}).choose(f"{entrant}:depth=4,mood=très,bold=yes")
    hello = json.loads(capsys.readouterr().err)
    assert hello.pop("rules")["hand"] == 3
    parameters = {"depth": 4, "greed": 0.5, "mood": "très", "bold": True}
    assert hello == {"type": "hello", "protocol": 1, "game": "sequence", "parameters": parameters}
    for typed, words in {
        "dept=1": "Did you mean",
        "x=1": r"\[parameters]",
        "depth=a": "whole",
    }.items():
        with pytest.raises(InputError, match=words):
            Position().choose(f"{entrant}:{typed}")


def test_one_that_declares_no_parameters_is_sent_whatever_is_typed(pool, tmp_path):
    log = tmp_path / "parameters"
    entrant = program("bot", f"json.dump(parameters, open({str(log)!r}, 'w'))")
    typed = "a=3,b=-.5,c=1e+3,d=True,e=false,max-depth=2.0,f=yes,g=nan,h=1e999,i=1_0,j="
    rows(pool, f"{entrant}:{typed},slip.forget_draw=0.1,handicap.hand=5", "greedy", games=2)
    assert log.read_text() == (
        '{"a": 3, "b": -0.5, "c": 1000.0, "d": true, "e": false, "max_depth": 2.0, "f": "yes", '
        '"g": "nan", "h": "1e999", "i": "1_0", "j": ""}'
    )
    for typed, rules, words in [
        ("slip.forget_drow=0.1", "classic", "Did you mean 'slip.forget_draw'"),
        ("slip.forget_draw=2", "classic", "a chance from 0 to 1"),
        ("search.depth=2", "dice", "letters, digits and _"),
        ("depth=2+gredy", "classic", "joins the members of a team"),
    ]:
        with pytest.raises(InputError, match=words):
            planned_run(pool, f"{entrant}:{typed}", "greedy", rules=rules)


def test_undeclared_parameters_leave_teams_and_the_engines_parameters_as_they_are(pool):
    entrants = program("declared", BY_STRIDE, toml=STRIDE), program("bare", BY_STRIDE)
    team = "us={}:slip.forget_draw=0.1,handicap.hand=5,stride=3+greedy"
    declared, bare = (
        rows(pool, team.format(each), "greedy", games=10, players=4) for each in entrants
    )
    assert bare.equals(declared)


def test_a_position_passes_on_undeclared_parameters():
    position, entrant = Position(), program("bot", "move = parameters['index']")
    assert position.choose(f"{entrant}:index=3") == position.legal_moves()[3]
    with pytest.raises(InputError, match="would do nothing"):
        position.choose(f"{entrant}:index=3,handicap.hand=2")


def test_a_run_soon_says_that_it_may_not_be_flushing():
    entrant = program("bot", above="def say(answer): print(json.dumps(answer))")
    with Session(*SEQSIM, "match", entrant, "random", "--workers", 1, "--time-limit", 20) as run:
        assert any("flush each answer" in line for line in run.process.stderr)
        run.process.send_signal(signal.SIGINT)
        assert run.ending()[0] == 130


def test_a_position_asks_it_in_any_game_that_it_plays():
    last = program("last", "move = len(moves) - 1")
    for game in ("classic", "dice", "ten-card"):
        position = Position(game)
        while not position.is_over:
            move = position.choose(last)
            assert move == position.legal_moves()[-1]
            position.play(move)
    position, by_seed = Position(), program("by-seed", BY_SEED)
    move = position.choose(by_seed)
    for twin in (position, position.copy(), pickle.loads(pickle.dumps(position))):
        assert twin.choose(by_seed) == move
    with pytest.raises(InputError, match=r'write game = "sequence" in bot\.toml'):
        Position().choose(program("dicer", toml="game = 'dice'"))
    with pytest.raises(RunError, match="no legal move"):
        Position().choose(program("wrong", "move = 999"))


def test_a_trusted_process_lasts_until_a_fault(pool, tmp_path):
    log = tmp_path / "started"
    body = "if parameters['stride'] == 0 and view['turn'] == 2: sys.exit(1)"
    entrant = program("bot", body, LOGS_ITS_START.format(str(log)), STRIDE)
    rows(pool, entrant, "greedy", games=40)
    assert len(started(log)) == 1
    planned = planned_run(pool, f"{entrant}:stride=0", "greedy").changed(on_error="forfeit")
    played, _ = play_rows(pool, planned, range(3))
    assert played["cause"].to_list() == ["exit", None] * 3
    assert 4 <= len(set(started(log))) <= 5


def test_it_can_ask_for_the_start_and_end_of_each_game(guarded):
    above = """
    told = []
    def turns(lines):
        for line in lines:
            event = json.loads(line)
            told.append(event) if event["type"] in ("start", "end") else (yield line)
    sys.stdin = turns(sys.stdin)
    """
    body = "print(json.dumps([message['game'], message['seconds'], told]), file=sys.stderr)"
    planned = planned_run(guarded, program("bot", body, above, "events = true"), "greedy")
    first, second = transcripts_of(guarded, planned, [1, 3])
    game, seconds, told = json.loads(second["events"][1]["printed"])
    place = {"type": "start", "seat": 1, "side": 1, "players": 2, "sides": 2}
    ending = {key: first[key] for key in ("winner", "end", "turns")}
    assert (game, seconds) == (3, 10)
    assert told == [
        place | {"game": 1},
        {"type": "end", "game": 1, **ending, "score": first["winner"]},
        place | {"game": 3},
    ]


def test_it_can_keep_dead_cards(pool):
    keeper = program("bot", "move = seed % len(moves)", toml="[parameters]\nhand.keep_dead = true")
    [entrant] = planned_run(pool, keeper).entrants
    assert entrant.parameters["hand.keep_dead"] is True
    assert not rows(pool, f"it={keeper}", games=20).equals(
        rows(pool, f"it={keeper}:hand.keep_dead=false", games=20)
    )


def test_hangs_lead_to_a_withdrawal_and_are_replayed():
    entrant = program(
        "bot", "print('hmm', file=sys.stderr, flush=True); time.sleep(600 * (view['turn'] > 1))"
    )
    with WorkerPool(Conditions(1, None, "forfeit", 0.1, True)) as pool:
        planned = planned_run(pool, entrant, "greedy", games=40)
        played, [fault] = play_rows(pool, planned, range(20))
        [transcript] = transcripts_of(pool, planned, [0])
    assert played["cause"].to_list().count("hang") == 3
    assert set(played["cause"]) == {"hang", "withdrawn"}
    assert fault.detail.startswith("it gave no answer within the time limit of 0.1 s")
    assert fault.detail.endswith("hmm")
    assert (transcript["cause"], transcript["detail"]) == ("hang", fault.detail)


def test_a_new_start_is_not_timed_as_a_move(pool):
    body = """
    if view["turn"] == 0: sys.exit(1)
    if view["turn"] == 3: os.kill(os.getpid(), 15)
    """
    planned = planned_run(pool, program("bot", body, "time.sleep(0.7)"), "greedy", games=2)
    played, _ = play_rows(pool, planned.changed(on_error="forfeit", time_limit=0.5), range(1))
    assert played["cause"].to_list() == ["exit", "crash"]


def test_a_python_program_finds_its_own_modules_and_must_flush(pool, monkeypatch):
    program("bot", above="import neighbour")
    Path("bot/neighbour.py").write_text("import sys; assert not sys.stdout.write_through")
    Path("bot/bot.toml").write_text(f"command = {json.dumps([sys.executable, 'main.py'])}")
    assert len(rows(pool, "bot/", "greedy", games=2)) == 2
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    assert Position().choose("bot/") == Position().legal_moves()[0]


def test_a_run_is_reused_resumed_and_replayed_from_its_own_copy(pool):
    entrant = program("bot", f"{BY_SEED}; print('musing', file=sys.stderr)")
    options = ("--games", 4, "--workers", 1)
    assert cli("tournament", entrant, "greedy", *options, "--out", "run").code == 0
    assert "game 0, turn 1: musing" in Path("run/logs/bot.log").read_text()
    again = cli("tournament", entrant, "greedy", "random", *options, "--reuse", "run", "--json")
    assert json.loads(again.out)["reused"] == 4
    expected = rows(pool, entrant, "greedy", games=8)
    shutil.rmtree("bot")
    assert cli("resume", "run", "--games", 8, "--workers", 1).code == 0
    assert open_run("run").games.equals(expected)
    replayed = json.loads(cli("replay", "run", 6, "--json").out)
    assert replayed["trace"] == expected["trace"][6]
    placed = [event for event in replayed["events"] if event["do"] == "place"]
    assert {(each["seat"], each.get("printed")) for each in placed} == {(0, "musing"), (1, None)}


def test_check_show_and_match_take_it():
    steady = program("steady", BY_SEED, toml=f"description = 'Follows its seed.'\n{STRIDE}")
    counting = program("counting", "move = id % len(moves)")
    outcome = cli("strategies", "check", steady, counting, "--games", 10, "--json")
    passed, failed = json.loads(outcome.out)["entrants"]
    assert (passed["passed"], failed["passed"], failed["repeats"]) == (True, True, False)
    assert "each turn's seed" in failed["notes"][0]
    shown = cli("strategies", "show", steady).out
    assert all(words in shown for words in ("Follows its seed.", "stride", "slip.forget_draw"))
    assert cli("match", steady, "greedy", "--games", 10, "--workers", 1).code == 0


def test_a_folder_that_is_nearly_a_program_is_told_what_it_lacks():
    program("bot")
    assert_refused(cli("strategies", "show", "bot/bot.toml"), "Enter its folder")
    Path("bot/bot.py").touch()
    assert_refused(cli("strategies", "show", "bot/"), "give bot.py another name")


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_run(ending, tmp_path):
    log = tmp_path / "started"
    stubborn = """
    import atexit, signal, subprocess
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    subprocess.Popen(["sleep", "600"])
    atexit.register(time.sleep, 600)
    """
    stall = "; time.sleep(600)" if ending else ""
    entrant = program("bot", LOGS_ITS_START.format(str(log)) + stall, stubborn)
    options = ("--games", 2, "--workers", 1, "--time-limit", 600)
    with Session(*SEQSIM, "tournament", entrant, "greedy", *options) as run:
        until(lambda: started(log))
        if ending:
            assert "sleep" in [each.name() for each in run.members()]
            run.process.send_signal(ending)
        assert run.ending()[0] == {None: 0, signal.SIGINT: 130, signal.SIGKILL: -9}[ending]
