import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seqsim.errors import InputError
from seqsim.games.sequence.typed_moves import MoveReader
from tests.games.sequence.positions import table


@pytest.fixture(scope="module")
def stepper():
    # 2S is dead, 9C has one space left, and green's first row is locked.
    return table("7H JD JS 2S 9C 10H", mine="G9 A5", theirs="B1 C1 D1 E1 E5")


def meanings(stepper, text):
    return [stepper.describe(move) for move in MoveReader(stepper).read(text)]


@pytest.mark.parametrize(
    "text",
    [
        "7h I5",
        "7♥ i5",
        "7H,I5",
        "7hi5",
        "play 7h on i5",
        "i5",
        "I5 7h",
        "h7 i5",
        " 7 h  i5 ",
        "i 5",
        "7h i 5",
        "7 h i 5",
        "seven of hearts i5",
        "play the 7 of hearts on I5",
    ],
)
def test_a_move_in_any_spelling(stepper, text):
    assert meanings(stepper, text) == ["place 7H at I5"]


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("7h", ["place 7H at I5", "place 7H at D6"]),
        ("9c", ["place 9C at C7"]),
        ("th", ["place 10H at I2", "place 10H at F7"]),
        ("jd f5", ["place JD at F5"]),
        ("js", ["remove JS at E5"]),
        ("2s", ["exchange 2S"]),
        ("Jack of Spades", ["remove JS at E5"]),
        ("turn in", ["exchange 2S"]),
    ],
)
def test_a_space_is_left_open_only_where_there_is_a_choice(stepper, text, moves):
    assert meanings(stepper, text) == moves


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("8h", "You do not hold 8♥"),
        ("7h e4", "E4 is not a 7♥ space. Play 7♥ on I5 or D6"),
        ("9c a5", "A5 is covered"),
        ("7h k3", "K3 is off the board"),
        ("jd a1", "A1 is a corner"),
        ("jd e5", "E5 is already covered"),
        ("js b1", "B1 is locked"),
        ("js a5", "your own side's"),
        ("js f5", "F5 has none"),
        ("2s b1", "2♠ is dead"),
        ("f5", "Type JD F5"),
        ("a5", "A5 is already covered"),
        ("a1", "Corners are free"),
        ("swap 7h", "7♥ is not dead"),
        ("pass", "only when you have no move"),
        ("banana", "no card 'banana'"),
    ],
)
def test_a_mistake_gets_its_reason(stepper, text, reason):
    with pytest.raises(InputError, match=reason):
        meanings(stepper, text)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(text=st.text("7hjdsei5a10 ,♥x", max_size=8))
def test_any_text_gives_legal_moves_or_a_reason(stepper, text):
    try:
        moves = MoveReader(stepper).read(text)
    except InputError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert moves and all(stepper.code_of(move) for move in moves)


def test_named_cards_and_claims():
    assert meanings(table("Lion Remove", theirs="C3", rules="kids"), "REMOVE c3") == [
        "remove Remove at C3"
    ]
    claiming = table("7H", mine="B1 C1 D1 E1", settings={"corners": "claimed"})
    assert meanings(claiming, "claim") == meanings(claiming, "a1") == ["claim at A1"]
    with pytest.raises(InputError, match="4 chips lined up"):
        meanings(claiming, "claim j1")
