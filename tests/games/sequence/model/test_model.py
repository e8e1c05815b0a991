import json
import pickle
from itertools import islice

import pytest

import seqsim
from seqsim.games.sequence import fits, fitting
from seqsim.games.sequence.chances import move_chances
from seqsim.games.sequence.helpers import uncorrected_chances
from seqsim.games.sequence.model.judge import chance_after
from seqsim.games.sequence.model.network import PADDING
from seqsim.games.sequence.play.hands import redeal_unseen
from seqsim.games.sequence.weights import TRAINED_TABLES
from tests.games.sequence.positions import table
from tests.support import bot, cli, rows
from training.model.calibration import asked, model_errors, stepper_at

UNEVEN = {"settings": {"hand": [7, 2]}}
ODD_TABLES = [
    {"rules": "kids"},
    {"rules": "travel"},
    {"players": 12},
    {"settings": {"line": 7}},
    {"settings": {"corners": "claimed", "locks": False, "goal": 3}},
    {"settings": {"corners": "blocked", "exchange": False, "hand": 20}},
]


def positions(deals=2, **options):
    position = seqsim.Position(**options)
    for deal in range(deals):
        position.restart(deal)
        while not position.is_over and position.turn < 150:
            yield position
            position.play(position.choose("greedy"))


@pytest.mark.parametrize(("players", "sides"), TRAINED_TABLES)
def test_hidden_cards_change_no_chance(players, sides):
    for position in positions(players=players, sides=sides):
        other = position.copy()
        redeal_unseen(other._stepper.table)
        assert move_chances(other._stepper) == move_chances(position._stepper)


@pytest.mark.parametrize("options", [{}, *ODD_TABLES], ids=str)
def test_what_was_rated_before_changes_no_chance(options):
    def rated(position):
        return uncorrected_chances(position.view)

    for position in positions(deals=1, **options):
        chances = rated(position)
        assert all(0 < chance <= 1 for chance in chances)
        game = position._stepper.table
        one_by_one = [
            chance_after(game, move, False) for move in game.moves[: len(chances)].tolist()
        ]
        assert chances == one_by_one
        if position.turn % 7 == 0:
            assert rated(pickle.loads(pickle.dumps(position))) == chances


@pytest.mark.parametrize("line", [3, 5, 7])
def test_a_cell_has_the_largest_units_of_its_lines_along_each_ray(line):
    *_, position = islice(positions(settings={"line": line, "goal": 4}), 12)
    uncorrected_chances(position.view)
    stepper = position._stepper
    active, lines = stepper._model.activities[stepper.table.side], stepper._model.network.lines
    for ray, (direction, cells) in enumerate(stepper.geometry.rays):
        for place, cell in enumerate(cells):
            through = active.patterns[ray, PADDING + place - line + 1 : PADDING + place + 1]
            assert (active.along[4 * cell + direction] == lines[through].max(0).clip(0)).all()


def test_only_a_winning_move_is_certain():
    for position in positions(deals=5):
        for move in position.legal_moves():
            is_certain = seqsim.win_chance_after(position.view, move) == 1
            assert is_certain == seqsim.wins(position.view, move)


def test_the_helper_refuses_a_move_that_is_not_legal():
    with pytest.raises(ValueError, match="legal_moves"):
        seqsim.win_chance_after(seqsim.Position().view, seqsim.Move(seqsim.PLACE, 3, 500))


@pytest.mark.parametrize("options", [{}, {"players": 4}, {"players": 3}, UNEVEN], ids=str)
def test_each_fifth_of_the_range_comes_true(options):
    for errors in model_errors(stepper_at(**options), games=400):
        assert all(abs(error) < 0.03 + 1.5 * margin for error, margin in errors)
        assert min(margin for _, margin in errors) < 0.05


def test_a_handicap_is_in_every_chance(guarded):
    position = seqsim.Position(**UNEVEN)
    chance = position.win_chance()
    assert chance > 0.7 > uncorrected_chances(position.view)[0]
    position.restart(0)
    assert (
        max(seqsim.win_chance_after(position.view, it) for it in position.legal_moves()) == chance
    )
    assert max(seqsim.win_chances(position.view)) == chance
    body = (
        "assert turns_played(view) or win_chance_after(view, move) > 0.6\nreturn gain(view, move)"
    )
    for compiled in (False, True):
        asker = bot(f"asker{compiled}.py", body, compiled)
        assert len(rows(guarded, asker, games=2, **UNEVEN)) == 2


def test_master_keeps_its_games_where_the_chances_are_corrected():
    plain, corrected = seqsim.Position(**UNEVEN), seqsim.Position(**UNEVEN)
    corrected.win_chance()
    while not plain.is_over:
        move = plain.choose("master")
        assert move == corrected.choose("master")
        plain.play(move), corrected.play(move)


def test_a_typed_position_is_as_true_as_a_live_one():
    turns = asked(stepper_at(), games=60, share=0.1)
    assert abs((turns["typed"] - turns["live"]).mean()) < 0.015
    drawing = ["." * 10] * 4 + ["..bbb....."] + [".ggg......"] + ["." * 10] * 4
    cells = "--mine", "C5 D5 E5", "--theirs", "B6 C6 D6", "--hand", (hand := "7H 2S 9C KD 8S AC 3D")
    advised = json.loads(cli("advise", *cells, "--json").out)["moves"][0]["win_chance"]
    assert seqsim.Position.from_drawing(drawing, hand).win_chance() == advised


def test_where_no_chance_comes_true_there_is_a_ranking_and_no_figure(monkeypatch):
    monkeypatch.setattr(fits, "GAMES", 100)
    monkeypatch.setattr(fitting, "TOLERANCE", -1)
    position = seqsim.Position(settings={"hand": 6})
    assert position.advise()["win_chance"].to_list() == [None] * 5
    assert "gives none" in cli("advise", "--hand", "7H 2S", "--set", "hand=6").out
    with pytest.raises(seqsim.InputError, match="gives none"):
        position.win_chance()
    with pytest.raises(ValueError, match="no true chances"):
        seqsim.win_chance_after(position.view, position.legal_moves()[0])


def test_a_card_that_fills_a_four_is_worth_more_than_one_that_is_gone():
    def chance(hand, discards):
        stepper = table(
            f"{hand} 2C 3C KD QD 9S AS", "B5 C5 D5 E5", "A5 G2 G3 H8", discards=discards
        )
        return max(move_chances(stepper).values())

    assert chance("4H", "") > chance("8S", "") > chance("8S", "4H 4H")


def test_a_position_s_chance_is_that_of_its_best_advice():
    for position in positions(deals=1):
        assert position.win_chance() == position.advise(top=1)["win_chance"][0]
    assert position.win_chance() == 1 and position.winner == position.side


@pytest.mark.parametrize("rules", ["classic", "deluxe"])
def test_the_classic_game_is_trained_for_under_any_name(rules):
    stepper = seqsim.Position(rules, settings={"announce": True})._stepper
    assert fits.FitTable.of(stepper.rules, stepper.table).shipped_file.exists()


def test_other_games_have_no_chance():
    with pytest.raises(seqsim.InputError, match="only Sequence"):
        seqsim.Position("dice").win_chance()
