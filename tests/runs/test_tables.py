"""Mixed teams and handicaps."""

import polars as pl
import pytest

from seqsim import InputError, Position
from seqsim.runs.playing import play_rows
from tests.referee.sequence import check_game
from tests.support import bot, planned_run, rows, transcripts_of

BY_SEAT = "assert my_seat(view) // side_count(view) == place\nreturn gain(view, move)"


def games(pool, *entrants, **options):
    return rows(pool, *entrants, **options).drop("side0", "side1")


def test_a_team_of_one_strategy_plays_its_games(pool):
    slipping = "greedy:slip.table_talk=0.1"
    alone = rows(pool, f"us={slipping}", "random", players=6, sides=3)
    assert rows(pool, f"us={slipping}+{slipping}", "random", players=6, sides=3).equals(alone)


def test_members_sit_in_order_with_their_own_parameters(pool):
    arguments = "view, move, place=0"
    compiled = bot("compiled.py", BY_SEAT, compiled=True, arguments=arguments)
    plain = bot("plain.py", BY_SEAT, arguments=arguments)
    expected = rows(pool, "us=greedy", "random", players=6, games=20)
    for team in (
        f"{compiled}+{compiled}:place=1+greedy",
        f"greedy+{plain}:place=1+{plain}:place=2",
    ):
        assert rows(pool, f"us={team}", "random", players=6, games=20).equals(expected)


def test_only_the_member_that_can_slip_does(pool):
    planned = planned_run(pool, "greedy+greedy:slip.forget_draw=0.5", players=4, games=20)
    transcripts = transcripts_of(pool, planned, range(20))
    events = [event for transcript in transcripts for event in transcript["events"]]
    assert {event["seat"] for event in events if event["do"] == "forget-draw"} == {2, 3}
    assert transcripts[0]["seats"][1:3] == ["greedy", "greedy:slip.forget_draw=0.5"]


@pytest.mark.parametrize("body", ["return 1 / 0", "import os; os._exit(3)"])
def test_a_failure_names_the_member(pool, body):
    planned = planned_run(pool, f"us=greedy+{bot('bad.py', body)}", "random", players=4)
    [fault] = play_rows(pool, planned, range(1))[1]
    assert planned.names[fault.entrant] == "us"
    assert fault.detail.startswith("member 2, bad.py: ")


def test_a_member_that_will_not_compile_is_named(pool):
    bad = bot("bad.py", "return open('x')", compiled=True)
    with pytest.raises(InputError, match=r"us will not load: member 1, bad\.py: it cannot be comp"):
        planned_run(pool, f"us={bad}+greedy", players=4)


def test_text_that_a_parameter_takes_is_no_team(pool):
    path = bot("bot.py", "return 0", arguments="view, move, style='plain'")
    [entrant] = planned_run(pool, f"{path}:style=bold+greedy", players=4).members
    assert entrant.parameters["style"] == "bold+greedy"


@pytest.mark.parametrize(
    ("entrant", "table", "words"),
    [
        ("greedy+random", {}, "give --players 4 or --players 6 --sides 3"),
        ("+".join(["greedy"] * 7), {"players": 4}, "can have 2, 3, 4, 5 or 6 members"),
        ("greedy+random", {"rules": "kids"}, "kids has no teams"),
        ("greedy+randon", {"players": 4}, "Did you mean 'random'"),
        ("greedy:handicap.hand=0", {}, "a whole number from 1 to 32"),
        ("greedy:handicap.goal=2.5", {}, "a whole number from 1 to 8"),
        ("greedy:handicap.hand=30", {"players": 4}, "The hands take 120 cards"),
        ("greedy:handicap.goal=1+greedy:handicap.goal=3", {"players": 4}, "has one goal"),
        ("greedy", {"players": 3, "settings": {"hand": [5, 7]}}, "given for 2 sides, not 3"),
        ("greedy:handicap.hand=3", {"rules": "dice"}, "no parameter"),
    ],
)
def test_a_table_that_cannot_be_is_refused(pool, entrant, table, words):
    with pytest.raises(InputError, match=words):
        planned_run(pool, entrant, **table)


def test_a_plug_in_cannot_give_itself_a_handicap(pool):
    path = bot("bot.py", "return 0", compiled="False, defaults={'handicap.hand': 9}")
    with pytest.raises(InputError, match=r"no setting 'handicap\.hand'"):
        planned_run(pool, path)


def test_a_handicap_goes_with_its_entrant_to_any_seat(pool):
    handicapped = games(pool, "a=blocking:handicap.hand=4,handicap.goal=3", "b=greedy")
    for first, (hand, goal) in enumerate([([4, 7], [3, 2]), ([7, 4], [2, 3])]):
        by_side = games(pool, "a=blocking", "b=greedy", settings={"hand": hand, "goal": goal})
        seating = pl.col("game") % 2 == first
        assert handicapped.filter(seating).equals(by_side.filter(seating))


def test_a_members_hand_is_its_own_and_its_goal_the_teams(pool):
    planned = planned_run(
        pool, "a=greedy+greedy:handicap.hand=2,handicap.goal=3", "b=random", players=4
    )
    first, second = transcripts_of(pool, planned, range(2))
    assert [len(hand) for hand in first["hands"]] == [6, 6, 2, 6]
    assert [len(hand) for hand in second["hands"]] == [6, 6, 6, 2]
    assert (first["winner"], first["sequences"][0]) == (0, 3)


def test_a_handicap_is_gone_with_its_entrant(pool):
    field = rows(pool, "a=greedy:handicap.hand=2", "blocking", "random")
    without = field.filter(pl.col("side0") != "a", pl.col("side1") != "a")
    assert without["trace"].equals(rows(pool, "blocking", "random")["trace"])


@pytest.mark.parametrize("strategy", ["expert", "blocking", "jack-hoarding", "line-value"])
def test_those_who_break_fours_undo_sequences(pool, strategy):
    planned = planned_run(pool, strategy, games=60, settings={"locks": False})
    transcripts = transcripts_of(pool, planned, range(60))
    for transcript in transcripts:
        check_game(transcript, planned.rules.as_keys(), 2)
    assert sum("unlocks" in event for it in transcripts for event in it["events"]) >= 5


def test_choosing_takes_no_handicap():
    with pytest.raises(InputError, match=r"handicap\.hand=3 would do nothing"):
        Position().choose("greedy:handicap.hand=3")
