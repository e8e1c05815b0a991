import json
import shlex
import subprocess
import sys
from fractions import Fraction
from math import comb
from pathlib import Path

import pytest

from seqsim import odds_of
from seqsim.games.rulebook import editions, load_rules
from seqsim.games.sequence import sampling
from tests.support import SEQSIM, assert_refused, cli

ANY_JACK = 1 - Fraction(comb(96, 7), comb(104, 7))


def test_the_command_is_the_function():
    done = cli("odds", "jack>=1", "--claim", "44%", "--json")
    found = json.loads(done.out)
    assert (done.code, found) == (0, odds_of("jack>=1", claim="44%").summary())
    assert (Fraction(found["fraction"]), found["exact"]) == (ANY_JACK, float(ANY_JACK))
    assert found["holds"] and found["low"] < found["simulated"] < found["high"]


def test_a_claim_that_fails_exits_1():
    done = cli("odds", "jack>=1", "--claim", "45%")
    assert done.code == 1 and "The claim of 45% FAILS" in done.out


@pytest.mark.parametrize("rules", [it for it in editions() if load_rules(it).game != "dice"])
def test_the_engine_agrees_on_every_deck(rules):
    seen = next(iter(getattr(load_rules(rules), "wild", ["KS"])))
    found = odds_of("wild>=1", rules=rules, seen=seen, games=20_000).summary()
    assert found["agrees"] and 0 < found["simulated"] < 1


def test_a_shuffle_that_loses_a_card_is_caught(monkeypatch):
    draw = sampling.draw_from
    monkeypatch.setattr(sampling, "draw_from", lambda it, pile, *more: draw(it, pile[1:], *more))
    done = cli("odds", "AS>=1")
    assert done.code == 1 and "DISAGREES" in done.out


def test_the_whole_deck_can_be_drawn():
    found = odds_of("jack=8", "hearts=26", cards=104, games=50).summary()
    assert found["exact"] == found["simulated"] == 1


def test_a_chance_of_nothing_comes_with_its_cause():
    done = cli("odds", "7H>=1", "--seen", "7H", "--seen", "7H")
    assert done.code == 0 and "7♥ >= 1 cannot be met: the deck has 0 such cards" in done.out


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("jack>=9", "jack >= 9 cannot be met: the deck has 8 such cards."),
        ("7H>=2", "7♥ >= 2 cannot be met: the deck has 1 such card besides those seen."),
        ("hearts>=8", "No draw of 7 cards can meet the condition."),
        ("hearts>=7", None),
    ],
)
def test_the_cause_is_in_the_json_too(condition, cause):
    assert odds_of(condition, seen="7H", games=1).summary()["why_never"] == cause


def test_the_plot_shows_the_table_and_overwrites_nothing():
    odds = odds_of("jack>=1", games=1)
    assert odds.table.row(0) == (1, 1 / 13, "1/13") and odds.table["exact"][6] == odds.exact
    [line] = odds.charts()["chance-by-cards"].axes[0].lines
    assert line.get_xydata().tolist() == odds.table.drop("fraction").to_numpy().tolist()
    assert cli("odds", "jack>=1", "--plot", "new/it.png").code == 0
    assert Path("new/it.png").read_bytes().startswith(b"\x89PNG")
    assert_refused(cli("odds", "jack>=1", "--plot", "new/it.png"), "already exists")
    assert_refused(cli("odds", "jack>=1", "--plot", "it.txt"), ".png")
    assert_refused(cli("odds", "jack>=1", "--plot", "new/it.png/it.png"), "is not a folder")


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a POSIX shell.")
@pytest.mark.parametrize(("typed", "left"), [("jack>=1", "=1"), ("7>=2", "=2"), ("jack >= 1", "=")])
def test_what_a_shell_leaves_of_a_condition_without_quotes(typed, left):
    line = f"{shlex.join(SEQSIM)} odds {typed}"
    done = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert done.returncode == 2
    assert "quotes" in done.stderr and f"left '{left}' here" in done.stderr
