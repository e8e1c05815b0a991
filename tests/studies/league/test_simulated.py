"""Leagues of players whose strengths are known, with the real choice of tables."""

import numpy as np
import pytest
from scipy.stats import spearmanr

from seqsim.stats.league import Evidence, fit_league
from seqsim.stats.ratings import ELO_PER_LOG_ODDS
from seqsim.studies.league.pairing import Matchmaker


def play(elo, tables, chance, with_luck):
    """Each game has luck that averages zero and moves the chances."""
    sides = tables.shape[1]
    entrants = np.stack([np.roll(tables, -turn, axis=1) for turn in range(sides)], axis=1)
    odds = np.exp(elo[entrants] / ELO_PER_LOG_ODDS)
    chances = odds / odds.sum(axis=2, keepdims=True)
    gammas = chance.gamma(chances * 0.7) + 1e-300
    lucky = gammas / gammas.sum(axis=2, keepdims=True)
    winners = (lucky.cumsum(axis=2) < chance.random((*lucky.shape[:2], 1))).sum(axis=2)
    luck = lucky - chances if with_luck else np.full(lucky.shape, np.nan)
    return Evidence.of(entrants, np.eye(sides + 1)[winners][..., :sides], luck)


def league(elo, games, chance, sides=2, with_luck=False, costs=None):
    size, strengths = len(elo), np.zeros(len(elo))
    evidence = play(elo, np.zeros((0, sides), int), chance, with_luck)
    while (left := games - sides * evidence.deals.sum()) > 0:
        fit, tables = fit_league(evidence, size, strengths), []
        strengths, played = fit.strengths, evidence.deals_of(size)
        matchmaker = Matchmaker(fit, list(range(size)), sides, chance)
        for _ in range(size // 8 + 1):
            table = matchmaker.choose(np.ones(size) if costs is None else costs)
            deals = max(int(min(played[list(table)].min(), left / size) / 4), 1)
            matchmaker.expect(table, deals)
            tables += [table] * deals
        evidence = evidence.plus(play(elo, np.array(tables), chance, with_luck))
    return fit_league(evidence, size).ratings(list(range(size))), evidence.deals_of(size)


def fields(count, size, spread=80):
    for seed in range(count):
        elo = (chance := np.random.default_rng(seed)).normal(0, spread, size)
        yield elo - elo.mean(), chance


@pytest.mark.parametrize(
    ("games", "sides", "with_luck"),
    [(100, 2, True), (2000, 2, False), (900, 3, True)],
)
def test_intervals_and_places_hold_the_truth(games, sides, with_luck):
    ratings_held, places_held = [], []
    for elo, chance in fields(15, 24):
        ratings, _ = league(elo, games, chance, sides, with_luck)
        ratings_held += [not ratings.of(at).excludes(it) for at, it in enumerate(elo)]
        best, worst = ratings.places().T
        place = (-elo).argsort().argsort() + 1
        places_held += list((best <= place) & (place <= worst))
    print(f"{np.mean(ratings_held):.1%} of ratings and {np.mean(places_held):.1%} of places")
    assert np.mean(ratings_held) > 0.91 and np.mean(places_held) > 0.91


def test_sixty_bots_are_put_in_order_by_six_thousand_games():
    found = [
        spearmanr(elo, league(elo, 6000, chance, with_luck=True)[0].elo)[0]
        for elo, chance in fields(3, 60)
    ]
    assert np.mean(found) > 0.95


def test_a_clear_first_is_seldom_claimed_among_equals():
    claims = [
        league(elo, 300, chance)[0].effort_to_settle(1) == 1 for elo, chance in fields(40, 4, 0)
    ]
    assert sum(claims) <= 4


def test_games_go_to_neighbours_and_to_those_who_cost_little():
    chance = np.random.default_rng(0)
    _, deals = league(np.array([100.0, 105, 110, -700]), 8000, chance)
    assert deals[3] < deals[:3].min() / 2
    _, deals = league(np.zeros(6), 4000, chance, costs=np.array([1.0] * 5 + [400]))
    assert 0 < deals[5] < deals[:5].min() / 3
