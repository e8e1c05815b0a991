import numpy as np
import pytest

import seqsim
from seqsim import Position, rl
from tests.rl.playing import TABLES
from tests.support import bot, rows

each_table = pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)


def positions(table, deals=2):
    """Every position of some games that are played by random actions, the last included."""
    position, chance = Position(**table), np.random.default_rng(0)
    for deal in range(deals):
        position.restart(deal)
        while not position.is_over:
            yield position
            action = chance.choice(np.flatnonzero(rl.action_mask(position.view)))
            position.play(rl.move_of(position.view, action))
        yield position


def as_documented(view):
    """The planes of the manual, from the public helpers alone."""
    cells, sides = range(seqsim.cell_count(view)), seqsim.side_count(view)
    cards = range(seqsim.card_count(view))
    chips = [seqsim.chip_at(view, cell) for cell in cells]
    shown = [seqsim.card_at(view, cell) for cell in cells]
    planes = [
        [chip == seqsim.EMPTY for chip in chips],
        [chip == seqsim.FREE for chip in chips],
        [seqsim.is_locked(view, cell) for cell in cells],
    ]
    counts = seqsim.in_hand, seqsim.unseen
    planes += [[count(view, card) if card >= 0 else 0 for card in shown] for count in counts]
    for count in counts:
        for is_kind in (seqsim.is_two_eyed, seqsim.is_one_eyed):
            planes += [[sum(count(view, it) for it in cards if is_kind(view, it))] * len(cells)]
    for side in np.roll(range(sides), -seqsim.my_side(view)):
        planes += [[chip == side for chip in chips]]
        planes += [[seqsim.lines_needing(view, it, side, n) for it in cells] for n in (1, 2, 3)]
        planes += [[seqsim.sequences_needed(view, side)] * len(cells)]
    return np.reshape(planes, (len(planes), -1, seqsim.board_width(view)))


@each_table
def test_the_planes_are_those_of_the_manual(table):
    for turn, position in enumerate(positions(table, deals=1)):
        if turn % 7 == 0 or position.is_over:
            planes = rl.observe(position.view)
            assert planes.dtype == np.int8
            np.testing.assert_array_equal(planes, as_documented(position.view))


@each_table
def test_dealing_the_hidden_cards_again_changes_nothing(table):
    hands = set()
    for position in positions(table):
        view = position.view
        for _ in range(2):
            world = seqsim.imagine(view, 0)
            assert np.array_equal(rl.observe(world), rl.observe(view))
            assert np.array_equal(rl.action_mask(world), rl.action_mask(view))
            if seqsim.turns_played(view) == 0:
                cards = range(seqsim.card_count(view))
                hands.add(tuple(seqsim.peek(world, 1, card) for card in cards))
    assert len(hands) > 2  # More than the two real ones, so the cards did change.


def test_the_actions_are_the_legal_moves_each_by_its_cheapest_card():
    kinds = set()
    for table in TABLES.values():
        for position in positions(table, deals=4):
            view, cells = position.view, seqsim.cell_count(position.view)
            moves = position.legal_moves() + seqsim.exchanges(view)
            options = {}
            for move in moves:
                other = cells if move.kind == seqsim.PASS else cells + 1
                options.setdefault(move.cell if move.cell >= 0 else other, []).append(move)
            mask = rl.action_mask(view)
            assert (mask.dtype, len(mask)) == (bool, cells + 2)
            assert set(np.flatnonzero(mask)) == (set(options) or {cells})
            for action, alike in options.items():
                move = rl.move_of(view, action)
                plain = [each for each in alike if not seqsim.is_jack(view, each.card)]
                assert move in (plain or alike)
                kinds.add(move.kind)
    assert kinds == {seqsim.PLACE, seqsim.REMOVE, seqsim.CLAIM, seqsim.PASS, seqsim.EXCHANGE}


def test_no_action_outside_the_mask_is_a_move():
    for position in positions(TABLES["kids"]):
        mask = rl.action_mask(position.view)
        for action in [-1, -len(mask), len(mask), 2**40, *np.flatnonzero(~mask)]:
            with pytest.raises(ValueError, match="action_mask"):
                rl.move_of(position.view, action)


def test_a_count_too_large_for_a_plane_is_capped():
    deck = {"Ant": 200, "Bee": 200, "Wild": 200, "Remove": 1}
    board = [["Ant", "Bee", "Ant", "Bee"]] * 4
    view = Position("kids", board=board, settings={"deck": deck}).view
    assert (rl.observe(view)[[4, 7]] == 127).all()


def test_a_compiled_plug_in_plays_as_a_plain_one(pool):
    body = """
        planes, mask = rl.observe(view), rl.action_mask(view)
        best, most = 0, -1
        for cell in range(100):
            if mask[cell] and planes[12, cell // 10, cell % 10] > most:
                best, most = cell, planes[12, cell // 10, cell % 10]
        return rl.move_of(view, best)
    """
    traces = []
    for compiled in (True, False):
        path = bot(f"{compiled}/bot.py", body, compiled, "from seqsim import rl", "view")
        traces.append(rows(pool, f"it={path}", "random", games=20)["trace"].to_list())
    assert traces[0] == traces[1]
