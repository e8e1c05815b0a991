import json

import pytest

from seqsim import open_run
from tests.support import cli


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
