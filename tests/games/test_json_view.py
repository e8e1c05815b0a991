"""A program is told what a Python bot's helpers tell it, and nothing that is hidden."""

import json
import random

import numpy as np
import pytest

import seqsim as sq
from seqsim import Position, dice, ten_card
from seqsim.bots.programs.conversation import turn_seed
from seqsim.engine.chance import CARDS
from seqsim.engine.table import event_draw
from seqsim.games.spec import find_game

SEQUENCE_TABLES = [
    {},
    {"players": 6, "sides": 3},
    {"settings": {"corners": "claimed", "hand": [5, 7], "goal": [3, 2]}},
    {"settings": {"locks": False, "goal": 3}},
    {"rules": "kids"},
    {"rules": "states"},
]


def turns(position, deals=3):
    """Plays at random, and gives a function for the view and the moves before each move."""
    stepper, chance = position._stepper, random.Random(0)
    json_view = find_game(stepper.rules.game).json_view_type()(stepper)
    for deal in range(deals):
        position.restart(deal)
        while not position.is_over:
            yield lambda: (json.loads(json_view.view()), json.loads(json_view.moves()[1]))
            position.play(chance.choice(position.legal_moves()))


def seats(view):
    return {
        "seat": sq.my_seat(view),
        "side": sq.my_side(view),
        "players": sq.player_count(view),
        "sides": sq.side_count(view),
        "turn": sq.turns_played(view),
    }


def chips(view):
    owners = [sq.chip_at(view, cell) for cell in range(sq.cell_count(view))]
    return np.reshape(owners, (-1, sq.board_width(view))).tolist()


def cell_of(view, cell):
    return {"cell": list(divmod(cell, sq.board_width(view)))} if cell >= 0 else {}


def sequence_move(view, move):
    names = ["", "place", "remove", "claim", "pass", "exchange", "discard"]
    card = {"card": sq.card_name(view, move.card)} if move.card >= 0 else {}
    return {"do": names[move.kind], **card, **cell_of(view, move.cell)}


@pytest.mark.parametrize("table", SEQUENCE_TABLES)
def test_a_sequence_view_has_what_the_helpers_give(table):
    position, sequences_seen = Position(**table), 0
    view = position.view
    position._stepper.set_habit("slip.forget_draw", 0.05)
    cards, cells = range(sq.card_count(view)), range(sq.cell_count(view))
    sides = range(sq.side_count(view))
    for told in turns(position):
        seen, moves = told()
        past = [ago for ago in range(32)[::-1] if sq.past_seat(view, ago) >= 0]
        lines, counts, goals = map(seen.pop, ("sequence_cells", "sequences", "goals"))
        assert seen == seats(view) | {
            "hand": [sq.card_name(view, card) for card in sq.hand(view)],
            "chips": chips(view),
            "locked": [cell_of(view, cell)["cell"] for cell in cells if sq.is_locked(view, cell)],
            "chips_left": [sq.chips_left(view, side) for side in sides],
            "hand_sizes": [sq.hand_size(view, seat) for seat in range(seen["players"])],
            "pile_size": sq.pile_size(view),
            "discards": [
                sq.card_name(view, card) for card in cards for _ in range(sq.discarded(view, card))
            ],
            "history": [
                {"seat": sq.past_seat(view, ago), **sequence_move(view, sq.past_move(view, ago))}
                for ago in past
            ],
        }
        assert moves == [sequence_move(view, move) for move in sq.legal_moves(view)]
        for side in sides:
            assert goals[side] - counts[side] == sq.sequences_needed(view, side)
            assert [len(line) for line in lines[side]] == [sq.line_length(view)] * counts[side]
            owners = {seen["chips"][row][column] for line in lines[side] for row, column in line}
            assert owners <= {side, sq.FREE}
        sequences_seen += sum(counts)
    assert sequences_seen or goals == [1] * len(sides)


def test_a_dice_view_has_what_the_helpers_give():
    position = Position("dice", players=3)
    view, names = position.view, ["", "place", "remove", "replace", "pass"]
    for told in turns(position):
        seen, moves = told()
        assert sum(seen.pop("roll")) == dice.rolled(view)
        assert seen == seats(view) | {"chips": chips(view)}
        legal = dice.legal_moves(view)
        assert moves == [{"do": names[move.kind], **cell_of(view, move.cell)} for move in legal]


def test_a_ten_card_view_has_what_the_helpers_give():
    position = Position("ten-card", players=3)
    view, names = position.view, ["", "draw", "take", "place", "discard"]
    for told in turns(position, deals=1):
        seen, moves = told()
        discards = seen.pop("discards")
        assert seen == seats(view) | {
            "round": ten_card.round_number(view),
            "held": None if ten_card.held_rank(view) < 0 else ten_card.held_rank(view),
            "slots": [
                [
                    ten_card.rank_at(view, seat, slot + 1)
                    for slot in range(ten_card.slot_count(view, seat))
                ]
                for seat in range(3)
            ],
            "pile_size": ten_card.pile_size(view),
            "last_turn": ten_card.is_last_turn(view),
        }
        assert [-1, *discards][-1] == ten_card.top_discard(view)
        assert all(discards.count(rank) == ten_card.discarded(view, rank) for rank in range(1, 14))
        assert [(each["do"], each.get("rank", -1), each.get("slot", -1)) for each in moves] == [
            (names[kind], rank, slot) for kind, rank, slot in ten_card.legal_moves(view)
        ]


def secrets_of(table, game):
    """Parts of the table that the seat to move may not know."""
    secrets = [table.streams[CARDS : CARDS + 1]]
    others = [seat for seat in range(table.players) if seat != table.seat]
    if game == "classic":
        hands = [table.in_hand[:, seat] for seat in others]
        secrets += [table.pile, table.extras, *hands, *(table.hand_set[seat] for seat in others)]
    elif game == "ten-card":
        secrets += [table.pile, table.shuffle_key, table.events]
        secrets += [
            table.card_in[seat, slot : slot + 1]
            for seat in range(table.players)
            for slot in range(11)
            if table.face_down[seat] >> slot & 1
        ]
    return secrets


@pytest.mark.parametrize("game", ["classic", "dice", "ten-card"])
def test_neither_the_view_nor_the_seed_depends_on_what_is_hidden(game):
    position = Position(game, players=4)
    stepper, table = position._stepper, position._stepper.table
    draw_bit = next(1 << bit for bit in range(63) if event_draw.function(1 << bit) == 0)

    def change_secrets():
        """A second call changes them back."""
        for secret in secrets_of(table, game):
            secret ^= 1
        table.events[:] ^= 63 * draw_bit
        table.event_hash ^= 1

    for told in turns(position, deals=1):
        before = told(), turn_seed(stepper)
        change_secrets()
        assert (told(), turn_seed(stepper)) == before
        change_secrets()
