"""What `expert` and `search` always do, what each switch changes, and that both are strong."""

import numpy as np
import polars as pl
import pytest

import seqsim
from seqsim import REMOVE, Position
from seqsim.games.sequence.play.hands import redeal_unseen
from strategies._guessing import note_temptations, update_odds
from tests.drawings import card, cell, drawing, move
from tests.support import rows

BOTH = pytest.mark.parametrize("player", ["expert", "search"])
ALL = pytest.mark.parametrize("player", ["expert", "search", "master"])
YARDSTICK = "line-value:save_jacks=true"
THEIR_SEQUENCE = "B9 C9 D9 E9 F9"
LARGEST = {
    "deck": {f"c{number}": 2 for number in range(256)} | {"Wild": 8, "Take": 8},
    "board": [[f"c{16 * row + column}" for column in range(16)] for row in range(16)],
    "wild": ["Wild"],
    "remove": ["Take"],
    "chips": [],
}


def position(hand, discards="", settings=None, **marks):
    return Position.from_drawing(drawing(**marks), hand, discards=discards, settings=settings)


def choice(game, player):
    return game.describe(game.choose(player))


def score(pool, player, opponent, **options):
    played = rows(pool, f"judged={player}", against=[opponent], **options)
    sides = [name.removeprefix("side") for name in played.columns if name[:-1] == "side"]
    own = [played.filter(pl.col(f"side{side}") == "judged")[f"score{side}"] for side in sides]
    return pl.concat(own).mean()


@ALL
def test_a_win_comes_before_stopping_one(player):
    game = position("JS 5S", b="B1 C1 D1", g="C6 D6 E6 F6", settings={"goal": 1})
    assert choice(game, player) == "place 5S at E1"


@ALL
def test_the_ninth_chip_of_a_line_is_seen_to_win(player):
    game = position("JD 2S", b="A5 B5 H5", B="C5 D5 E5 F5 G5")
    assert game.choose(player).cell == cell("I5")


@BOTH
@pytest.mark.parametrize("stopper", ["JD", "JS", "KH"])
def test_a_losing_four_is_stopped_before_making_a_sequence(player, stopper):
    game = position(f"5S {stopper}", b="B1 C1 D1 B6", g=f"{THEIR_SEQUENCE} C6 D6 E6 F6")
    assert seqsim.stops_four(game.view, game.choose(player))


@BOTH
def test_a_four_with_two_gaps_is_broken_rather_than_blocked(player):
    game = position("KH JS", g=f"{THEIR_SEQUENCE} C6 D6 E6 F6")
    assert game.choose(player).kind == REMOVE


@BOTH
def test_a_gap_that_finishes_two_sequences_is_filled(player):
    game = position("JD 5S", b="B1 C1 D1 B6 G1", g="C6 D6 E6 F6 G2 G3 G4 G5")
    assert game.choose(player).cell == cell("G6")


def test_a_two_eyed_jack_is_kept_if_it_cannot_stop_a_win():
    game = position("JD 4S", b="B1 C1", g=f"{THEIR_SEQUENCE} C6 D6 E6 F6")
    assert choice(game, "expert") == "place 4S at D1"


def test_only_corners_makes_a_corner_a_head_start():
    game = position("4S 3H", b="B1 C1 D6 E6", g="B6 H6")
    assert choice(game, "expert") == "place 4S at D1"
    assert choice(game, "expert:corners=false") == "place 3H at F6"


def test_only_save_two_eyed_keeps_a_jack():
    game = position("JD 2S", b="D6 E6")
    assert choice(game, "expert").startswith("place 2S")
    assert choice(game, "expert:save_two_eyed=false").startswith("place JD")


def test_without_break_fours_a_four_is_broken_only_for_want_of_another_move():
    marks = {"b": "B6", "g": f"{THEIR_SEQUENCE} C6 D6 E6 F6"}
    assert position("JS 2S", **marks).choose("expert").kind == REMOVE
    assert position("JS 2S", **marks).choose("expert:break_fours=false").kind != REMOVE
    assert position("JS", **marks).choose("expert:break_fours=false").kind == REMOVE


def test_only_watch_discards_avoids_a_line_whose_gap_is_played_out():
    marks = {"b": "B3 C3 B8 C8", "g": "A3 G3 A8 G8"}
    upper, lower = (position("3D QC", gone, **marks) for gone in ("KC KC", "4D 4D"))
    assert choice(upper, "expert") == "place 3D at D3"
    assert choice(lower, "expert") == "place QC at D8"
    blind = "expert:watch_discards=false"
    assert choice(upper, blind) == choice(lower, blind)


def test_without_crossings_it_is_weaker(pool):
    assert score(pool, "expert:crossings=false", "expert", games=3_000) < 0.48


@ALL
@pytest.mark.parametrize("players", [2, 4, 9])
def test_hidden_cards_change_no_move(player, players):
    game = Position(players=players)
    table = game._stepper.table
    while not game.is_over:
        kept = {name: getattr(table, name).copy() for name in ("streams", "memory")}
        chosen = game.choose(player)
        table.streams[:], table.memory[:] = kept["streams"], kept["memory"]
        table.streams[0] ^= 12345  # Other cards to come, too.
        redeal_unseen(table)
        assert game.choose(player) == chosen
        game.play(chosen)


@pytest.mark.parametrize(
    ("player", "games"), [("expert", 60), ("search:playouts=8", 24), ("master", 30)]
)
@pytest.mark.parametrize(
    "options",
    [
        {"players": 12, "sides": 3},
        {"rules": "kids"},
        {"settings": {"corners": "claimed", "announce": True}},
        {"settings": {"corners": "blocked", "goal": 3}},
        {"settings": {"line": 3}},
        {"settings": {"line": 6, "goal": 1}},
        {"settings": {f"deck.{jack}": 0 for jack in ("JD", "JC", "JS", "JH")}},
        {"settings": LARGEST},
    ],
    ids=lambda options: str(options)[:50],
)
def test_random_play_is_beaten_under_other_rules(pool, player, games, options):
    assert score(pool, player, "random", games=games, **options) > 0.7


@BOTH
def test_four_sides_give_twice_an_even_share_against_random_play(pool, player):
    assert score(pool, player, "random", games=200, rules="kids", players=4) > 0.5


def test_expert_is_far_above_the_best_published_player(pool):
    assert score(pool, "expert", YARDSTICK, games=6_000) > 0.58


def test_master_is_far_above_it_too(pool):
    assert score(pool, "master", YARDSTICK, games=1_500) > 0.58


@pytest.mark.parametrize("settings", [{"line": 4}, {"goal": 8, "turn_limit": 60}], ids=str)
def test_far_from_its_training_master_is_expert(pool, settings):
    plain, learned = (
        rows(pool, f"judged={player}", "greedy", games=10, settings=settings)["trace"]
        for player in ("expert", "master")
    )
    assert plain.equals(learned)


def test_search_without_playouts_is_expert(pool):
    plain, searching = (
        rows(pool, f"judged={player}", "greedy", games=100)["turns"]
        for player in ("expert", "search:playouts=0")
    )
    assert plain.equals(searching)


def test_a_card_that_was_passed_over_is_thought_unlikely():
    game = position("2S 9H", b="B6", g="C6 D6 E6 F6")
    mine = move(game, "place 2S at B1")
    note_temptations(game.view, mine)
    game.play(mine)
    game.play(next(each for each in game.legal_moves() if not seqsim.finishes(game.view, each)))
    odds = update_odds(game.view)
    assert odds[card(game, "KH")] == odds[card(game, "JD")] < 2  # Mostly as the newest card.
    assert odds.max() == 8


def test_redeal_follows_the_odds_and_loses_no_card():
    game = position("2S", settings={"hand": 1})
    cards, jack = range(seqsim.card_count(game.view)), card(game, "JD")
    odds = np.ones(len(cards))
    odds[jack] = 101 / 2  # Its two copies weigh as much as the other unseen cards together.
    held = 0
    for _ in range(2_000):
        world = seqsim.imagine(game.view, 0)
        seqsim.redeal(world, 1, odds)
        held += seqsim.peek(world, 1, jack)
    assert held / 2_000 == pytest.approx(0.5, abs=0.04)
    assert sum(seqsim.peek(world, 1, each) for each in cards) == seqsim.hand_size(world, 1) == 1
    assert seqsim.pile_size(world) == seqsim.pile_size(game.view)


@pytest.mark.parametrize(
    ("is_imagined", "seat", "odds", "cause"),
    [
        (False, 1, np.ones(52), "imagined"),
        (True, 0, np.ones(52), "seat to move"),
        (True, 2, np.ones(52), "no such seat"),
        (True, 1, np.ones(51), "card_count"),
        (True, 1, np.zeros(52), "above 0"),
        (True, 1, np.full(52, np.nan), "finite"),
    ],
)
def test_redeal_refuses(is_imagined, seat, odds, cause):
    game = Position()
    with pytest.raises(ValueError, match=cause):
        seqsim.redeal(seqsim.imagine(game.view, 0) if is_imagined else game.view, seat, odds)
