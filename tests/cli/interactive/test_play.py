import io
import random
import re
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from rich.cells import cell_len
from rich.console import Console

from seqsim.cli.conversation import Conversation
from seqsim.games.sequence.play.hands import redeal_unseen
from seqsim.games.sequence.position import PositionSpec, arrange
from seqsim.games.sequence.typed_moves import MoveReader
from seqsim.rules.cards import card_face
from seqsim.studies.play import InteractiveGame, line_up
from tests.support import SEQSIM, assert_refused, cli
from tests.workers.processes import until

CLEAR = "\x1b[2J\x1b[H"


def sit_down(players=2, sides=None, seed=0, entrant="greedy", rules="classic", settings=None):
    table = {"players": players, "sides": sides, "rules": rules, "settings": settings}
    return InteractiveGame(line_up([entrant], seed=seed, **table), "red")


class Typist:
    """Standard input that takes its lines from an iterator, as they are asked for."""

    def __init__(self, lines):
        self._lines = iter(lines)

    def isatty(self):
        return False

    def readline(self):
        return next((f"{line}\n" for line in self._lines), "")


@pytest.fixture
def screens(monkeypatch):
    def converse(game, lines):
        monkeypatch.setattr("sys.stdin", Typist(lines))
        shown = io.StringIO()
        console = Console(
            file=shown, width=80, height=24, force_terminal=True, color_system=None, _environ={}
        )
        Conversation(game, console).run()
        return shown.getvalue().split(CLEAR)[1:]

    return converse


def random_answers(game):
    reader, chance = MoveReader(game.stepper), random.Random(0)
    while True:
        yield from chance.choices([[], ["help"], ["hint"], ["nonsense"]], [20, 1, 1, 1])[0]
        move = chance.choice(reader.exchanges() or game.stepper.legal_moves())
        card = game.stepper.cards[move.card] if move.card >= 0 else "claim"
        yield f"{card} {reader.name_of(move.cell) if move.cell >= 0 else ''}"


@pytest.mark.parametrize(
    "table",
    [
        {},
        {"players": 3},
        {"players": 12},
        {"players": 12, "sides": 3},
        {"players": 4, "rules": "kids"},
        {"players": 4, "entrant": "greedy:slip.table_talk=0.2,slip.forget_draw=0.2"},
        {"settings": {"corners": "claimed", "chips": 12, "turn_limit": 80}},
    ],
)
def test_whole_games_fit_80_by_24(screens, table):
    game = sit_down(**table)
    shown = screens(game, random_answers(game))
    assert game.is_over and re.search("after [0-9]+ turns", shown[-1])
    for screen in shown:
        assert len(screen.splitlines()) <= 24, screen
        assert max(map(cell_len, screen.splitlines())) <= 80, screen


@pytest.mark.parametrize("players", [2, 4])
def test_nothing_on_the_screen_depends_on_a_hidden_card(screens, players):
    game = sit_down(players)
    for _ in range(5):
        game.play_others()
        before = screens(game, ["hint"])
        hands = [game.stepper.hand_of(seat) for seat in range(players)]
        redeal_unseen(game.stepper.table)
        assert hands != [game.stepper.hand_of(seat) for seat in range(players)]
        assert screens(game, ["hint"]) == before
        game.play(game.stepper.legal_moves()[0])
    events = [event for turn in game.turns for event in turn.events]
    assert {event["seat"] for event in events if "draw" in event} == {game.seat}


def with_hand(hand, chips=()):
    game = sit_down()
    spec = PositionSpec(dict.fromkeys(chips, 1 - game.side), hand.split(), game.seat)
    arrange(game.stepper, spec)
    return game


def test_it_asks_which_space_only_when_there_is_a_choice(screens):
    shown = screens(with_hand("7H 9C", [(4, 0)]), ["7h", "e4", "d6", "9c"])
    assert "Which space for 7♥: I5 or D6?" in shown[1]
    assert "E4 is not a 7♥ space" in shown[2]
    assert "you play 7♥ on D6" in shown[3]
    assert "you play 9♣ on C7" in shown[4]


def test_undo_goes_back_to_the_same_cards(screens):
    game = sit_down()
    game.play_others()
    move, hand = game.stepper.legal_moves()[0], game.stepper.hand_of(game.seat)
    typed = f"{game.stepper.cards[move.card]} {game.stepper.cell_name(move.cell)}"
    shown = screens(game, ["undo", typed, "undo"])
    assert "no move of yours" in shown[1] and "you play" in shown[2] and "you play" not in shown[3]
    assert game.stepper.hand_of(game.seat) == hand


def test_an_answer_that_is_no_space_is_told_what_one_is(screens):
    shown = screens(with_hand("7H 9C"), ["7h", "1", "d 6"])
    assert "Type a space, as in I5" in shown[2]
    assert "you play 7♥ on D6" in shown[3]


def test_colours_take_turns_in_the_order_that_advise_assumes():
    games = [sit_down(3, seed=seed) for seed in range(8)]
    assert {game.side for game in games} == {0, 1, 2}
    for game in games:
        from_own = game.colours[game.side :] + game.colours[: game.side]
        assert from_own == ["red", "blue", "green"]


def test_a_dead_card_is_offered_and_may_be_kept(screens):
    dead = "2S 7H", [(0, 1), (8, 6)]
    offered, taken = screens(with_hand(*dead), ["y"])
    assert "2♠ is dead. Turn it in" in offered and "you turn in 2♠ (draw" in taken
    kept = screens(with_hand(*dead), ["n"])[1]
    assert "2♠ dead" in kept and "Your move:" in kept


def test_a_teammate_turns_in_dead_cards_and_the_person_does_not():
    exchanging = set()
    for seed in range(10):
        game = sit_down(4, seed=seed, entrant="random")
        while game.play_others() or not game.is_over:
            game.play(game.stepper.legal_moves()[0])
        # With no move to make, the rules turn in the person's card too; that takes longer.
        events = [event for turn in game.turns[:60] for event in turn.events]
        exchanging |= {(e["seat"] - game.seat) % 4 for e in events if e["do"] == "exchange"}
    assert exchanging == {1, 2, 3}


def test_piped_input_plays_and_its_end_leaves_quietly(monkeypatch):
    game = sit_down(seed=3)
    game.play_others()
    move = game.stepper.legal_moves()[0]
    cell = MoveReader(game.stepper).name_of(move.cell)
    monkeypatch.setattr("sys.stdin", io.StringIO(f"\ufeff{cell}\r\n"))
    code, out, _ = cli("play", "greedy", "--seed", 3, "--color", "G")
    assert code == 0 and "You are green" in out and "\x1b" not in out
    assert f"you play {card_face(game.stepper.cards[move.card])} on {cell}" in out
    assert out.endswith("For this deal again: --seed 3\n")


def test_a_strategy_that_fails_ends_the_game_with_its_cause(monkeypatch):
    Path("broken.py").write_text(
        "from seqsim import strategy\n\n@strategy(compiled=False)\ndef broken(view):\n    1 / 0\n"
    )
    monkeypatch.setattr("sys.stdin", io.StringIO())
    code, _, err = cli("play", "broken.py", "--seed", 1)
    assert code == 1 and "ZeroDivisionError" in err


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_leaves_at_once_even_if_a_plug_in_imports_polars():
    Path("frames.py").write_text(
        "import polars\nfrom seqsim import random_move, strategy\n\n"
        "@strategy(compiled=False)\ndef frames(view):\n    return random_move(view)\n"
    )
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*SEQSIM, "play", "frames.py", "--seed", "1"], **pipes) as game:
        shown = b""
        while not shown.endswith(b"Your move: "):
            more = game.stdout.read1()
            assert more, game.stderr.read()
            shown += more
        until(lambda: psutil.Process(game.pid).status() == psutil.STATUS_SLEEPING)  # Reading.
        game.send_signal(signal.SIGINT)
        assert game.wait(timeout=60) == 130
        assert b"Traceback" not in game.stderr.read()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--rules", "dice"], "only Sequence"),
        (["--players", 5], "not 5"),
        (["greedy", "random", "--players", 4], "3 seats besides yours"),
        (["gredy"], "Did you mean 'greedy'"),
        (["--colour", "pink"], "'pink'"),
    ],
)
def test_bad_options_are_refused(arguments, cause, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    assert_refused(cli("play", *arguments), cause)
