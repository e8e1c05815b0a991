"""Files that earlier releases saved. Never write them again: they are what users have."""

import json
import operator
import shutil
from pathlib import Path

import polars as pl
import pytest

from seqsim import open_run
from seqsim.games.rulebook import load_rules
from seqsim.games.spec import game_names
from seqsim.runs.folder import RunFolder
from seqsim.runs.playing import play_rows
from tests.support import assert_refused, cli

SAVED = Path(__file__).parent
RUNS = sorted(
    path.parent.relative_to(SAVED).as_posix() for path in SAVED.glob("format-*/*/run.json")
)


def copy_of(name):
    return Path(shutil.copytree(SAVED / name, name))


def nearly(saved):
    """Equal to what was saved, but for the last digits of its floats, which vary by processor.

    There may be more keys now, and Elo's intervals may be wider at few deals.
    """
    if isinstance(saved, dict):
        return Holding(saved)
    if isinstance(saved, list):
        return [nearly(value) for value in saved]
    return pytest.approx(saved, rel=1e-9, abs=1e-9) if isinstance(saved, float) else saved


class Holding:
    def __init__(self, saved):
        self.saved = saved

    def __eq__(self, now):
        wider = {"elo_low": operator.le, "elo_high": operator.ge}
        return all(
            now[key] == nearly(then) or (key in wider and wider[key](now[key], then))
            for key, then in self.saved.items()
        )

    __hash__ = None

    def __repr__(self):
        return repr(self.saved)


def rows_of(path):
    return pl.read_csv(path).to_dicts()


@pytest.mark.parametrize("name", RUNS)
def test_a_run_opens_and_reports(name, no_charts):
    run = open_run(copy_of(name))
    then = json.loads((SAVED / f"{name}.json").read_text())
    assert run.finished
    then["run"] = name
    assert {key: run.summary()[key] for key in then} == nearly(then)
    assert "<h1>" in run.write_report().read_text(encoding="utf-8")


@pytest.mark.parametrize("name", RUNS)
def test_the_recorded_games_are_still_played_move_for_move(pool, name):
    folder = RunFolder.open(SAVED / name)
    if folder.plan.engine != folder.plan.game.engine:
        pytest.skip("recorded under another engine")
    played, _ = play_rows(pool, folder.planned(trust=True), range(folder.plan.deals))
    stored = open_run(SAVED / name).games
    assert played.select(stored.columns).equals(stored)


def test_every_current_engine_has_recorded_games():
    plans = [RunFolder.open(SAVED / name).plan for name in RUNS]
    assert {plan.game.name for plan in plans if plan.engine == plan.game.engine} == set(
        game_names()
    )


@pytest.mark.parametrize("name", ["format-1/classic", "format-2/tables", "format-3/programs"])
def test_a_run_is_replayed_and_extended(name, untrusting):
    path = copy_of(name)
    plan = RunFolder.open(path).plan
    before = open_run(path).games
    assert cli("replay", path, f"0-{len(before) - 1}", "--json").code == 0
    assert cli("resume", path, "--games", 60, "--workers", 1).code == 0
    after = open_run(path).games
    assert len(after) > len(before)
    assert after.head(len(before)).equals(before)
    assert RunFolder.open(path).plan.model_copy(update={"deals": plan.deals}) == plan
    assert cli("replay", path, f"0-{len(after) - 1}", "--json").code == 0


def test_stored_moves_mean_what_they_meant():
    shutil.rmtree(copy_of("format-4/moves") / "entrants")
    run = open_run("format-4/moves")
    for then in map(json.loads, (SAVED / "format-4/moves.jsonl").read_text().splitlines()):
        assert run.replay(then["game"]) == then


def test_an_old_runs_code_needs_trust_where_there_is_no_sandbox(untrusting, monkeypatch):
    monkeypatch.setattr("seqsim.runs.folder.why_no_sandbox", lambda: "it needs Linux")
    path = copy_of("format-3/programs")
    assert_refused(cli("replay", path, "0-3"), "no sandbox", "--trust")
    assert cli("report", path).code == 0
    assert cli("replay", path, "0-3", "--trust").code == 0


@pytest.mark.parametrize("name", RUNS)
def test_the_standings_are_written_as_they_were(name):
    standings = copy_of(name) / "standings.csv"
    standings.unlink()
    assert cli("resume", name, "--workers", 1).code == 0
    assert rows_of(standings) == nearly(rows_of(SAVED / name / "standings.csv"))


def test_a_study_finds_what_it_found():
    results = copy_of("format-1/sweep") / "results.csv"
    results.unlink()
    assert cli("resume", results.parent, "--workers", 1).code == 0
    then = rows_of(SAVED / "format-1/sweep/results.csv")
    # The release that saved this took Student's t for its ten deals from a series, a little short.
    correction = 2.2621571628 / 2.2619013054
    for row in then:
        for bound in ("mean_turns_low", "mean_turns_high"):
            row[bound] = row["mean_turns"] + correction * (row[bound] - row["mean_turns"])
    assert rows_of(results) == nearly(then)


def test_a_grid_finds_what_it_found():
    outcome = cli("resume", copy_of("format-2/grid"), "--workers", 1, "--json")
    then = json.loads((SAVED / "format-2/grid.json").read_text())
    assert json.loads(outcome.out)["values"] == nearly(then["values"])


def test_a_study_reports():
    assert cli("report", copy_of("format-1/sweep")).code == 0
    assert "hand" in Path("format-1/sweep/report.md").read_text(encoding="utf-8")


def test_a_rules_file_means_what_it_meant():
    now = load_rules(SAVED / "format-1/rules.toml").model_dump(mode="json")
    then = json.loads((SAVED / "format-1/rules.json").read_text())
    assert {key: now[key] for key in then} == then
