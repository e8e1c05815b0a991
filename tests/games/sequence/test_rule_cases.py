"""Small positions that simulators get wrong."""

import pytest

import seqsim
from seqsim import EXCHANGE, PLACE, REMOVE, InputError, Move, Position
from tests.drawings import card, cell, move, position

BLUE, GREEN = 0, 1


def made(game, side):
    return 2 - seqsim.sequences_needed(game.view, side)


def locked(game):
    cells = range(100)
    return {
        seqsim.cell_name(game.view, each) for each in cells if seqsim.is_locked(game.view, each)
    }


@pytest.mark.parametrize(
    ("blue", "last", "sequences"),
    [
        ("A5 B5 C5 D5 E5", "F5", 1),
        ("A5 B5 C5 E5 F5 G5", "D5", 1),
        ("A5 B5 C5 D5 F5 G5 H5", "E5", 1),
        ("A5 B5 C5 D5 F5 G5 H5 I5", "E5", 2),
        ("B1 C1 D1 E1 F1 G1", "H1", 1),
        ("B1 C1 D1 E1 F1 G1 H1", "I1", 2),
        ("B1 C1 D1 E1 A2 A3 A4", "A5", 2),
        ("C5 D5 F5 G5 E3 E4 E6 E7", "E5", 2),
        ("H3 I3 J3 A4", "B4", 0),
        ("I2 H3 G4", "F5", 1),
    ],
)
def test_sequences_are_counted(blue, last, sequences):
    game = position(b=blue)
    finishing = move(game, f"place JD at {last}")
    assert seqsim.wins(game.view, finishing) == (sequences == 2)
    assert (seqsim.gain(game.view, finishing) >= 1e8) == (sequences == 2)
    game.play(finishing)
    assert made(game, BLUE) == sequences
    assert game.winner == (BLUE if sequences == 2 else None)


@pytest.mark.parametrize(
    "strategy",
    [
        "greedy",
        "blocking",
        "corner-seeking:weight=-3",
        "jack-hoarding",
        "line-value:attack=0,defend=1,save_jacks=true",
    ],
)
@pytest.mark.parametrize("hand", ["7H JS 2S", "JD JS 2S"])
def test_the_ninth_chip_wins_around_a_sequence_in_the_middle(strategy, hand):
    game = Position.from_drawing(
        """
        * . . . . . . . . *
        . . . . . . . . . .
        . . . . . . . . . .
        . . . . . . . . . .
        b b B B B B B b . .
        . . . . . . . . . .
        . G G G G G . . . .
        . . . . . . . . . .
        . . g g g g . . . .
        * . . . . . . . . *
        """,
        hand,
    )
    chosen = game.choose(strategy)
    assert game.describe(chosen) == f"place {hand[:2]} at I5"
    game.play(chosen)
    assert game.winner == BLUE


def test_a_corner_counts_for_both_sides():
    game = position(g="B1 C1 D1 E1", b="A2 A3 A4 A5")
    assert (made(game, BLUE), made(game, GREEN)) == (1, 1)


def test_the_first_five_in_reading_order_are_locked():
    game = position(b="B5 C5 D5 F5 G5")
    game.play(move(game, "place JD at E5"))
    assert locked(game) == {"B5", "C5", "D5", "E5", "F5"}


def test_what_jacks_may_not_touch():
    game = position("JS JD", b="H8", g="C3 D3 E3 F3 G3 H3")
    one_eyed, two_eyed = card(game, "JS"), card(game, "JD")
    assert [each.cell for each in game.legal_moves() if each.kind == REMOVE] == [cell("H3")]
    forbidden = [Move(REMOVE, one_eyed, cell(name)) for name in ("H8", "C3", "A1", "B2")]
    forbidden += [Move(PLACE, two_eyed, cell(name)) for name in ("A1", "H8", "H3")]
    forbidden += [Move(PLACE, one_eyed, cell("B2")), Move(PLACE, card(game, "2S"), cell("B1"))]
    forbidden += [Move(PLACE, 999, 3), Move(PLACE, two_eyed, 100), Move(99, -1, -1), (1, 2, 3)]
    for attempt in forbidden:
        with pytest.raises(InputError, match="not legal"):
            game.play(attempt)


def test_with_no_legal_move_a_player_passes_and_keeps_the_hand():
    game = position("JS JH")
    assert [game.describe(each) for each in game.legal_moves()] == ["pass"]
    game.play(game.legal_moves()[0])
    assert (game.seat, seqsim.hand_size(game.view, 0)) == (1, 2)


def test_a_dead_card_lives_again_when_a_chip_is_removed():
    game = position("7H JS", {"keep_dead": True}, g="I5 D6")
    seven = card(game, "7H")
    assert seqsim.exchanges(game.view) == [Move(EXCHANGE, seven, -1)]
    game.play(move(game, "remove JS at I5"))
    game.play(next(each for each in game.legal_moves() if each.cell != cell("I5")))
    assert move(game, "place 7H at I5")


def test_a_dead_replacement_stays_until_the_next_turn():
    def dead_cards(game):
        return [each for each in seqsim.hand(game.view) if seqsim.is_dead(game.view, each)]

    covered = {"g": "I5 B1 G9 C1", "b": "D6 F9 D1 E9"}  # 7H, 2S, 3S and 4S are dead.
    games = (position("7H AS", {"deal": deal, "discards": ()}, **covered) for deal in range(200))
    game = next(game for game in games if dead_cards(game))
    (replacement,) = dead_cards(game)
    assert seqsim.past_move(game.view, 0) == Move(EXCHANGE, card(game, "7H"), -1)
    assert seqsim.exchanges(game.view) == []
    game.play(move(game, "place AS at B3"))
    game.play(next(each for each in game.legal_moves() if each.kind == PLACE))
    assert seqsim.past_move(game.view, 0) == Move(EXCHANGE, replacement, -1)


def test_the_discards_become_the_pile():
    game = Position(settings={"goal": 8}, keep_dead=True)
    view, cards = game.view, range(seqsim.card_count(game.view))
    while seqsim.pile_size(view):
        game.play(seqsim.random_move(view))
    assert sum(seqsim.discarded(view, each) for each in cards) == 90
    game.play(seqsim.random_move(view))
    assert seqsim.pile_size(view) == 90
    assert [seqsim.hand_size(view, seat) for seat in (0, 1)] == [7, 7]
    assert all(seqsim.unseen(view, each) + seqsim.in_hand(view, each) == 2 for each in cards)


@pytest.mark.parametrize("strategy", ["greedy", "blocking", "jack-hoarding", "line-value"])
def test_bundled_strategies_claim_corners(strategy):
    game = position("2S 9H", {"settings": {"corners": "claimed"}}, b="A2 A3 A4 A5")
    chosen = game.choose(strategy)
    assert game.describe(chosen) == "claim at A1"
    game.play(chosen)
    assert made(game, BLUE) == 1
    assert seqsim.chips_left(game.view, BLUE) == 46
