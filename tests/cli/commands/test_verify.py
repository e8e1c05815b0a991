import json
from fractions import Fraction
from pathlib import Path

import polars as pl
import pytest

from seqsim.games.odds import Claim
from seqsim.games.sequence import odds
from tests.support import assert_refused, cli

FIELDS = ["id", "claimed", "exact", "simulated", "low", "high", "holds"]


def test_json_and_files():
    outcome = cli("verify", "--games", "20k", "--json", "--out", "odds")
    printed = json.loads(outcome.out)
    claims = {claim["id"]: claim for claim in printed["claims"]}
    assert (outcome.code, printed["holds"], printed["games"], len(claims)) == (0, True, 20_000, 17)
    assert list(printed) == ["folder", "seed", "games", "holds", "claims", "other_checks"]
    assert all(list(claim) == FIELDS and claim["holds"] for claim in claims.values())
    assert list(claims["lines"].values()) == ["lines", 192, 192, None, None, None, True]
    assert [claims["fewest-chips-corners"][key] for key in ("claimed", "exact")] == [None, 8]
    jack = claims["two-eyed-7"]
    assert (jack["claimed"], round(jack["exact"], 6)) == (0.25, 0.246467)
    assert jack["high"] - jack["low"] == pytest.approx(0.012, abs=0.0005)

    names = {
        "claims",
        "jacks-by-hand-size",
        "jacks-in-a-hand",
        "drawn-card",
        "lines-through-spaces",
    }
    assert {path.stem for path in Path("odds/charts").iterdir()} == names
    assert {path.stem for path in Path("odds").glob("*.csv")} == names | {"checks"}
    drawn = pl.read_csv("odds/drawn-card.csv").row(-1, named=True)
    assert (drawn["id"], drawn["numerator"], drawn["denominator"]) == ("draw-jack", 1, 13)
    assert pl.read_csv("odds/lines-through-spaces.csv").row(44) == ("E5", "5♥", 20)


def test_a_wrong_claim_fails_the_command(monkeypatch):
    monkeypatch.setattr(odds, "CLAIMS", [Claim("two-eyed-7", Fraction("0.30"), "percent")])
    monkeypatch.setenv("COLUMNS", "80")
    outcome = cli("verify", "--games", "1000")
    assert outcome.code == 1
    assert "the guide says 30%" in outcome.out
    assert max(map(len, outcome.out.splitlines())) <= 80
    assert len(list(Path("runs").glob("*-verify/report.html"))) == 1


def test_another_game_shows_its_own_odds():
    outcome = cli("verify", "--rules", "ten-card", "--games", "1")
    assert outcome.code == 0
    assert "76.92%" in outcome.out
    assert "guide" not in outcome.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--games", "0"], "--games"),
        (["--workers", "0"], "--workers"),
        (["--players", "5"], "not 5"),
        (["--rules", "clasic"], "classic"),
        (["--out", "."], "already holds"),
    ],
)
def test_bad_input_writes_nothing(arguments, cause):
    Path("notes.txt").write_text("mine")
    assert_refused(cli("verify", *arguments), cause)
    assert [path.name for path in Path().iterdir()] == ["notes.txt"]
