"""The engine's games, judged by a referee that shares no code with it."""

import copy
from collections import Counter

import pytest
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st

from seqsim import InputError
from tests.referee.sequence import Foul, check_game
from tests.support import planned_run, rows, transcripts_of

TABLES = [(2, 2), (3, 3), (4, 2), (6, 2), (6, 3), (8, 2), (9, 3), (10, 2), (12, 2), (12, 3)]
CARELESS = "slip.forget_draw=0.05,slip.table_talk=0.03,slip.forget_announce=0.5,hand.keep_dead=true"


def refereed(pool, *entrants, games, **options):
    """Plays games, has each judged, and counts what happened in them."""
    planned = planned_run(pool, *entrants, games=games, **options)
    plan, seen = planned, Counter()
    rules = plan.rules.model_dump(mode="json")
    for transcript in transcripts_of(pool, planned, range(plan.games)):
        check_game(transcript, rules, plan.sides)
        seen.update(event["do"] for event in transcript["events"])
        seen.update(key for event in transcript["events"] for key in event if "locks" in key)
        seen[transcript["end"]] += 1
    return seen


@pytest.mark.parametrize(("players", "sides"), TABLES)
def test_every_table_size(pool, players, sides):
    seen = refereed(pool, "random", "blocking", games=240, players=players, sides=sides)
    assert seen["won"] >= 228
    assert seen["remove"] and seen["exchange"]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"corners": "claimed"}, ["claim"]),
        ({"corners": "blocked"}, ["won"]),
        ({"announce": True}, ["forget-announce", "announce", "forget-draw", "discard"]),
        ({"locks": False}, ["locks", "unlocks"]),
        ({"hand": [3, 8], "goal": [1, 3]}, ["won"]),
    ],
    ids=["claimed", "blocked", "announce", "no locks", "by side"],
)
def test_variations_and_slips(pool, changes, expected):
    entrants = f"greedy:{CARELESS}", "random"
    seen = refereed(pool, *entrants, games=400, players=4, settings=changes)
    seen += refereed(pool, entrants[0], "blocking", games=400, settings=changes)
    assert all(seen[what] > 10 for what in expected)


def test_without_locks_a_long_run_may_keep_its_sequence(pool):
    changes = {"locks": False, "line": 3, "goal": 8, "deck.JS": 20, "announce": True}
    seen = refereed(pool, f"random:{CARELESS}", "greedy", games=500, settings=changes)
    assert seen["relocks"] > 20 and seen["announce"] > 20


def test_without_exchanges_dead_cards_stay_in_the_hand(pool):
    seen = refereed(pool, "random", "blocking", games=400, settings={"exchange": False, "hand": 3})
    assert seen["pass"] > 10 and not seen["exchange"]


@pytest.mark.parametrize("edition", ["kids", "states", "travel", "numbers"])
def test_editions(pool, edition):
    assert refereed(pool, "greedy", "blocking", games=240, rules=edition)["won"] > 228


@pytest.mark.parametrize("edition", ["jumbo", "deluxe"])
def test_editions_that_differ_only_in_the_box(pool, edition):
    assert rows(pool, "random", rules=edition, games=2000).equals(rows(pool, "random", games=2000))


def test_chips_run_out_and_games_are_drawn(pool):
    seen = refereed(pool, "random", games=100, settings={"chips": 12, "turn_limit": 200})
    assert seen["pass"] and seen["turn-limit"]


@st.composite
def small_worlds(draw):
    """Rules from cramped to the largest allowed, with a table to play them at."""
    height, width = draw(st.integers(3, 16)), draw(st.integers(3, 16))
    cards = [f"c{number}" for number in range(draw(st.sampled_from([3, 20, 70, 200])))]
    spaces = draw(st.randoms(use_true_random=True))
    corner_share = draw(st.sampled_from([0, 0.05, 0.15]))
    board = [
        ["**" if spaces.random() < corner_share else spaces.choice(cards) for _ in range(width)]
        for _ in range(height)
    ]
    deck = {card: spaces.randint(1, 4) for card in cards}
    deck |= {"wild": draw(st.integers(0, 9)), "zap": draw(st.integers(0, 9))}
    players, sides = draw(st.sampled_from([(2, 2), (3, 3), (4, 2), (4, 4), (6, 3)]))
    changes = {
        "deck": deck,
        "wild": ["wild"],
        "remove": ["zap"],
        "board": board,
        "side_counts": [2, 3, 4],
        "hand": draw(st.integers(1, 9) | st.lists(st.integers(1, 9), min_size=4, max_size=4)),
        "goal": draw(st.integers(1, 5) | st.lists(st.integers(1, 8), min_size=4, max_size=4)),
        "locks": draw(st.booleans()),
        "exchange": draw(st.booleans()),
        "line": draw(st.integers(3, min(max(height, width), 8))),
        "chips": draw(st.sampled_from([[], 8, 40])),
        "corners": draw(st.sampled_from(["free", "claimed", "blocked"])),
        "announce": draw(st.booleans()),
        "turn_limit": 250,
    }
    return {"settings": changes, "players": players, "sides": sides}


@settings(max_examples=50, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(world=small_worlds())
def test_random_rules(pool, world):
    """The referee also holds that no card or chip is made or lost, and that locks last."""
    try:
        seen = refereed(pool, f"random:{CARELESS}", "line-value", games=4, **world)
    except InputError:
        reject()
    assert seen["won"] + seen["turn-limit"] >= 4


def first(transcript, kind):
    return next(event for event in transcript["events"] if event["do"] == kind)


DAMAGE = {
    "another cell": lambda game: first(game, "place").update(cell=[0, 0]),
    "another seat": lambda game: first(game, "place").update(seat=1),
    "no draw": lambda game: first(game, "place").pop("draw"),
    "a turn left out": lambda game: game["events"].pop(3),
    "a needless pass": lambda game: game["events"].insert(0, {"seat": 0, "do": "pass"}),
    "no last move": lambda game: game["events"].pop(),
    "a move after the win": lambda game: game["events"].append(game["events"][1]),
    "the other winner": lambda game: game.update(winner=1 - game["winner"]),
    "other turns": lambda game: game.update(turns=game["turns"] + 1),
    "other Sequences": lambda game: game.update(sequences=[2, 2]),
    "a short hand": lambda game: game["hands"][0].pop(),
    "three of a card": lambda game: game["hands"].__setitem__(1, ["7H"] * 7),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_the_referee_refuses_damaged_games(pool, damage):
    planned = planned_run(pool, "random", games=10)
    rules = planned.rules.model_dump(mode="json")
    for transcript in transcripts_of(pool, planned, range(10)):
        damaged = copy.deepcopy(transcript)
        DAMAGE[damage](damaged)
        with pytest.raises(Foul):
            check_game(damaged, rules, 2)
