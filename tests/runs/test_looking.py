"""A run is data: its games are read from their moves, and a forged one is refused."""

import json
import random
import shutil
from pathlib import Path

import polars as pl
import pytest

from seqsim import InputError, open_run, play_tournament, resume_run
from seqsim.plans.plan import Withdrawal
from seqsim.runs.folder import RunFolder
from seqsim.runs.playing_again import play_ids
from seqsim.runs.rows import Games
from seqsim.runs.store import Writer
from tests.programs import program
from tests.shared_pool import on_pool
from tests.support import assert_refused, bot, cli, planned_run, stored, transcripts_in

RESTLESS = "move = int.from_bytes(os.urandom(2)) % len(moves); print('pick', move, file=sys.stderr)"


def forge(folder, rows=(), records=()):
    """Changes a run's one file, and seals it again as anyone could."""
    [deals] = folder.store.files
    games = folder.store.stored(deals)
    folder.store.save(
        deals, Games(games.rows.with_columns(*rows), games.records.with_columns(*records))
    )


def test_games_that_cannot_be_played_again_are_looked_at_with_no_code_and_no_process(
    pool, monkeypatch
):
    body = "print('mine')\nassert turns_played(view) < 30\nreturn random_move(view)"
    field = program("s07", RESTLESS), bot("class/ada.py", body, arguments="view")
    folder = stored(pool, *field, "greedy", games=4, on_error="forfeit")
    for code in ("run/entrants", "s07", "class"):
        shutil.rmtree(code)
    monkeypatch.setattr("seqsim.workers.pool.WorkerPool.__init__", None)
    run = open_run("run")
    for row in run.games.to_dicts():
        told = run.replay(row["game"])
        assert (told["winner"], told["trace"]) == (row["winner"], row["trace"])
        assert len(run.review(row["game"]).moves) == row["turns"]
        for event in (it for it in told["events"] if it["do"] == "place"):
            first_word = {"s07/": "pick", "class/ada.py": "mine", "greedy": ""}
            assert event.get("printed", "")[:4] == first_word[told["entrants"][event["seat"]]]
    assert run.moves()["game"].n_unique() == folder.plan.games
    assert run.mistakes("s07").entrants["games"].to_list() == [8]
    assert cli("report", "run").code == 0
    assert "<article" in Path("run/report.html").read_text()
    forfeited = run.games_of("ada", forfeited=True)["game"].to_list()
    assert forfeited == run.games.drop_nulls("cause")["game"].to_list() != []
    assert "AssertionError" in run.replay(forfeited[0])["detail"]
    listed = cli("replay", "run", "--entrant", "ada", "--forfeited")
    assert all(f" {game} " in listed.out for game in forfeited)


@pytest.mark.parametrize("rules", ["classic", "dice", "ten-card"])
def test_moves_take_little_room_and_bundled_games_none(pool, rules):
    stored(pool, program("bot", "move = seed % len(moves)"), "greedy", games=400, rules=rules)
    [file] = Path("run/moves").iterdir()
    assert file.stat().st_size < 60 * 400
    stored(pool, "random", "greedy", games=4, rules=rules, path="bundled")
    assert not Path("bundled/moves").exists()


@pytest.mark.parametrize("is_bundled", [True, False])
def test_a_row_with_the_wrong_winner_is_refused_with_both(pool, is_bundled):
    mine = "greedy" if is_bundled else bot("mine.py", "return gain(view, move)")
    forge(stored(pool, f"a={mine}", "b=random", games=2), [(1 - pl.col("winner")).alias("winner")])
    for command in ("replay", "review"):
        assert_refused(cli(command, "run", 0), "says a win for b", "give a win for a")
    assert_refused(cli("mistakes", "run"), "is refused")
    assert_refused(cli("moves", "run", "--out", "moves.csv"), "is refused")


@pytest.mark.parametrize("rules", ["classic", "dice", "ten-card"])
def test_any_bytes_give_the_true_game_or_a_refusal(pool, rules):
    folder = stored(pool, program("bot", "move = seed % len(moves)"), games=1, rules=rules)
    [true], luck, refusals = transcripts_in(folder, [0]), random.Random(0), 0
    moves = folder.store.stored(range(1)).records["moves"][0]
    for _ in range(40):
        at, noise = luck.randrange(len(moves)), luck.randbytes(luck.choice([1, 1, 2, 300]))
        ends = moves[at + 1 :], moves[at:], b"", b"\xff" * 40
        forged = moves[:at] + noise * luck.randrange(2) + luck.choice(ends)
        forge(folder, records=[pl.lit(forged).alias("moves")])
        try:
            assert transcripts_in(folder, [0]) == [true]
        except InputError as error:
            refusals += "is refused" in str(error)
    assert refusals > 28


@pytest.mark.parametrize(
    "column",
    [
        pl.lit(9, pl.Int8).alias("winner"),
        pl.lit(10**6, pl.Int32).alias("line0"),
        pl.col("deal") + 1,
    ],
    ids=["winner", "line", "deal"],
)
def test_numbers_that_no_game_has_are_refused(pool, column):
    forge(stored(pool, "greedy", games=2), [column])
    assert_refused(cli("replay", "run", 0), "run")


@pytest.mark.parametrize(
    "change",
    [
        lambda plan: plan["rules"].update(hand=10**6),
        lambda plan: plan["rules"].update(board="/etc/passwd"),
        lambda plan: plan["rules"].update(line=-1),
        lambda plan: plan.update(players=99),
        lambda plan: plan["entrants"][0].update(file="../../x.py"),
        lambda plan: plan["entrants"][0].update(hash="../x"),
        lambda plan: plan["entrants"][0]["parameters"].update({"handicap.hand": 999}),
    ],
)
def test_a_forged_plan_is_refused(pool, change):
    stored(pool, "greedy", games=2)
    plan = json.loads(Path("run/run.json").read_text())
    change(plan)
    Path("run/run.json").write_text(json.dumps(plan))
    assert_refused(cli("replay", "run", 0), "run.json is damaged")


def test_a_link_out_of_the_folder_is_refused(pool):
    stored(pool, "greedy", games=2)
    Path("mine").mkdir()
    Path("run/charts").symlink_to("../mine")
    assert_refused(cli("report", "run"), "leads outside")
    assert not list(Path("mine").iterdir())


def test_missing_moves_are_not_made_up_by_running_the_code(pool):
    stored(pool, bot("mine.py", "return 1"), games=2)
    shutil.rmtree("run/moves")
    assert_refused(cli("replay", "run", 0), "are missing")


def test_more_games_leave_no_old_report(pool):
    stored(pool, "greedy", "random", games=4)
    open_run("run").write_report()
    assert cli("resume", "run", "--games", 8, "--workers", 1).code == 0
    assert not Path("run/report.html").exists()


@pytest.mark.parametrize("cause", ["withdrawn", "load", "hang"])
def test_a_cause_hides_no_forged_winner(pool, cause):
    forge(stored(pool, "greedy", "random", games=2), [pl.lit(cause).alias("cause")])
    for command in (("replay", "run", 0), ("report", "run")):
        assert_refused(cli(*command), "a forfeit that no game has")


def test_a_report_refuses_any_game_whose_moves_give_another_winner(pool):
    folder = stored(pool, bot("mine.py", "return gain(view, move)"), "greedy", games=20)
    middling = open_run("run").games.sort("turns")["game"][10]
    winner = pl.col("winner")
    forge(folder, [pl.when(game=middling).then(1 - winner).otherwise(winner).alias("winner")])
    assert_refused(cli("report", "run"), f"Game {middling} of run is refused")


def test_a_withdrawal_that_the_rows_do_not_show_is_refused(pool):
    folder = stored(pool, "greedy", "random", games=2)
    withdrawn = {"greedy": Withdrawal(cause="load", reason="")}
    folder.save(folder.plan.model_copy(update={"withdrawn": withdrawn}))
    with pytest.raises(InputError, match="forfeited no game"):
        open_run("run").summary()


def test_only_the_flag_lets_a_folders_code_out_of_the_sandbox(pool, sandbox, tmp_path):
    writes = f"import os; os.system('touch {tmp_path}/mark 2>&-')"
    folder = stored(pool, bot("mine.py", "return gain(view, move)", above=writes), games=1)
    folder.save(folder.plan.model_copy(update={"has_all_moves": False}))
    shutil.rmtree("run/moves")
    Path("mark").unlink()
    assert "play again, in the sandbox" in cli("replay", "run", 0).err
    assert not Path("mark").exists()
    assert cli("replay", "run", 0, "--trust").code == 0
    assert Path("mark").exists()


def test_a_run_in_progress_gives_the_results_that_it_had_when_it_was_opened(pool):
    planned = planned_run(pool, "greedy", "random", games=20)
    writer = Writer(RunFolder.create(Path("run"), planned).store)
    runs = []
    for games in (range(5), range(5, 12)):
        writer.add(play_ids(pool, planned, list(games)))
        writer.save(everything=True)
        runs.append(open_run("run"))
    assert [run.summary()["games"] for run in runs] == [4, 12]


def test_lost_or_damaged_moves_are_played_again(pool):
    field = bot("mine.py", "return gain(view, move)"), "greedy"
    stored(pool, *field, games=2)
    [twin] = Path("run/moves").iterdir()
    twin.unlink()
    assert on_pool(pool, play_tournament, field, games=2, reuse="run").summary()["reused"] == 0
    twin.write_bytes(b"torn")
    assert_refused(cli("replay", "run", 0), str(twin), "seqsim resume run")
    assert resume_run("run", workers=1).replay(0)["events"]


def test_an_edited_bundled_strategy_that_keeps_its_games_needs_no_copy():
    saved = Path(__file__).parents[1] / "promises" / "format-1" / "classic"
    run = open_run(shutil.copytree(saved, "run", ignore=shutil.ignore_patterns("entrants")))
    assert run.moves()["game"].n_unique() == len(run.games)
