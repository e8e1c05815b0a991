"""Scenes are worked out from events alone, so each is held against the engine's own table."""

import pytest

from seqsim.games.display.board_picture import COLOURS
from seqsim.rules.cards import PLAYING_CARDS, card_face
from tests.report.viewer.games import played
from tests.support import bot

SLOPPY = "greedy:slip.forget_draw=0.1,slip.table_talk=0.1,slip.forget_announce=0.7"


def scenes_of(game):
    return list(game.plan.game.scenes(game.plan.rules, game.transcript))


def chips_on(stepper):
    width = stepper.layout.width
    return {divmod(cell, width): COLOURS[side] for cell, side in stepper.chips().items()}


@pytest.mark.parametrize(
    ("entrants", "table"),
    [
        (("greedy", "blocking"), {}),
        ((), {"rules": "kids", "players": 4, "sides": 4}),
        ((), {"settings": {"locks": False, "corners": "claimed", "goal": 3}}),
        ((SLOPPY, "random"), {"players": 12, "sides": 3, "settings": {"announce": True}}),
    ],
)
def test_a_move_of_sequence_is_shown_on_the_table_that_its_player_saw(pool, entrants, table):
    for game in played(pool, *entrants, **table):
        scenes, stepper, seen = scenes_of(game), game.stored.begun(), {}
        for _ in game.stored.decisions(stepper):
            chips = chips_on(stepper)
            seen[stepper.table.turns + 1] = (  # The move comes last, after any exchange.
                chips,
                {
                    at
                    for at, cell in zip(chips, stepper.chips(), strict=True)
                    if stepper.in_capitals(cell)
                },
                [sorted(map(card_face, stepper.hand_of(s))) for s in range(game.plan.players)],
            )
        shown = {
            number: (
                scene.before.board.chips,
                scene.before.board.locked,
                [sorted(card.face for card in hand) for hand in scene.before.hands],
            )
            for number, scene in enumerate(scenes)
            if scene.before
        }
        assert len(shown) == game.transcript["turns"]
        assert shown == seen
        assert scenes[-1].table.board.chips == chips_on(stepper)


def test_a_scene_of_dice_has_its_roll_and_the_last_its_winning_line(pool):
    for game in played(pool, rules="dice", players=3):
        scenes, events = scenes_of(game), game.transcript["events"]
        assert [list(scene.table.dice) for scene in scenes[1:]] == [it["roll"] for it in events]
        assert scenes[-1].table.board.chips == chips_on(game.stored.after(len(events)))
        assert scenes[-1].table.board.locked == set(map(tuple, game.transcript["line"]))
        assert not scenes[-2].table.board.locked


def test_a_scene_of_ten_card_has_the_engines_slots_and_top_discard(pool):
    for game in played(pool, rules="ten-card", players=3):
        scenes, stepper, compared = scenes_of(game), game.stored.begun(), set()
        assert len(scenes) == game.transcript["turns"] + 1
        for _ in game.stored.decisions(stepper):
            table = stepper.table
            if not table.round_turns or table.turns in compared:
                continue
            compared.add(table.turns)
            shown = scenes[table.turns].table
            assert [[card.face for card in slots] for slots in shown.slots] == [
                [card_face(name or "") for name in stepper._shown(seat)] for seat in range(3)
            ]
            top = PLAYING_CARDS[table.discards[table.discard_count - 1]]
            assert shown.discard.face == card_face(top)
        assert len(compared) == game.transcript["turns"] - game.transcript["rounds"]


def test_a_turn_that_a_forfeit_cut_short_has_a_scene_of_its_own(pool):
    body = "assert move.kind != PLACE\nreturn 0"
    path = bot(
        "quits.py", body, compiled='False, game="ten-card"', above="from seqsim.ten_card import *"
    )
    for game in played(pool, path, "greedy", rules="ten-card", on_error="forfeit"):
        assert game.transcript["end"] == "forfeit"
        scenes = scenes_of(game)
        assert len(scenes) == game.transcript["turns"] + 2
        assert "discards" not in scenes[-1].deeds[0].words
