"""Whole games of ten-card sequence: refereed, stored and drawn."""

import copy
import io
import random
from pathlib import Path

import polars as pl
import pytest
from rich.console import Console

from seqsim.errors import InputError
from seqsim.games.rulebook import load_rules
from seqsim.games.spec import find_game
from seqsim.games.ten_card.game import GAME
from tests.referee.ten_card import BrokenRuleError, check_game
from tests.support import planned_run, rows, transcripts_of


def recorded(pool, games, **options):
    planned = planned_run(pool, "greedy", "random", games=games, rules="ten-card", **options)
    return transcripts_of(pool, planned, range(games))


def first(game, deed):
    return next(event for event in game["events"] if event["do"] == deed)


def replay_text(transcript, every_move=False):
    screen = Console(file=io.StringIO(), width=100, color_system=None)
    for picture in GAME.draw(load_rules("ten-card"), transcript, every_move):
        screen.print(picture)
    return screen.file.getvalue()


@pytest.fixture(scope="module")
def whole_game(pool):
    return recorded(pool, 1)[0]


# A whole game has up to 3,000 events, so most of the games are of the last round alone.
@pytest.mark.parametrize("players", range(2, 7))
@pytest.mark.parametrize(("slots", "count"), [(10, 12), (1, 600)])
def test_the_referee_accepts_every_game(pool, players, slots, count):
    for game in recorded(pool, count, players=players, settings={"slots": slots}):
        check_game(game, slots=slots)


def test_random_rules_give_legal_games_that_end(pool):
    seen = set()
    for seed in range(20):
        chance = random.Random(seed)
        players, decks = chance.randint(2, 6), chance.choice([1, 1, 1, 2, 8])
        most = min(10, (52 * decks - 2) // players)
        slots = chance.choice([most, chance.randint(1, most)])
        rules = {"slots": slots, "decks": decks, "turn_limit": chance.choice([1, 15, 200, 200])}
        for game in recorded(pool, 4, players=players, settings=rules, seed=seed):
            check_game(game, **rules)
            seen |= {game["end"], *(event["do"] for event in game["events"])}
    assert seen >= {"won", "tie", "turn-limit", "reshuffle"}


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda game: first(game, "deal")["cards"].pop(), "misdeal"),
        (lambda game: first(game, "deal").update(cards=["AS"] * 10), "not in the pile"),
        (lambda game: first(game, "draw").update(seat=1), "out of turn"),
        (lambda game: first(game, "draw").update(do="take"), "not the top discard"),
        (lambda game: first(game, "draw").update(do="reshuffle"), "draw or take was due"),
        (lambda game: first(game, "place").update(slot=11), "wrong slot"),
        (lambda game: first(game, "place").update(do="discard"), "place was due"),
        (lambda game: first(game, "place").update(lift="joker"), "another card"),
        (lambda game: first(game, "discard").update(card="joker"), "not in hand"),
        (lambda game: game["events"].pop(), "not over"),
        (lambda game: game["events"].append(first(game, "draw")), "was over"),
        (lambda game: game.update(winner=2), "wrong winner"),
        (lambda game: game.update(turns=game["turns"] + 1), "wrong turns"),
    ],
)
def test_the_referee_refuses_a_damaged_game(whole_game, damage, cause):
    game = copy.deepcopy(whole_game)
    damage(game)
    with pytest.raises(BrokenRuleError, match=cause):
        check_game(game)


def test_rows_agree_with_transcripts_and_a_tie_shares_the_point(pool):
    options = {"players": 3, "settings": {"slots": 2}}
    played = rows(pool, "greedy", "random", games=120, rules="ten-card", **options)
    assert "tie" in played["end"]
    for row, game in zip(played.to_dicts(), recorded(pool, 120, **options), strict=True):
        assert all(row[key] == game[key] for key in ("winner", "end", "turns", "rounds", "trace"))
        left = game["slots_left"]
        assert [row[f"slots_left{side}"] for side in range(3)] == left
        assert [row[f"score{side}"] for side in range(3)] == [
            (slots == 0) / left.count(0) for slots in left
        ]


def test_no_choice_changes_the_shuffle_of_a_later_round(pool):
    def first_cards(game):
        deals = [event for event in game["events"] if event["do"] == "deal"]
        return [deal["cards"][0] for deal in deals[::2]][:10]

    one, other, next_deal, _ = recorded(pool, 4)
    assert one["trace"] != other["trace"]
    assert first_cards(one) == first_cards(other) != first_cards(next_deal)
    assert len(set(first_cards(one))) > 5


@pytest.mark.parametrize("entrant", ["greedy", "./mine.py"])
def test_greedy_and_the_starter_beat_random(pool, entrant):
    Path("mine.py").write_text(GAME.starter.format(name="mine"))
    played = rows(pool, entrant, "random", games=2000, rules="ten-card")
    score = pl.when(pl.col("side0") == entrant).then("score0").otherwise("score1")
    assert played.select(score.mean()).item() > 0.6


@pytest.mark.parametrize("name", GAME.default_field)
def test_plain_python_plays_the_same_games_as_compiled(pool, name):
    code = find_game("ten-card").bundled()[name].read_text()
    Path("twin.py").write_text(code.replace('game="ten-card"', 'game="ten-card", compiled=False'))
    compiled, plain = (rows(pool, each, games=9, rules="ten-card") for each in (name, "./twin.py"))
    assert plain["trace"].equals(compiled["trace"])


def test_a_strategy_for_another_game_is_refused(pool):
    with pytest.raises(InputError, match="it plays Ten-card sequence"):
        planned_run(pool, find_game("ten-card").bundled()["greedy"], rules="dice")
    with pytest.raises(InputError, match="no strategy 'blocking' for Ten-card sequence"):
        planned_run(pool, "blocking", rules="ten-card")


def test_a_replay_tells_every_round_and_turn(whole_game):
    text = replay_text(whole_game)
    assert text.count("Round ") == whole_game["rounds"]
    assert text.count("discards ") == whole_game["turns"]
    assert text.count("is finished") == 20 - sum(whole_game["slots_left"])
    assert replay_text(whole_game, every_move=True).count("···") > text.count("···")


@pytest.mark.parametrize("events", [0, 2, 3])
def test_a_forfeit_is_drawn_wherever_it_falls(whole_game, events):
    game = {"game": 0, "players": 2, "entrants": ["x[/y]", "b"], "turns": 0, "end": "forfeit"}
    game |= {"events": whole_game["events"][:events], "forfeiter": 0, "cause": "a", "detail": "b"}
    assert "x[/y] (seat 0) forfeits" in replay_text(game)
