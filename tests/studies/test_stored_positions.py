"""Positions of stored games, and copies of positions."""

import copy
import gc
import pickle
import subprocess
import sys
import weakref

import pytest

import seqsim
from seqsim import InputError, Position, notes, open_run, recall, remember
from seqsim.games.rulebook import first_edition
from seqsim.games.spec import game_names
from seqsim.studies.replay import GameReader
from tests.support import stored

COPIES = [Position.copy, copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
ODD = "greedy:handicap.hand=4,handicap.goal=1,slip.forget_draw=0.1,hand.keep_dead=true"
FOUR_IN_ROW_5 = [["."] * 10] * 4 + [list("....bbbb..")] + [["."] * 10] * 5


def played_out(position, turns=None):
    while not position.is_over and position.turn != turns:
        position.play(position.choose("random"))
    return position._stepper.table.event_hash


@pytest.mark.parametrize(
    ("rules", "entrant"), [("classic", ODD), ("dice", "greedy"), ("ten-card", "greedy")]
)
def test_the_recorded_moves_lead_on_to_the_recorded_end(pool, rules, entrant):
    run = open_run(stored(pool, entrant, "random", games=4, rules=rules, seed=5).path)
    row, game = run.games.row(3, named=True), GameReader(run.path).played(3)
    table = game.begun()
    moves = [(table.table.turns, table.move_of(move)) for move in game.decisions(table)]
    for turn in (0, 1, row["turns"] // 2, row["turns"]):
        position = pickle.loads(pickle.dumps(run.position(3, turn)))
        assert position.turn == turn
        for move in (move for its_turn, move in moves if its_turn >= turn):
            position.play(move)
        assert (position.is_over, position.winner) == (True, row["winner"])
        assert position._stepper.table.event_hash % 2**32 == row["trace"]
    for turn in (-1, row["turns"] + 1):
        with pytest.raises(InputError, match=f"from 0 to {row['turns']}"):
            run.position(3, turn)


@pytest.mark.parametrize("copied", COPIES)
@pytest.mark.parametrize("game", game_names())
def test_a_copy_goes_on_alike_and_alone(game, copied):
    original = Position(first_edition(game), seed=2)
    played_out(original, turns=6)
    remember(original.view, 3, 1.5)
    notes(original.view)["seen"] = [1]
    twin, picture = copied(original), str(original)
    assert (recall(twin.view, 3), notes(twin.view)) == (1.5, {"seen": [1]})
    remember(twin.view, 3, 9.0)
    notes(twin.view)["seen"].append(2)
    ending = played_out(twin)
    twin.restart(1)
    assert (recall(original.view, 3), notes(original.view)) == (1.5, {"seen": [1]})
    assert (str(original), played_out(original)) == (picture, ending)
    original.restart(1)
    del original
    assert played_out(twin) == played_out(Position(first_edition(game), seed=2, deal=1))


def test_a_pickle_goes_on_alike_in_another_process():
    position = Position(seed=3, keep_dead=True)
    played_out(position, turns=10)
    code = """if True:
        import pickle, sys
        game = pickle.load(sys.stdin.buffer)
        while not game.is_over:
            game.play(game.choose("random"))
        print(game._stepper.table.event_hash)
    """
    there = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(position))
    assert int(there) == played_out(position)


@pytest.mark.parametrize("copied", [lambda it: it, *COPIES])
def test_a_position_that_is_dropped_frees_its_memory(copied):
    position = copied(Position())
    played_out(position)
    tables, layout = (
        weakref.ref(position._stepper._tables._all),
        weakref.ref(position._stepper.layout),
    )
    is_shared = copied is COPIES[-1]  # Pickles of one table are all put on one layout.
    del position
    gc.collect()
    assert tables() is None
    assert is_shared or layout() is None


def test_a_copy_imagines_on_its_own_tables():
    original = Position()
    world, twin = seqsim.imagine(original.view, 0), original.copy()
    other = seqsim.imagine(twin.view, 0)
    seqsim.play_on(other, seqsim.random_move(other))
    assert (seqsim.turns_played(world), seqsim.turns_played(other)) == (0, 1)


def test_advice_is_a_frame_and_leaves_the_game_as_it_is():
    won = Position.from_drawing(FOUR_IN_ROW_5, "7H 2S", settings={"goal": 1}).advise()
    assert won.select("card", "cell", "win_chance").rows() == [("7H", [4, 8], 1.0)]
    position = Position(seed=1)
    twin, advice = position.copy(), position.advise(games=300, top=3)
    assert (advice.height, advice.schema) == (3, won.schema)
    assert advice["win_chance"].is_sorted(descending=True)
    assert played_out(position) == played_out(twin)
    with pytest.raises(InputError, match="game is over"):
        position.advise()
    with pytest.raises(InputError, match="only Sequence"):
        Position("dice").advise()
