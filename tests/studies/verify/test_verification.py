from fractions import Fraction
from math import comb

import pytest
from scipy.stats import binom

from seqsim.engine.chance import CARDS, below
from seqsim.errors import RunError
from seqsim.games.odds import Claim
from seqsim.games.rulebook import editions, load_rules
from seqsim.games.sequence.play.hands import add_to_hand
from seqsim.games.sequence.play.state import State
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.games.spec import exact_odds
from seqsim.kernels.jit import Kernel
from seqsim.plans.options import make_setup
from seqsim.studies.agreement import smaller_tail
from seqsim.studies.verify.verification import judge, verify


def setup(edition="classic", players=None, seed=0, **changes):
    return make_setup(load_rules(edition, None, changes), players, None, seed)


def failed(verification):
    return {check.truth.id for check in verification.failures}


@pytest.mark.parametrize("edition", editions())
def test_every_game_deals_its_exact_odds(edition):
    most = max(load_rules(edition).player_counts)
    for players in (None, most):
        assert not failed(verify(setup(edition, players), 20_000, workers=1))


@pytest.mark.parametrize(
    "changes", [{"wild": [], "remove": [], "deck.JD": 0}, {"hand": 32}, {"deck.JD": 900}]
)
def test_extreme_decks_hold_too(changes):
    assert not failed(verify(setup(**changes), 5000, workers=1))


def test_the_seed_decides_the_sample_and_the_workers_do_not():
    one, three, other = (
        verify(setup("travel", seed=seed), 250_001, workers).summary()
        for seed, workers in ((1, 1), (1, 3), (2, 1))
    )
    assert one == three != other
    held = [row["simulated"] for row in one["claims"] if row["id"].startswith("jacks-held")]
    assert sum(held) == pytest.approx(1, abs=1e-12)


def test_a_deck_short_of_a_jack_contradicts_the_guide():
    short = load_rules("classic", None, {"deck.JD": 1}).model_copy(update={"name": "classic"})
    verification = verify(make_setup(short, None, None, 0), 20_000, workers=1)
    assert failed(verification) >= {"deck", "jacks", "draw-jack", "two-eyed-7", "any-jack-3"}
    assert all(check.sample_agrees for check in verification.checks.values())


def test_an_engine_that_loses_a_jack_is_caught(monkeypatch):
    clear = SequenceStepper.clear

    def lose_a_jack(stepper, fresh):
        clear(stepper, fresh)
        fresh.pile_size -= 1
        fresh.pile[list(fresh.pile).index(stepper.cards.index("JD"))] = fresh.pile[fresh.pile_size]

    monkeypatch.setattr(SequenceStepper, "clear", lose_a_jack)
    verification = verify(setup(), 50_000, workers=1)
    assert failed(verification) >= {"draw-jack", "two-eyed-7", "any-jack-7", "draw-card-JD"}
    assert all(check.guide_agrees for check in verification.checks.values())


def deal_with_modulo_bias(game: State) -> None:
    for _ in range(game.dealing_rounds):
        for seat in range(game.players):
            position = below(game, CARDS, 256) % game.pile_size
            add_to_hand(game, seat, game.pile[position])
            game.pile_size -= 1
            game.pile[position] = game.pile[game.pile_size]


def test_a_biased_shuffle_is_caught(monkeypatch):
    biased = SequenceStepper.entries._replace(deal=Kernel(deal_with_modulo_bias))
    monkeypatch.setattr(SequenceStepper, "entries", biased)
    assert "two-eyed-7" in failed(verify(setup(), 200_000, workers=1))


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        (Claim("any-jack-3", Fraction("0.22"), "percent"), True),
        (Claim("any-jack-3", Fraction("0.21"), "percent"), False),
        (Claim("draw-jack", Fraction(1, 14)), False),
        (Claim("lines", 193), False),
        (Claim("card-spaces", 96, detail="32 cards, each 3 times"), False),
        (Claim("fewest-chips-corners", 9, "below"), True),
        (Claim("fewest-chips-corners", 8, "below"), False),
    ],
)
def test_how_claims_are_read(claim, holds):
    odds = exact_odds(load_rules(), 2, 2)._replace(claims=[claim])
    counts = {chance.id: round(1000 * chance.exact) for chance in odds.chances}
    assert judge(odds, counts, 1000)[claim.id].holds is holds


def test_a_claim_about_nothing_is_not_passed_over():
    odds = exact_odds(load_rules(), 2, 2)._replace(claims=[Claim("two-eyed-9", 1)])
    with pytest.raises(RunError, match="two-eyed-9"):
        judge(odds, {chance.id: 0 for chance in odds.chances}, 1)


@pytest.mark.parametrize("chance", [Fraction(0), Fraction(1, 13), Fraction(1, 2), Fraction(1)])
def test_tails_are_the_binomial_sums(chance):
    terms = [comb(20, hits) * chance**hits * (1 - chance) ** (20 - hits) for hits in range(21)]
    for hits in range(21):
        expected = float(min(sum(terms[: hits + 1]), sum(terms[hits:])))
        assert smaller_tail(hits, 20, chance) == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize("games", [1, 7, 1000, 10**6, 10**11])
def test_false_alarms_are_rarer_than_one_seed_in_ten_thousand(games):
    odds = exact_odds(load_rules(), 2, 2)
    exact = {chance.id: float(chance.exact) for chance in odds.chances}
    risk = 0.0
    for direction, tail in ((-1, binom.cdf), (1, lambda hits, *rest: binom.sf(hits - 1, *rest))):
        # For all the chances at once, bisect for the first count that fails on this side.
        passing = {name: round(games * chance) for name, chance in exact.items()}
        failing = dict.fromkeys(exact, -1 if direction < 0 else games + 1)
        while any(abs(failing[name] - passing[name]) > 1 for name in exact):
            middle = {
                name: passing[name] + int((failing[name] - passing[name]) / 2) for name in exact
            }
            checks = judge(odds, middle, games)
            for name, hits in middle.items():
                (passing if checks[name].sample_agrees else failing)[name] = hits
        risk += sum(tail(failing[name], games, exact[name]) for name in exact)
    assert risk < 1e-4
    assert risk > 1e-5 or games < 1000  # Nor is the bound much wider than it need be.
