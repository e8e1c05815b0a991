import pytest

from seqsim.games.display.board_picture import COLOURS
from seqsim.games.sequence.reasons import reason_for
from seqsim.games.sequence.typed_moves import MoveReader
from tests.games.sequence.positions import table


@pytest.mark.parametrize(
    ("move", "chips", "reason"),
    [
        ("jd e4", [], "starts a line"),
        ("jd f5", ["C5 D5 E5"], "makes a four"),
        ("jd f5", ["B5 C5 D5 E5"], "finishes your first Sequence"),
        ("jd f5", ["B5 C5 D5 E5 B1 C1 D1 E1"], "finishes your second Sequence and wins"),
        ("jd f5", ["B5 C5 D5 E5 F1 F2 F3 F4"], "finishes your first and second Sequences and wins"),
        ("jd f5", ["B5 C5 D5 E5", "", "A2"], "finishes your Sequence and wins"),
        ("jd f5", ["F3 F4", "B5 C5 D5 E5"], "makes a three and blocks green's four"),
        ("jd b5", ["", "A2", "C5 D5 E5"], "blocks red's three"),
        ("js d5", ["", "B5 C5 D5 E5"], "breaks green's four"),
        ("js d5", ["", "D5"], "takes off a lone green chip"),
        ("js j2", ["J3 I2", "J2 I1"], "takes off a green chip"),
    ],
)
def test_reasons(move, chips, reason):
    stepper = table("JD JS", *chips)
    (meant,) = MoveReader(stepper).read(move)
    assert reason_for(stepper, meant, COLOURS) == reason


def test_one_chip_is_no_line_to_reopen():
    stepper = table("JS", "C5", "D5", settings={"line": 3})
    (meant,) = MoveReader(stepper).read("js d5")
    assert reason_for(stepper, meant, COLOURS) == "takes off a lone green chip"
