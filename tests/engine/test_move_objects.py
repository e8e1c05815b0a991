"""Plain Python gets the moves that compiled code would."""

import pytest

import seqsim
from seqsim import Position, dice, ten_card
from seqsim.kernels.jit import compiled_form
from tests.support import bot, rows

GAMES = {"classic": seqsim, "draft": seqsim, "dice": dice, "ten-card": ten_card}


@pytest.mark.parametrize("rules", GAMES)
def test_ready_made_moves_are_the_compiled_helpers(rules):
    game, position = GAMES[rules], Position(rules)
    while not position.is_over and position.turn < 60:
        imagined = [seqsim.imagine(position.view, 0)] if game is seqsim else []
        for view in (position.view, *imagined):
            moves = game.legal_moves(view)
            assert moves == compiled_form(game.legal_moves)(view) == game.legal_moves(view=view)
            moves.clear()  # The list is the caller's own.
        position.play(game.random_move(position.view))


def test_a_move_whose_slot_another_has_taken_is_still_itself():
    position = Position()
    moves, objects = seqsim.legal_moves(position.view), position._stepper.move_objects
    known = objects.known
    slot = known.objects.tolist().index(id(moves[0]))
    other = int(known.codes[slot]) + (1 << 26)
    known.codes[slot], known.objects[slot] = other, id(objects[other])
    assert seqsim.legal_moves(position.view) == moves


def test_a_scorer_that_observes_the_table_ranks_its_moves_as_one_that_does_not(pool):
    above = "from seqsim.rl import observe"
    looking = bot("looking.py", "return gain(view, move) + 0 * observe(view).size", True, above)
    played = (rows(pool, each, games=10)["trace"] for each in (looking, "greedy"))
    assert next(played).equals(next(played))


def test_a_plain_scorer_that_asks_can_still_play_its_jacks(pool):
    asking = bot("asking.py", 'ask(view, "greedy"); return gain(view, move)')
    assert rows(pool, asking, games=20)["cause"].is_null().all()


@pytest.mark.parametrize("rules", ["classic", "dice"])
def test_a_plain_scorer_may_have_another_move_chosen_in_its_own_position(rules):
    position = Position(rules)

    @seqsim.strategy(game=position._stepper.rules.game)
    def curious(view, move):
        position.choose("greedy")
        return move.cell

    while not position.is_over:
        chosen = position.choose(curious)
        assert chosen.cell == max(move.cell for move in position.legal_moves())
        position.play(chosen)
