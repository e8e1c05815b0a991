"""A bot that is sent only the moves knows just what one within the engine does."""

import pytest

from tests.support import bot, rows

NOSY = """
told = turns_played(view) + 3 * pile_size(view) + 5 * len(exchanges(view)) + must_spend_jack(view)
for card in range(card_count(view)):
    told = (7 * told + discarded(view, card) + 3 * unseen(view, card) + is_dead(view, card)) % 9973
for cell in range(cell_count(view)):
    told = (7 * told + chip_at(view, cell) + is_locked(view, cell)) % 9973
for ago in range(32):
    told = (7 * told + past_move(view, ago).cell + past_seat(view, ago)) % 9973
for seat in range(player_count(view)):
    side = seat % side_count(view)
    told += hand_size(view, seat) + chips_left(view, side) + 11 * sequences_needed(view, side)
moves = legal_moves(view) + exchanges(view)
for move in moves:
    told = (7 * told + int(gain(view, move) + block(view, move))) % 9973
return moves[(told + peek(imagine(view, 0), my_seat(view) == 0, 3)) % len(moves)]
"""
SLIPPING = "slip.forget_draw=0.01,slip.table_talk=0.01,slip.forget_announce=0.3"


@pytest.mark.parametrize(
    ("habits", "table"),
    [
        ("hand.keep_dead=true", {"settings": {"goal": 4, "turn_limit": 300}}),
        (SLIPPING, {"players": 4, "settings": {"announce": True, "exchange": False}}),
    ],
)
def test_a_followed_view_is_the_table(pool, guarded, habits, table):
    entrants = f"{bot('nosy.py', NOSY, compiled=True, arguments='view')}:{habits}", "greedy"
    within, apart = (rows(each, *entrants, games=200, **table) for each in (pool, guarded))
    assert within.equals(apart)
