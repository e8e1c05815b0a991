"""A game that is entered at a real table is the game that the engine played."""

import pytest

from seqsim import EXCHANGE, PLACE, InputError, Move, Position, is_jack, unseen
from seqsim.engine.table import pack_move
from seqsim.games.sequence.helpers import uncorrected_chances
from seqsim.plans.options import TableOptions
from seqsim.studies.real_table import Entry, RealTable
from tests.drawings import cell

COLOURS = ["red", "blue", "green"]


def table_with(hand, first=0, chips=(), **options):
    setup = TableOptions(**options).setup()
    table = RealTable(setup, COLOURS[: setup.sides])
    for name, place in dict(chips).items():
        table.enter(Entry("chip", cell(name), place))
    table.enter(Entry("first", first))
    tell(table, hand)
    return table


def tell(table, names):
    for name in names:
        table.enter(Entry("card", table.stepper.cards.index(name)))


def entry_of(move):
    return Entry("move", pack_move.function(*move))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"players": 3},
        {"players": 4, "settings": {"goal": 4}},
        {"rules": "draft"},
        {"settings": {"corners": "claimed", "locks": False, "hand": [3, 6]}},
    ],
    ids=str,
)
def test_its_chances_are_those_of_the_live_game(options):
    for deal in range(3):
        live, own = Position(deal=deal, keep_dead=True, **options), deal % 2
        stepper = live._stepper
        first = -own % stepper.table.players
        table = table_with(stepper.hand_of(own) + stepper.face_up(), first, **options)
        while not live.is_over:
            if live.seat == own:
                assert uncorrected_chances(table.stepper.view) == uncorrected_chances(live.view)
            dead = [
                it for it in table.possible_moves() if it.kind == EXCHANGE and stepper.code_of(it)
            ]
            live.play(dead[0] if dead else live.choose("blocking"))
            for event in stepper.news():
                card = stepper.cards.index(event["card"]) if "card" in event else -1
                kind = next(kind for kind, it in stepper.event_names.items() if it == event["do"])
                place = event["cell"][0] * 10 + event["cell"][1] if "cell" in event else -1
                table.enter(entry_of(Move(kind, card, place)))
                tell(table, [event[key] for key in ("draw", "turn_up") if table.wanted == key])
        assert table.stepper.result() == stepper.result()


def test_joined_halfway_it_gives_the_advice_of_a_typed_position():
    hand, chips = "7H JS 2S 9C KD 8S AC", {"C5": 0, "D5": 0, "H3": 1, "H4": 1, "H5": 1}
    table = table_with(hand.split(), chips=chips)
    rows = ["." * 10] * 2 + [".......g..", ".......g..", "..bb...g.."] + ["." * 10] * 5
    typed = Position.from_drawing(rows, hand).advise(top=3)
    assert [it.chance.value for it in table.advise(3).moves] == typed["win_chance"].to_list()


def test_a_slip_changes_nothing_and_any_entry_can_be_undone():
    table = table_with(["7H", "7H", "2S", "9C", "KD", "8S", "AC"], first=1)
    seven, before = table.stepper.cards.index("7H"), list(table.entries)
    for slip in (entry_of(Move(PLACE, seven, cell("I5"))), Entry("card", 0), Entry("chip", 5)):
        with pytest.raises(InputError, match="cannot come next"):
            table.enter(slip)
    (move, *_) = (it for it in table.possible_moves() if it.cell == cell("I5"))
    assert is_jack(table.stepper.view, move.card)  # Both sevens are in my hand.
    table.enter(entry_of(move))
    assert table.stepper.chips() == {cell("I5"): 0}
    table.undo()
    assert (table.entries, table.stepper.chips()) == (before, {})


def test_a_card_that_was_taken_for_discarded_can_still_be_drawn():
    table = table_with(["3H", "4H", "2S", "9C", "KD", "8S", "AC"], chips={"I5": 1, "D6": 1})
    seven = table.stepper.cards.index("7H")
    assert unseen(table.stepper.view, seven) == 0
    table.enter(entry_of(table.possible_moves()[0]))
    tell(table, ["7H"])
    assert "7H" in table.stepper.hand_of(table.seat)
    assert table.stepper.table.discarded[seven] == 1


def test_of_six_in_a_row_the_first_five_entered_are_locked():
    chips = dict.fromkeys(["C3", "D3", "E3", "F3", "G3", "B3"], 0)
    table = table_with(["3H", "4H", "2S", "9C", "KD", "8S", "AC"], first=1, chips=chips)
    assert {it.cell for it in table.possible_moves()} & set(map(cell, chips)) == {cell("B3")}
