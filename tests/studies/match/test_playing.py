import json
from pathlib import Path

import pytest

from seqsim import open_run
from seqsim.runs.playing import play_missing
from seqsim.studies import match as playing
from tests.support import bot, cli


@pytest.mark.parametrize(
    ("arguments", "verdict", "most_games"),
    [
        ("greedy greedy", "equal", 2000),
        ("random greedy", "b", 100),
        ("blocking random --players 3", "a", 200),
        ("greedy corner-seeking --games 100", "undecided", 100),
    ],
)
def test_match(arguments, verdict, most_games):
    done = cli("match", *arguments.split(), "--workers", 1, "--json")
    result = json.loads(done.out)
    assert (done.code, result["verdict"]) == (0, verdict)
    assert list(result) == ["run", "seed", "verdict", "games", "score", "low", "high"]
    assert result["low"] < result["high"]
    assert result["games"] == len(open_run(result["run"]).games) <= most_games


def test_forfeits_settle_nothing():
    broken = [bot(f"{name}.py", "raise ValueError") for name in "ab"]
    done = cli("match", *broken, "--on-error", "forfeit", "--workers", 1, "--out", "m", "--json")
    result = json.loads(done.out)
    assert (result["verdict"], result["score"]) == ("undecided", None)
    assert result["forfeited"] == result["games"] == 32
    said = " ".join(cli("resume", "m", "--workers", 1).out.split())
    assert "Undecided: forfeits" in said
    assert "32 of 32 games: 16 by a.py (error) and 16 by b.py (error)" in said
    assert cli("report", "m").code == 0
    assert "do not say who is stronger" in Path("m/report.md").read_text("utf-8")


def test_a_resumed_match_stops_where_it_would_have(monkeypatch):
    match = "match", "greedy", "blocking", "--workers", 1, "--json", "--out"
    whole = json.loads(cli(*match, "whole").out)

    def until_the_second_look(pool, folder):
        if folder.plan.deals > playing.FIRST_LOOK:
            raise KeyboardInterrupt
        play_missing(pool, folder)

    with monkeypatch.context() as patch:
        patch.setattr(playing, "play_missing", until_the_second_look)
        assert cli(*match, "cut").code == 130
    resumed = json.loads(cli("resume", "cut", "--workers", 1, "--json").out)
    assert resumed.items() >= (whole | {"run": "cut"}).items()
    assert "standings" in resumed
