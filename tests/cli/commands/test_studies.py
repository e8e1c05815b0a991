from pathlib import Path
from unittest import mock

import pytest

from seqsim.studies import study
from tests.support import assert_refused, cli

FAILS_WITH_THREE = """
from seqsim import player_count, strategy

@strategy(compiled=False)
def fussy(view, move):
    return 1 / (3 - player_count(view))
"""


@pytest.fixture(autouse=True)
def narrow_screen_and_no_charts(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    with mock.patch.object(study.Study, "write_report"):
        yield


def test_tips_prints_each_reading_and_verdict():
    outcome = cli("tips", "--games", 30, "--players", 3, "--workers", 1, "--out", "tips")
    assert outcome.code == 0, outcome
    text = " ".join(outcome.out.split())
    for each in study.open_study("tips")._findings.effects:
        assert f"{each.trial.name}. {each.trial.reading}" in text
    assert "equals get 33.3%" in text
    assert "…" not in text


def test_a_failing_entrant_stops_a_sweep_that_then_resumes_with_forfeits():
    Path("fussy.py").write_text(FAILS_WITH_THREE)
    sweep = ["sweep", "x[/y]=fussy.py", "--vary", "players=2,3", "--games", 4, "--out", "it"]
    stopped = cli(*sweep, "--workers", 1)
    assert stopped.code == 1
    assert "seqsim resume it --on-error forfeit" in stopped.err
    Path("fussy.py").unlink()
    finished = cli("resume", "it", "--on-error", "forfeit", "--workers", 1)
    assert finished.code == 0, finished
    assert "In 02-players-3, 4 games ended in a forfeit." in finished.out
    assert study.open_study("it").summary()["values"][1]["mean_turns"] is None


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["sweep", "--vary", "hand=3,4", "--vary", "hand=1,2"], "varied twice"),
        (["sweep", "--vary", "hand=3,4", "--set", "hand=5"], "both varied"),
        (["sweep", "gredy", "--vary", "hand=3,4"], "Did you mean 'greedy'"),
        (["tips", "--players", 5], "not 5"),
        (["tips", "--rules", "dice"], "The tips are for Sequence"),
    ],
)
def test_bad_input_leaves_nothing_behind(arguments, words):
    assert_refused(cli(*arguments), words)
    assert not list(Path().iterdir())
