import json
import shutil
from pathlib import Path
from unittest import mock

import polars as pl
import pytest

from seqsim.errors import InputError
from seqsim.runs.folder import locked
from seqsim.stats.intervals import Interval
from seqsim.studies import life_cycle
from seqsim.studies import study as studies
from seqsim.studies.run import open_run
from seqsim.studies.study import is_study, open_study, write_report
from seqsim.studies.sweep.page import sweep_sentences
from seqsim.studies.sweep.playing import play_sweep
from seqsim.studies.tips.page import tips_sentences
from seqsim.studies.tips.playing import measure_tips
from seqsim.studies.tips.readings import READINGS, Reading
from tests.report.legibility import assert_legible
from tests.shared_pool import on_pool
from tests.support import assert_refused, cli, rows

FIELD = ["<i>_x|$y^$=greedy", "random"]


@pytest.fixture(scope="module")
def swept(pool, tmp_path_factory):
    out = tmp_path_factory.mktemp("studies") / "sweep"
    return on_pool(pool, play_sweep, FIELD, vary="players=2,3", games=300, seed=1, out=out)


@pytest.fixture(scope="module")
def tips(pool, tmp_path_factory):
    out = tmp_path_factory.mktemp("studies") / "tips"
    return on_pool(pool, measure_tips, games=400, settings={"corners": "blocked"}, out=out)


@pytest.fixture
def copy(swept):
    return Path(shutil.copytree(swept.path, "moved"))


@pytest.fixture
def no_report():
    """Charts take most of a small study's time."""
    with mock.patch.object(studies.Study, "write_report"):
        yield


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_each_value_is_the_tournament_under_it(pool, swept):
    for row, players in zip(swept.summary()["values"], (2, 3), strict=True):
        run = open_run(swept.path / row["run"])
        assert run.games.equals(rows(pool, *FIELD, games=300, players=players, seed=1))
        best = run.standings.row(0, named=True)
        assert row["strongest"] == best["entrant"]
        assert row["edge"] == pytest.approx(best["score"] - 1 / players)
        assert row["edge_low"] < best["low"] - 1 / players  # It was picked from two.
        assert row["first_mover_advantage"] == pytest.approx(
            run.games["score0"].mean() - 1 / players
        )
        assert row["mean_turns"] == pytest.approx(run.games["turns"].mean())


def test_the_folder_holds_the_table_and_one_report(swept):
    assert is_study(swept.path)
    assert not is_study(swept.path / "01-players-2")
    table = pl.read_csv(swept.path / "results.csv", schema_overrides={"value": pl.String})
    assert table.to_dicts() == swept.summary()["values"]
    page = (swept.path / "report.html").read_text(encoding="utf-8")
    assert "&lt;i&gt;_x|$y^$" in page
    assert "<i>" not in page
    charts = {path.stem for path in swept.path.rglob("*.png")}
    assert charts == {"mean-turns", "draw-share", "first-mover-advantage", "edge"}


@pytest.mark.usefixtures("no_report")
def test_sentences_claim_a_change_only_where_there_is_one(pool):
    def sentences(vary):
        return sweep_sentences(on_pool(pool, play_sweep, "greedy", vary=vary, games=400)._findings)

    length, draws, _ = sentences("turn_limit=1000,5")
    assert length.startswith("The mean length of a game goes from 5.0 turns")
    assert "with turn_limit=1000 to 100.0%" in draws
    steady, draws = sentences("rules=classic,jumbo")
    assert "no clear change in the mean length of a game or the first mover's" in steady
    assert draws == "No game was drawn under any value."


@pytest.mark.usefixtures("no_report")
def test_a_gauntlet_reports_the_challenger_even_when_it_loses(pool):
    study = on_pool(pool, play_sweep, "random", vary="goal=1,2", games=100, against="greedy")
    for row in study.summary()["values"]:
        assert row["strongest"] == "random"
        assert row["edge_high"] < 0


def test_bad_input_under_a_later_value_leaves_nothing_behind(pool):
    with pytest.raises(InputError, match=r"With players=3: .*limit"):
        entrants = [f"bot{number}=greedy" for number in range(60)]
        on_pool(pool, play_sweep, entrants, vary="players=2,3", games=2)
    assert not list(Path().iterdir())


def test_the_tips_say_what_helps_and_what_cannot_apply(tips):
    summary = json.loads(json.dumps(tips.summary(), allow_nan=False))
    assert summary["skipped"] == [{"tip": 1, "reason": "the corners are blocked"}]
    assert {each["tip"] for each in summary["effects"]} == {2, 3, 4, 5, 6}
    saving = summary["effects"][0]
    assert (saving["follower"], saving["control"]) == ("beginner:save_two_eyed=true", "beginner")
    assert saving["verdict"] == "helps"
    assert "cannot apply" in tips_sentences(tips._findings)[-1]
    assert saving["reading"] in (tips.path / "report.html").read_text(encoding="utf-8")


def test_the_tips_intervals_allow_for_their_number(tips):
    for each in tips._findings.effects:
        alone = open_run(tips.path / each.trial.run).standings.row(0, named=True)
        assert each.effect.high - each.effect.low > 1.3 * (alone["high"] - alone["low"])


@pytest.mark.usefixtures("no_report")
def test_a_control_that_plays_like_its_follower_is_pointed_out(pool):
    idle = Reading(4, "beginner", "Do nothing", "Nothing changes.", "crossings=false")
    with mock.patch("seqsim.studies.tips.readings.READINGS", [idle, READINGS[0]]):
        study = on_pool(pool, measure_tips, games=90, players=3)
    assert [each for each in study._findings.cautions if "no deal" in each] == [
        "For the beginner, “Do nothing” changed the score of no deal."
    ]


@pytest.mark.parametrize(
    ("effect", "verdict"),
    [((2, 1, 3), "helps"), ((-2, -3, -1), "hurts"), ((2, -1, 5), "too small to tell")],
)
def test_verdicts(tips, effect, verdict):
    first = tips._findings.effects[0]
    assert type(first)(first.trial, "", "", 1, Interval(*effect)).verdict == verdict


@pytest.mark.usefixtures("no_report")
def test_an_interrupted_study_resumes_and_extends_to_an_unbroken_one(pool, swept):
    real = life_cycle.play_missing

    def first_run_only(pool, run):
        if run.plan.players == 3:
            raise KeyboardInterrupt
        real(pool, run)

    with (
        mock.patch.object(life_cycle, "play_missing", first_run_only),
        pytest.raises(KeyboardInterrupt),
    ):
        on_pool(pool, play_sweep, FIELD, vary="players=2,3", games=60, seed=1, out=Path("cut"))
    moved = Path("cut").rename("moved")
    with pytest.raises(InputError, match=r"unfinished: 02-players-3 .* seqsim resume moved$"):
        write_report(moved)
    next(moved.glob("01-*/games/*.parquet")).write_bytes(b"torn")

    outcome = cli("resume", moved, "--games", 300, "--workers", 1, "--json")
    assert outcome.code == 0, outcome
    assert "is damaged" in outcome.err
    assert "02-players-3" not in outcome.err
    assert json.loads(outcome.out) == swept.summary() | {"study": "moved"}
    for run in ("01-players-2", "02-players-3"):
        assert open_run(moved / run).games.equals(open_run(swept.path / run).games)


def test_a_refused_resume_changes_nothing(copy):
    plan = copy / "02-players-3" / "run.json"
    plan.write_text(plan.read_text().replace('"engine": 1', '"engine": 0'))
    before = files(copy)
    assert_refused(cli("resume", copy, "--games", 10), "can only grow")
    assert_refused(cli("resume", copy, "--games", 900), "was played by engine 0")
    for held in (copy, copy / "02-players-3"):
        with locked(held):
            assert_refused(cli("resume", copy), "Another seqsim")
    assert_refused(cli("sweep", "--vary", "hand=3,4", "--out", copy), "seqsim resume moved")
    assert {path: data for path, data in files(copy).items() if data or path in before} == before


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": 3}, "Upgrade"),
        ({"kind": "poll"}, "damaged"),
        ({"comparisons": [{"run": "../elsewhere", "value": "2"}]}, "comparisons.0.run"),
    ],
)
def test_a_damaged_plan_is_refused(copy, change, words):
    plan = copy / "study.json"
    plan.write_text(json.dumps(json.loads(plan.read_text()) | change))
    with pytest.raises(InputError, match=words):
        open_study(copy)


def test_the_charts_of_studies_and_runs_are_legible_on_a_phone(swept, tips):
    for result in (swept, tips, open_run(swept.path / swept.table["run"][0])):
        for figure in result.charts().values():
            assert_legible(figure)


def test_a_measure_that_no_game_gives_keeps_its_type(pool, swept):
    alone = on_pool(pool, play_sweep, ["random"], vary="hand=3,5", games=4, out="alone")
    assert alone.table["edge"].null_count() == 2
    assert alone.table.schema == swept.table.schema


def test_a_study_given_for_a_run_leads_to_its_runs(swept):
    with pytest.raises(InputError, match=r"is a study, not a run.*01-players-2.*open_study"):
        open_run(swept.path)
    assert "01-players-2" in cli("replay", swept.path, "0").err
    assert "01-players-2" in cli("moves", swept.path, "--out", "moves.csv").err
    assert "01-players-2" in cli("tournament", "random", "--reuse", swept.path).err


def test_a_sweeps_title_compares_two_values_and_ranks_no_others(swept):
    title = swept.charts()["edge"].get_label()
    assert title.startswith("The strongest entrant does better with players=")
    assert " than with players=" in title
