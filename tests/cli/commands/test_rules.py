import json
from pathlib import Path

import pytest

from seqsim.games.rulebook import editions
from tests.support import assert_refused, cli


def test_the_listing_marks_our_own_layouts():
    listing = cli("rules").out
    assert all(name in listing for name in editions())
    assert "kids *" in listing
    assert "classic *" not in listing


@pytest.mark.parametrize("edition", editions())
def test_printed_rules_read_back_the_same(edition):
    Path("mine.toml").write_text(cli("rules", edition).out, encoding="utf-8")
    again = cli("rules", "mine.toml", "--json")
    assert json.loads(again.out) == json.loads(cli("rules", edition, "--json").out)


def test_it_says_what_it_understood():
    Path("mine.toml").write_text("hand = 5")
    assert "Differs from classic in: hand=5" in cli("rules", "mine.toml").err
    Path("mine.toml").write_text("hnad = 5")
    assert_refused(cli("rules", "mine.toml"), "hnad", "'hand'")
