"""The rows of `moves`, against the referees, and the games that they are made from."""

from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from seqsim.progress import Progress
from seqsim.runs.folder import RunFolder
from seqsim.runs.looking import Looker
from seqsim.runs.reading import scan_rows
from seqsim.studies.moves import move_frames
from seqsim.workers.referee import MOST_ON_A_MOVE
from tests.referee.measures import dice_rows, sequence_rows, ten_card_rows
from tests.support import bot, stored, transcripts_in

CARELESS = "greedy:slip.forget_draw=0.05,slip.table_talk=0.1,slip.forget_announce=0.5"
KEEPER = "random:hand.keep_dead=true,handicap.hand=4"


def moves(folder, ids=None, threads=1):
    ids = ids or [range(folder.plan.games)]
    return pl.concat(move_frames(Looker(folder), ids, threads, Progress(quiet=True), None))


@pytest.mark.parametrize(
    ("entrants", "options", "referee", "deeds"),
    [
        (["greedy", KEEPER], {}, sequence_rows, {"exchange", "remove"}),
        (
            [CARELESS, "blocking"],
            {"players": 4, "settings": {"announce": True, "corners": "claimed"}},
            sequence_rows,
            {"announce", "discard", "forget-draw", "claim"},
        ),
        (
            ["greedy", "random"],
            {"players": 3, "settings": {"locks": False, "goal": 2}},
            sequence_rows,
            set(),
        ),
        (["greedy", "random"], {"rules": "dice", "players": 4}, dice_rows, {"replace", "pass"}),
        (
            ["greedy", "random"],
            {"rules": "ten-card", "players": 3, "settings": {"slots": 3}},
            ten_card_rows,
            {"deal", "take"},
        ),
    ],
    ids=["classic", "slips", "three sides", "dice", "ten-card"],
)
def test_every_column_is_what_a_referee_works_out(pool, entrants, options, referee, deeds):
    folder = stored(pool, *entrants, games=40, **options)
    rules, games = folder.plan.rules.model_dump(mode="json"), scan_rows(folder).collect()
    expected = []
    for game, told in zip(games.to_dicts(), transcripts_in(folder, range(len(games))), strict=True):
        hands = {"hand": list(map(len, told.get("hands", ())))}
        expected += [
            row | {"deal": game["deal"], "score": game[f"score{row['side']}"]}
            for row in referee(told, rules | hands)
        ]
    found = moves(folder)
    assert found.to_dicts() == expected
    assert deeds <= set(found["do"])


def test_games_come_in_the_order_that_is_asked_for(pool):
    folder = stored(pool, "greedy", "random", "blocking", games=20)
    every, ids = moves(folder), [range(41, 60), range(3, 4), range(41, 42)]
    expected = pl.concat(every.filter(game=game) for part in ids for game in part)
    assert_frame_equal(moves(folder, ids), expected)
    assert_frame_equal(moves(folder, [range(0)]), every.clear())


def test_several_threads_give_the_same_rows(pool):
    folder = stored(pool, "greedy", "random", games=200)
    assert_frame_equal(moves(folder, threads=3), moves(folder))


def test_plain_python_gives_the_rows_of_its_compiled_twin(pool):
    plain = stored(pool, f"it={bot('plain.py', 'return gain(view, move)')}", "random", games=6)
    compiled = stored(pool, "it=greedy", "random", games=6, path="compiled")
    assert_frame_equal(moves(plain), moves(compiled))


def test_a_game_that_has_no_row_yet_is_simply_played(pool):
    folder = stored(pool, "greedy", "random", games=6)
    expected = moves(folder)
    for path in folder.games.iterdir():
        path.unlink()
    assert_frame_equal(moves(RunFolder.open(Path("run"))), expected)


@pytest.mark.parametrize("compiled", [True, False])
def test_prints_stand_beside_their_moves_and_a_forfeit_keeps_its_rows(pool, compiled):
    body = """
        print("turn", turns_played(view))
        if turns_played(view) >= 4:
            raise ValueError("no more")
        return random_move(view)
    """
    entrant = bot("talks.py", body, compiled, arguments="view")
    folder = stored(pool, f"a={entrant}", "random", games=4, on_error="forfeit")
    first, second, *_ = transcripts_in(folder, range(4))
    assert [event.get("printed") for event in first["events"]] == ["turn 0", None, "turn 2", None]
    assert (first["printed"], second["printed"]) == ("turn 4", "turn 5")
    assert "line 8" in first["detail"]
    found = moves(folder)
    assert found["game"].rle().struct.field("len").to_list() == [4, 5, 4, 5]
    assert found["score"].to_list() == (found["entrant"] == "random").cast(float).to_list()


def test_a_print_in_ten_card_goes_to_a_move_and_a_long_one_is_cut(pool):
    body = "print(turns_played(view), 'x' * 20_000); return random_move(view)"
    Path("talks.py").write_text(
        f"from seqsim.ten_card import *\n@strategy(compiled=False)\ndef talks(view):\n    {body}\n"
    )
    folder = stored(pool, "talks.py", games=1, rules="ten-card", settings={"slots": 3})
    (told,) = transcripts_in(folder, range(1))
    events = zip(told["events"], moves(folder)["turn"], strict=True)
    printed = [(event, turn) for event, turn in events if "printed" in event]
    assert len(printed) > 1
    for event, turn in printed:
        assert event["do"] in ("draw", "take", "place")
        assert event["printed"].startswith(f"{turn} x")
        assert event["printed"][MOST_ON_A_MOVE:] == "\n(too much was printed; the rest is left out)"
