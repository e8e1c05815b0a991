"""The Sequence referee on games small enough to check by eye."""

import pytest

from tests.referee.sequence import Foul, check_game

# Card a covers the top row and b the bottom one; z has no space, so it is always dead.
RULES = {
    "player_counts": [2, 4],
    "side_counts": [2],
    "teams": True,
    "turn_limit": 50,
    "hand": 2,
    "goal": 1,
    "line": 3,
    "corners": "free",
    "announce": False,
    "chips": [],
    "deck": {"a": 20, "b": 20, "z": 3, "W": 2, "R": 2},
    "wild": ["W"],
    "remove": ["R"],
    "board": [["**", *"aaaaaaa"], [*"bbbbbbbb"]],
}
HANDS = ("aa", "bR")
WIN = "0 place a 1 a, 1 place b 0 b, 0 place a 2"
FORGOTTEN = WIN + " a, 0 forget-announce"
LOCKED = WIN + " a, 1 place b 7 b, 0 place a 3 a"


def event(text):
    """'0 place a 1 b': seat 0 plays card a in column 1 and draws b."""
    seat, action, *words = text.split()
    event = {"seat": int(seat), "do": action}
    if action == "claim":
        return event | {"cell": [0, int(words[0])]}
    if action in ("place", "remove"):
        event["cell"] = [int(words[0] == "b"), int(words.pop(1))]
    return event | dict(zip(("card", "draw"), words, strict=False))


def judge(script, result, hands=HANDS, **rules):
    end, winner, turns, sequences = result
    record = {"players": len(hands), "hands": hands, "events": map(event, script.split(","))}
    record |= {"end": end, "winner": winner, "turns": turns, "sequences": sequences}
    check_game(record, RULES | rules, sides=2)


def won(turns, sequences=1):
    return "won", 0, turns, [sequences, 0]


def stopped(turns, sequences=0):
    return "forfeit", None, turns, [sequences, 0]


TEAMS = {"hands": ("aa", "bb", "az", "bb")}
TALK = "0 place a 1 a, 0 table-talk, 0 discard a"
ONE_TO_DRAW = {"deck": {"a": 2, "b": 1, "R": 1, "W": 1}}
CLAIMED = {"corners": "claimed"}
ONE_CHIP = {"chips": 1, "hands": ("az", "bb")}
OUT_OF_CHIPS = "0 place a 1 a, 1 place b 0 b"

LEGAL = [
    (WIN, won(3), {}),
    (WIN + " a", stopped(3), {"corners": "blocked"}),
    (WIN + " a, 1 place b 7 b, 0 claim 0", won(5), CLAIMED),
    (FORGOTTEN + ", 1 place b 7 b, 0 announce", won(4), {"announce": True}),
    (FORGOTTEN + ", 1 remove R 2 b, 0 place a 2", won(5), {"announce": True}),
    (
        FORGOTTEN + ", 1 place b 7 b",
        ("turn-limit", None, 4, [0, 0]),
        {"announce": True, "turn_limit": 4},
    ),
    (LOCKED + ", 1 remove R 3 b", stopped(6, 1), {"goal": 2}),
    (LOCKED + ", 1 place b 4 b, 0 place a 4", won(7, 2), {"goal": 2}),
    ("0 place a 1 W, 1 place b 0 a", stopped(2), ONE_TO_DRAW),
    ("0 place a 1, 0 forget-draw", stopped(1), {}),
    (TALK + ", 2 discard z", stopped(1), TEAMS),
    (OUT_OF_CHIPS + ", 0 exchange z z, 0 pass", stopped(3), ONE_CHIP),
]


@pytest.mark.parametrize(("script", "result", "rules"), LEGAL)
def test_a_legal_game_stands_but_only_with_its_own_result(script, result, rules):
    judge(script, result, **rules)
    end, winner, turns, sequences = result
    with pytest.raises(Foul, match="turns is"):
        judge(script, (end, winner, turns + 1, sequences), **rules)
    with pytest.raises(Foul, match="winner is"):
        judge(script, (end, 1, turns, sequences), **rules)
    with pytest.raises(Foul, match="sequences is"):
        judge(script, (end, winner, turns, [1, 1]), **rules)


@pytest.mark.parametrize(
    ("script", "rules", "complaint"),
    [
        ("0 place a 1 a", {}, "stops before"),
        (WIN + ", 1 place b 1 b", {}, "was over"),
        (WIN + " a", {}, "winning move draws no card"),
        ("1 place b 1 b", {}, "seat 0"),
        ("0 place b 1 b", {}, "not in the hand"),
        ("0 place a 1", {}, "must be drawn"),
        ("0 place a 1 a", ONE_TO_DRAW, "pile holds no a"),
        ("0 place W 0 a", {"hands": ("Wa", "bb")}, "cannot be played there"),
        ("0 place a 1 a, 1 place R 2 b", {}, "another kind"),
        (LOCKED + ", 1 remove R 2 b", {"goal": 2}, "cannot be played there"),
        (OUT_OF_CHIPS + ", 0 place a 2", ONE_CHIP, "cannot be played there"),
        (OUT_OF_CHIPS + ", 0 pass", ONE_CHIP, "must be exchanged"),
        (OUT_OF_CHIPS + ", 0 exchange a a", ONE_CHIP, "not dead"),
        (OUT_OF_CHIPS + ", 0 exchange z z, 0 exchange z a", ONE_CHIP, "not a move"),
        ("0 pass", {}, "may not pass"),
        (WIN + " a, 1 place b 7 b, 0 pass", CLAIMED | {"chips": 2}, "may not pass"),
        ("0 claim 0", CLAIMED, "cannot be claimed"),
        (FORGOTTEN, {}, "nothing to announce"),
        (FORGOTTEN + ", 1 place b 7 b, 0 place a 5 a", {"announce": True}, "due to be announced"),
        ("0 place a 1, 0 forget-draw", {"hand": 1, "hands": ("a", "b")}, "last card"),
        (TALK, {}, "only teams"),
        (TALK, TEAMS, "seat 2 owes"),
        (TALK + ", 2 discard a", TEAMS, "penalty is one of"),
        (WIN, {"hands": ("aaa", "bb")}, "wrong size"),
    ],
)
def test_a_foul_is_called(script, rules, complaint):
    with pytest.raises(Foul, match=complaint):
        judge(script, won(3), **rules)
