"""The helpers: honest about hidden cards, right about lines, and careful with their arguments."""

import inspect
import itertools
import pickle

import numpy as np
import pytest

import seqsim
from seqsim import PLACE, REMOVE, Move, Position
from seqsim.games.sequence import public
from seqsim.games.sequence.play.hands import redeal_unseen
from tests.drawings import cell, move, position

CHANGE_THE_GAME = {"remember", "play_on"}
NEED_AN_IMAGINED_GAME = {"branch", "peek", "redeal"}
HELPERS = {
    name: helper
    for name in seqsim.__all__
    if callable(helper := getattr(public, name, None)) and not inspect.isclass(helper)
}


def midgames(count, **options):
    game = Position(**options)
    for deal in range(count):
        game.restart(deal)
        for turn in range(12 + 9 * deal):
            if not game.is_over:
                game.play(game.choose("greedy") if turn % 5 == 0 else seqsim.random_move(game.view))
        if not game.is_over:
            yield game


def answers(view):
    """What every helper says to every sensible question."""
    values = {
        "seat": range(seqsim.player_count(view)),
        "side": range(seqsim.side_count(view)),
        "card": range(seqsim.card_count(view)),
        "cell": [cell for cell in range(100) if seqsim.lines_through(view, cell) > 2],
        "line": range(0, seqsim.line_count(view), 7),
        "move": seqsim.legal_moves(view),
        **dict.fromkeys(("index", "missing", "slot", "ago"), range(3)),
        "count": [1000],
    }
    said = {}
    for name in sorted(HELPERS.keys() - CHANGE_THE_GAME - NEED_AN_IMAGINED_GAME):
        questions = list(inspect.signature(HELPERS[name]).parameters)[1:]
        asked = itertools.product(*(values[each] for each in questions))
        said[name] = [HELPERS[name](view, *arguments) for arguments in asked]
    said["imagine"] = [future(world) for world in said["imagine"]]
    return said


def future(world):
    seats, cards = range(seqsim.player_count(world)), range(seqsim.card_count(world))
    seen = [seqsim.peek(world, seat, card) for seat in seats for card in cards]
    world = seqsim.branch(world, 7)
    while not seqsim.is_over(world):
        seen.append(seqsim.random_move(world))
        seqsim.play_on(world, seen[-1])
    return seen


@pytest.mark.parametrize("players", [2, 4, 9])
def test_no_answer_changes_when_the_hidden_cards_are_dealt_again(players, hasty_fits):
    for game in midgames(6, players=players):
        table = game._stepper.table
        streams, hands = table.streams.copy(), table.in_hand.copy()
        before = answers(game.view)
        table.streams[:] = streams
        table.streams[0] ^= 12345  # Other cards to come, too.
        redeal_unseen(table)
        assert (table.in_hand != hands).any()
        assert answers(game.view) == before


def test_the_real_game_cannot_be_stepped_or_peeked_at():
    game = Position()
    for cheat in (
        lambda: seqsim.peek(game.view, 1, 0),
        lambda: seqsim.branch(game.view, 0),
        lambda: seqsim.play_on(game.view, game.legal_moves()[0]),
    ):
        with pytest.raises(ValueError, match="imagined"):
            cheat()
    assert not [name for name in dir(game.view) if not name.startswith("_")]


def worth(gaps, line):
    return 0 if gaps == line else 128 if gaps == 1 else 16 / 4 ** (gaps - 2)


def by_the_book(view, move):
    """Gain and block, line by line from their definitions."""
    me, length = seqsim.my_side(view), seqsim.line_length(view)
    gain = block = 0
    for index in range(seqsim.lines_through(view, move.cell)):
        line = seqsim.nth_line_through(view, move.cell, index)
        cells = [seqsim.line_cell(view, line, each) for each in range(length)]
        for side in range(seqsim.side_count(view)):
            counts = [seqsim.chip_at(view, each) in (side, seqsim.FREE) for each in cells]
            gaps, is_last = counts.count(False), seqsim.sequences_needed(view, side) == 1
            assert gaps == seqsim.gaps(view, line, side)
            if not seqsim.is_live(view, line, side):
                continue
            held = 1e6 if gaps == 1 and is_last else worth(gaps, length)
            if side != me:
                block += held - (worth(gaps + 1, length) if move.kind == REMOVE else 0)
            elif gaps == 1:
                gain += 1e8 if is_last else 1e4
            else:
                gain += worth(gaps - 1, length) - worth(gaps, length)
        if move.kind == REMOVE:
            world = seqsim.imagine(view, 0)
            seqsim.play_on(world, move)
            gain += seqsim.is_live(world, line, me) * worth(seqsim.gaps(view, line, me), length)
    return gain, block


@pytest.mark.parametrize(
    "options",
    [{}, {"players": 3}, {"settings": {"line": 4, "goal": 3}}, {"settings": {"line": 7}}],
    ids=["classic", "three sides", "short lines", "long lines"],
)
def test_gain_and_block_are_as_defined(options):
    kinds = set()
    for game in midgames(9, **options):
        view = game.view
        for each in game.legal_moves():
            kinds.add(each.kind)
            gain, block = by_the_book(view, each)
            assert seqsim.block(view, each) == block == seqsim.block_within(view, each, 9)
            assert seqsim.stops_four(view, each) == (seqsim.block_within(view, each, 1) > 0)
            lines = range(seqsim.line_count(view))
            assert sum(seqsim.line_gain(view, each, line) for line in lines) == gain
            world = seqsim.imagine(view, 0)
            seqsim.play_on(world, each)
            assert seqsim.wins(view, each) == (seqsim.winner(world) == game.side)
            if not seqsim.finishes(view, each):
                assert seqsim.gain(view, each) == gain
    assert kinds == {PLACE, REMOVE}


def test_gain_by_hand():
    game = position("9C", b="B5 C5", g="A7")
    # Across, two chips become three; two lines down and one on each diagonal get their first.
    assert seqsim.gain(game.view, move(game, "place 9C at A5")) == 12 + (3 + 1) + 1 + 1


def test_a_line_that_overlaps_a_sequence_is_not_live():
    game = position(b="A5 B5 C5 D5 E5")
    across = [line for line in range(192) if seqsim.line_cell(game.view, line, 4) // 10 == 4]
    across = [line for line in across if seqsim.line_cell(game.view, line, 0) // 10 == 4]
    assert [seqsim.is_live(game.view, line, 0) for line in across] == [False] * 4 + [True] * 2


@pytest.mark.parametrize("bad", [-2, 10_000, 2**62])
def test_every_number_is_checked(bad):
    world = seqsim.imagine(position(g="C3").view, 0)
    good = {"view": world, "world": world, "move": Move(PLACE, 0, cell("B2")), "count": 1}
    good["odds"] = np.ones(52)
    for name, helper in HELPERS.items():
        questions = list(inspect.signature(helper).parameters)
        for wrong in set(questions) - {"view", "world", "value", "odds"}:
            if (name, wrong) == ("block_within", "missing") or (wrong, bad) == ("count", 10_000):
                continue
            value = Move(PLACE, 0, bad) if wrong == "move" else bad
            with pytest.raises(ValueError):
                helper(*(value if each == wrong else good.get(each, 0) for each in questions))


def test_a_wrong_call_from_python_is_explained():
    game = Position()
    first = game.legal_moves()[0]
    for arguments in [(first, game.view), (game.view, first.cell), (game.view,), (None, first)]:
        with pytest.raises(TypeError, match=r"gain\(\) takes \(view, move\)"):
            seqsim.gain(*arguments)
    with pytest.raises(TypeError, match=r"gain\(\) is for another game"):
        seqsim.gain(Position("dice").view, first)
    assert seqsim.gain(game.view, move=first) == seqsim.gain(game.view, first)


def test_a_helper_takes_numpys_numbers_and_is_pickled_by_its_name():
    game = Position()
    for _ in range(2):  # The second call takes the direct way.
        assert seqsim.card_at(game.view, np.int8(1)) == seqsim.card_at(game.view, 1.0) >= 0
        with pytest.raises(ValueError, match="no such cell"):
            seqsim.card_at(game.view, -1)
    assert pickle.loads(pickle.dumps(seqsim.gain)) is seqsim.gain


def test_memory_belongs_to_one_seat_and_one_game():
    game = Position()
    seqsim.remember(game.view, 3, 1.5)
    seqsim.notes(game.view)["plan"] = "corner"
    game.play(game.legal_moves()[0])
    assert (seqsim.recall(game.view, 3), seqsim.notes(game.view)) == (0, {})
    game.play(game.legal_moves()[0])
    assert (seqsim.recall(game.view, 3), seqsim.notes(game.view)) == (1.5, {"plan": "corner"})
    game.restart(1)
    assert (seqsim.recall(game.view, 3), seqsim.notes(game.view)) == (0, {})


def test_past_moves_come_latest_first():
    game = Position(players=3)
    played = []
    for _ in range(4):
        played.append(game.legal_moves()[0])
        game.play(played[-1])
    assert [seqsim.past_move(game.view, ago) for ago in range(4)] == played[::-1]
    assert [seqsim.past_seat(game.view, ago) for ago in range(5)] == [0, 2, 1, 0, -1]
