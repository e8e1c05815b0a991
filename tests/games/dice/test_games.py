"""Whole games of Sequence Dice: refereed, stored and drawn."""

import copy
import io
import random
from collections import Counter
from pathlib import Path

import polars as pl
import pytest
from rich.console import Console

from seqsim.errors import InputError
from seqsim.games.dice.game import GAME
from seqsim.games.rulebook import load_rules
from seqsim.games.spec import find_game
from tests.referee.dice import BrokenRuleError, check_game
from tests.support import planned_run, rows, transcripts_of


def recorded(pool, games, *entrants, **options):
    planned = planned_run(
        pool, *(entrants or GAME.default_field), games=games, rules="dice", **options
    )
    return transcripts_of(pool, planned, range(games))


def score_of(played, entrant):
    shares = [played.filter(pl.col(f"side{side}") == entrant)[f"score{side}"] for side in (0, 1)]
    return pl.concat(shares).mean()


def replay_text(transcript, every_move=False):
    screen = Console(file=io.StringIO(), width=100, color_system=None)
    for picture in GAME.draw(load_rules("dice"), transcript, every_move):
        screen.print(picture)
    return screen.file.getvalue()


@pytest.fixture(scope="module")
def won_game(pool):
    return recorded(pool, 1)[0]


@pytest.mark.parametrize(("players", "line"), [(2, 5), (3, 5), (4, 5), (2, 6)])
def test_the_referee_accepts_every_game(pool, players, line):
    games = recorded(pool, 500 if line == 5 else 100, players=players, settings={"line": line})
    for game in games:
        check_game(game, line=line)


def random_rules(chance):
    height, width = chance.choice([1, 3, 4, 9, 16]), chance.choice([3, 5, 7, 16])
    numbers = chance.sample([2, 3, 4, 5, 6, 7, 8, 9, 12], chance.randint(1, 9))
    return {
        "board": [chance.choices(numbers, k=width) for _ in range(height)],
        "line": chance.randint(3, width),
        "turn_limit": chance.choice([1, 30, 300, 300]),
    }


def test_random_rules_give_legal_games_that_end(pool):
    seen = set()
    for seed in range(25):
        chance = random.Random(seed)
        rules, sides = random_rules(chance), chance.randint(2, 4)
        table = {"player_counts": [sides * chance.randint(1, 3)], "side_counts": [sides]}
        for game in recorded(pool, 12, settings=rules | table, seed=seed):
            check_game(game, **rules)
            seen |= {game["end"], *((event["do"], sum(event["roll"])) for event in game["events"])}
    assert seen >= {
        "won",
        "turn-limit",
        ("pass", 10),
        ("pass", 12),
        ("replace", 11),
        ("replace", 2),
    }


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda game: game["events"][0].update(seat=1), "out of turn"),
        (lambda game: game["events"][0].update(roll=[0, 7]), "not two dice"),
        (lambda game: game["events"][0].update(roll=[3, 4], cell=[0, 0]), "does not allow"),
        (lambda game: game["events"][-1].update(do="remove"), "does not allow"),
        (lambda game: game["events"].append(game["events"][0]), "was over"),
        (lambda game: game["events"].pop(), "turns"),
        (lambda game: game.update(winner=1 - game["winner"]), "winner"),
        (lambda game: game.update(end="turn-limit"), "wrong end"),
        (lambda game: game["line"].pop(), "winning line"),
    ],
)
def test_the_referee_refuses_a_damaged_game(won_game, damage, cause):
    game = copy.deepcopy(won_game)
    damage(game)
    with pytest.raises(BrokenRuleError, match=cause):
        check_game(game)


def test_rows_agree_with_transcripts(pool):
    lines = load_rules("dice").geometry.lines
    played = rows(pool, "blocking", "random", games=60, rules="dice").to_dicts()
    for row, game in zip(played, recorded(pool, 60, "blocking", "random"), strict=True):
        assert all(row[key] == game[key] for key in ("winner", "turns", "trace"))
        assert [list(divmod(cell, 6)) for cell in lines[row["line0"]]] == game["line"]


def test_a_draw_has_no_winning_line(pool):
    played = rows(pool, "random", games=5, rules="dice", settings={"turn_limit": 4})
    assert set(played.select("end", "turns", "line0").rows()) == {("turn-limit", 4, None)}


def test_a_deal_has_the_same_fair_rolls_in_every_seating(pool):
    games = recorded(pool, 600, "greedy", "random")
    rolls = [[tuple(event["roll"]) for event in game["events"]] for game in games]
    for one, other in zip(rolls[::2], rolls[1::2], strict=True):
        assert one[: len(other)] == other[: len(one)]
    counts = Counter(roll for game in rolls[::2] for roll in game)
    expected = counts.total() / 36
    assert len(counts) == 36
    assert sum((count - expected) ** 2 / expected for count in counts.values()) < 67  # p = 0.001


def test_the_field_is_ranked_and_the_starter_beats_random(pool):
    Path("mine.py").write_text(GAME.starter.format(name="mine"))
    for better, worse in [("blocking", "greedy"), ("greedy", "random"), ("./mine.py", "random")]:
        assert score_of(rows(pool, better, worse, games=4000, rules="dice"), better) > 0.55


@pytest.mark.parametrize("name", ["random", "blocking"])
def test_plain_python_plays_the_same_games_as_compiled(pool, name):
    code = find_game("dice").bundled()[name].read_text()
    Path("twin.py").write_text(code.replace('game="dice"', 'game="dice", compiled=False'))
    compiled, plain = (rows(pool, each, games=50, rules="dice") for each in (name, "./twin.py"))
    assert plain["trace"].equals(compiled["trace"])


def test_a_strategy_for_another_game_is_refused(pool):
    with pytest.raises(InputError, match="it plays Sequence Dice, and these rules are for Seq"):
        planned_run(pool, find_game("dice").bundled()["greedy"])
    with pytest.raises(InputError, match="it plays Sequence, and these rules are for Sequence D"):
        planned_run(pool, find_game("sequence").bundled()["greedy"], rules="dice")


def test_a_replay_tells_every_roll_and_marks_the_winning_line(won_game):
    for every_move in (False, True):
        text = replay_text(won_game, every_move)
        assert text.count(" rolls ") == won_game["turns"]
        board = text.rpartition(" F")[2].partition("b g r y")[0]
        assert board.count("BG"[won_game["winner"]]) == 5


def test_a_game_that_was_never_played_is_drawn():
    game = {"game": 0, "players": 2, "entrants": ["x[/y]", "b"], "events": [], "turns": 0}
    forfeit = {"end": "forfeit", "forfeiter": 0, "cause": "load", "detail": "withdrawn"}
    assert "x[/y] (blue) forfeits" in replay_text(game | forfeit)
