import random
from dataclasses import replace

import numpy as np
import pytest

from seqsim.bots.by_hand import load_player
from seqsim.engine.outcome import PLAYING
from seqsim.games.display.board_picture import COLOURS
from seqsim.games.rulebook import load_rules
from seqsim.games.sequence.helpers import is_locked
from seqsim.games.sequence.play.state import REMOVE
from seqsim.games.sequence.position import PositionSpec, arrange, likely_discards
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.games.sequence.typed_moves import MoveReader
from seqsim.rules.cards import cell_name
from seqsim.studies.advise.adviser import Adviser
from seqsim.studies.advise.asking import full_advice, hint
from tests.games.sequence.positions import table

GAMES = 300


def forecasts(positions, games, seed=5, strategy="expert"):
    """Stops games of self-play, follows advice on what a player could type, and plays on."""
    rules, chance = load_rules(), random.Random(seed)
    real, typed = SequenceStepper(rules, 2, 2, seed), SequenceStepper(rules, 2, 2, seed + 1)
    typed.shuffle(0)
    player, adviser = load_player(strategy, real), Adviser(typed, COLOURS)
    game = real.table
    for side in range(2):
        player.sit(real, side)

    def play_until(turns):
        while game.end == PLAYING and game.turns < turns:
            real.play(game.forced or player.choose(real))

    for deal in range(positions):
        real.shuffle(deal)
        real.deal()
        real.start()
        play_until(chance.randrange(10, 60))
        if game.end != PLAYING or game.forced:
            continue
        side, hand = game.side, real.hand_of(game.seat)
        covered = [cell for cell in range(100) if game.owner[cell] >= 0]
        chips = {divmod(cell, 10): int(game.owner[cell]) for cell in covered}
        locked = {divmod(cell, 10) for cell in covered if is_locked(real.view, cell)}
        spec = PositionSpec(chips, hand, side, frozenset(locked))
        arrange(typed, replace(spec, discards=likely_discards(spec, rules, 2)))
        best = adviser.advise(games, 1).moves[0]
        (move,) = MoveReader(real).read(f"{best.card} {cell_name(*best.cell)}")
        real.play(real.code_of(move))
        play_until(rules.turn_limit)
        yield best.chance.value, real.result()["winner"] == side


def test_chances_are_calibrated_against_games_played_on():
    played = forecasts(positions=400, games=GAMES, strategy="line-value:save_jacks=true")
    said, won = np.array(list(played)).T
    for band in (said >= 0, said < 0.4, (said >= 0.4) & (said < 0.7), said >= 0.7):
        error = (won - said)[band]
        assert len(error) > 30
        assert abs(error.mean()) < 3 * error.std() / len(error) ** 0.5
    assert np.mean((won - said) ** 2) < 0.9 * won.var()


def test_a_clear_lead_is_not_too_close_to_call():
    stepper = table("4H 2C", mine="B5 C5 D5 E5", theirs="A5 G2 G3 H7 H8")
    first, *others = Adviser(stepper, COLOURS).advise(games=4000, top=5).moves
    assert first.cell == (4, 5)
    assert not others[-1].too_close


@pytest.fixture
def reckless(monkeypatch):
    """An adviser whose model would leave an open four alone."""
    stepper = table("7H JS 2S 9C", mine="C5 D5 E5 E6", theirs="B1 C1 D1 E1 H3 H4 H5 H6")
    chances = {
        stepper.code_of(move): 0.1 if move.kind == REMOVE else 0.2 for move in stepper.legal_moves()
    }
    monkeypatch.setattr("seqsim.studies.advise.adviser.move_chances", lambda _: chances)
    return stepper, Adviser(stepper, COLOURS)


def test_a_risk_is_not_ranked_where_the_age_of_the_four_is_unknown(reckless):
    advice = reckless[1].advise(games=None, top=3)
    assert [move.reason for move in advice.moves] == ["breaks green's four"] * 3
    assert [move.too_close for move in advice.moves] == [False, True, True]
    assert advice.gamble.card != "JS" and not advice.takes_risk
    assert any("may be worth the risk" in str(part) for part in full_advice(advice))


def test_a_risk_is_named_and_shown_beside_a_move_that_stops_the_win(reckless):
    stepper, adviser = reckless
    stepper.table.event_count = 1
    advice = adviser.advise(games=None, top=3)
    assert [move.card == "JS" for move in advice.moves] == [False, False, True]
    assert hint(advice)[0].endswith("H2 or H7 would win. The best move takes that risk.")


def test_discards_are_guessed_from_the_chips_as_far_as_the_hand_allows():
    spec = PositionSpec({(0, 1): 0, (8, 6): 1, (4, 8): 0}, ["2S"])
    assert sorted(likely_discards(spec, load_rules(), 2)) == ["2S", "7H"]
