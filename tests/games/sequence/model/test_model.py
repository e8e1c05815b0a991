import pickle

import polars as pl
import pytest

import seqsim
from seqsim.games.sequence.chances import move_chances, untrained_for
from seqsim.games.sequence.play.hands import redeal_unseen
from seqsim.games.sequence.weights import TRAINED_TABLES
from tests.games.sequence.positions import table
from training.model.calibration import by_band, forecasts, mean_by_games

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
    for position in positions(deals=1, **options):
        chances = move_chances(position._stepper)
        assert all(0 < chance <= 1 for chance in chances.values())
        if position.turn % 7 == 0:
            assert move_chances(pickle.loads(pickle.dumps(position))._stepper) == chances


def test_only_a_winning_move_is_certain():
    for position in positions(deals=5):
        for move in position.legal_moves():
            is_certain = seqsim.win_chance_after(position.view, move) == 1
            assert is_certain == seqsim.wins(position.view, move)


def test_the_helper_refuses_a_move_that_is_not_legal():
    with pytest.raises(ValueError, match="legal_moves"):
        seqsim.win_chance_after(seqsim.Position().view, seqsim.Move(seqsim.PLACE, 3, 500))


@pytest.mark.parametrize(("players", "sides"), TRAINED_TABLES)
def test_each_fifth_of_the_range_comes_true(players, sides):
    rows = forecasts(players, sides, games=250)
    for band in by_band(rows):
        error, margin = mean_by_games(band, pl.col("won") - pl.col("model"))
        assert abs(error) < 0.02 + margin < 0.2
    assert ((rows["won"] - rows["model"]) ** 2).mean() < 0.92 * rows["won"].var()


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
    assert untrained_for(seqsim.Position(rules, settings={"announce": True})._stepper) == ""


@pytest.mark.parametrize("options", [*ODD_TABLES, {"settings": {"hand": 5}}], ids=str)
def test_other_tables_are_warned_of(options):
    with pytest.warns(UserWarning, match="not trained for"):
        assert 0 < seqsim.Position(**options).win_chance() < 1


def test_other_games_have_no_chance():
    with pytest.raises(seqsim.InputError, match="only Sequence"):
        seqsim.Position("dice").win_chance()
