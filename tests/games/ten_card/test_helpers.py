"""What a strategy sees of ten-card sequence, and what it must not."""

import random
from collections import Counter
from pathlib import Path

import pytest

from seqsim import InputError, Position, ten_card
from seqsim.games.ten_card import helpers
from seqsim.kernels.jit import compiled_form

RANKS = range(ten_card.ACE, ten_card.KING + 1)


def positions(deals, **options):
    position = Position("ten-card", **options)
    for deal in range(deals):
        position.restart(deal)
        while not position.is_over:
            yield position
            position.play(ten_card.random_move(position.view))


def hidden_places(table):
    """Where each card that nobody can see lies, as an array and an index."""
    return [(table.pile, index) for index in range(table.pile_size)] + [
        (table.card_in, (seat, slot))
        for seat in range(table.players)
        for slot in range(1, 11)
        if table.face_down[seat] >> slot & 1
    ]


def everything_visible(position):
    view = position.view
    seats = range(ten_card.player_count(view))
    slots = [(seat, 1 + slot) for seat in seats for slot in range(ten_card.slot_count(view, seat))]
    arguments = {
        "can_place": [(seat, rank) for seat in seats for rank in RANKS],
        "rank_at": slots,
        "finishes": [(move,) for move in position.legal_moves()],
        **{name: [(seat,) for seat in seats] for name in ("slot_count", "open_slots")},
        **{name: [(rank,) for rank in RANKS] for name in ("discarded", "unseen")},
    }
    streams = position._stepper.table.streams
    before = streams.copy()
    answers = {
        name: [helper(view, *each) for each in arguments.get(name, [()])]
        for name, helper in vars(helpers).items()
        if compiled_form(helper)
    }
    streams[:] = before
    return answers, str(position)


def test_dealing_the_hidden_cards_again_changes_nothing_that_can_be_seen():
    chance = random.Random(0)
    for position in positions(1, players=3, settings={"slots": 6}):
        seen = everything_visible(position)
        places = hidden_places(position._stepper.table)
        cards = [cards[index] for cards, index in places]
        for (holder, index), card in zip(places, chance.sample(cards, len(cards)), strict=True):
            holder[index] = card
        assert everything_visible(position) == seen


@pytest.mark.parametrize(("players", "slots", "decks"), [(2, 10, 1), (5, 10, 1), (6, 3, 3)])
def test_no_card_is_made_or_lost(players, slots, decks):
    settings = {"slots": slots, "decks": decks, "turn_limit": 60}
    for position in positions(1, players=players, settings=settings):
        table = position._stepper.table
        hidden = [int(cards[index]) for cards, index in hidden_places(table)]
        cards = [*table.pile[: table.pile_size], *table.discards[: table.discard_count]]
        cards += [table.held] * (table.held >= 0)
        for seat in range(players):
            cards += list(table.card_in[seat, 1 : 1 + table.slot_count[seat]])
        assert sorted(cards) == sorted(list(range(52)) * decks)
        unseen = Counter({rank: ten_card.unseen(position.view, rank) for rank in RANKS})
        assert unseen == Counter(card % 13 + 1 for card in hidden)


def test_helpers_follow_each_move():
    position = Position("ten-card")
    view, has_finished, last_round = position.view, set(), 1
    while not position.is_over:
        if ten_card.round_number(view) != last_round:
            has_finished, last_round = set(), last_round + 1
            assert (ten_card.top_discard(view), ten_card.held_rank(view)) == (-1, -1)
        seat, move = position.seat, ten_card.random_move(view)
        assert ten_card.is_last_turn(view) == bool(has_finished - {seat})
        finishes, pile = ten_card.finishes(view, move), ten_card.pile_size(view)
        position.play(move)
        if move.kind == ten_card.PLACE:
            assert ten_card.rank_at(view, seat, move.slot) == move.rank
            if ten_card.open_slots(view, seat) == 0:
                assert finishes
                has_finished.add(seat)
        elif move.kind == ten_card.TAKE:
            assert ten_card.held_rank(view) == move.rank
            assert finishes == (ten_card.open_slots(view, seat) == 1)
        elif move.kind == ten_card.DRAW:
            assert pile == 0 or ten_card.pile_size(view) == pile - 1
        elif ten_card.round_number(view) == last_round:
            assert ten_card.top_discard(view) == move.rank
    assert last_round >= 10


def test_greedy_takes_a_win():
    chances = 0
    for position in positions(100, settings={"slots": 1}):
        moves = position.legal_moves()
        if len(moves) > 1:
            chances += 1
            assert ten_card.finishes(position.view, position.choose("greedy"))
    assert chances > 0


@pytest.mark.parametrize(
    ("helper", "arguments"),
    [
        (ten_card.rank_at, (0, 0)),
        (ten_card.rank_at, (0, 11)),
        (ten_card.rank_at, (2, 1)),
        (ten_card.open_slots, (-1,)),
        (ten_card.can_place, (0, 14)),
        (ten_card.unseen, (0,)),
    ],
)
def test_helpers_check_their_arguments(helper, arguments):
    with pytest.raises(ValueError, match="no such"):
        helper(Position("ten-card").view, *arguments)


def test_an_illegal_move_is_refused_in_words():
    position = Position("ten-card")
    with pytest.raises(InputError, match="place K in slot 4"):
        position.play(ten_card.Move(ten_card.PLACE, ten_card.KING, 4))
    with pytest.raises(InputError, match="rank=99"):
        position.play(ten_card.Move(ten_card.TAKE, 99, -1))


def test_the_manuals_example_plays():
    manual = (Path(__file__).parents[3] / "docs" / "bots.md").read_text(encoding="utf-8")
    Path("example.py").write_text(manual.split("```python")[-1].split("```")[0])
    position = Position("ten-card")
    while not position.is_over:
        position.play(position.choose("./example.py"))
    assert ten_card.round_number(position.view) >= 10
