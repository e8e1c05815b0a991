"""A compiled scorer is asked about the moves that a plain one is, in the same order."""

import pytest

from tests.support import bot, rows

# Every score depends on all the calls before it, and many are tied.
IN_ORDER = """
remember(view, 0, (recall(view, 0) * 7 + move.cell + move.card + move.kind + 2) % 1009)
return pick(view, 3) + recall(view, 0) % 2 + (gain(view, move) > 10) + 3 * stops_four(view, move)
"""
LARGE_BOARD = [[f"{2 + (row + 3 * column) % 9}H" for column in range(15)] for row in range(14)]


@pytest.mark.parametrize(
    "table",
    [
        {},
        {"players": 6, "sides": 3},
        {"settings": {"corners": "claimed", "line": 4}},
        {"settings": {"board": LARGE_BOARD, "line": 6, "hand": 20}},
    ],
    ids=["classic", "three teams", "claimed corners", "large board"],
)
def test_a_scorer_with_memory_and_chance_plays_alike_compiled_and_plain(pool, table):
    compiled, plain = bot("compiled.py", IN_ORDER, compiled=True), bot("plain.py", IN_ORDER)
    traces = [rows(pool, each, games=6, **table)["trace"].to_list() for each in (compiled, plain)]
    assert traces[0] == traces[1]


def test_a_claim_is_scored_as_one_even_beside_a_finished_sequence(pool):
    body = """
        assert (move.kind == CLAIM) == (move.card < 0)
        return gain(view, move) + block(view, move) - 1000 * (move.card < 0)
    """
    path = bot("bot.py", body, compiled=True)
    assert len(rows(pool, path, "greedy", games=600, settings={"corners": "claimed"})) == 600
