"""The tallies that are kept up say what summing the lines afresh says."""

import functools
import random

import pytest

import seqsim
from seqsim import PLACE, REMOVE, Move, Position
from seqsim.games.sequence import stepper
from seqsim.rules.cards import PLAYING_CARDS

CARDS = [card for card in PLAYING_CARDS if card[0] != "J"]


def random_table(generator):
    height, width = generator.randint(5, 16), generator.randint(5, 16)
    spaces = generator.choices([*CARDS, "**"], [1] * len(CARDS) + [3], k=height * width)
    sides = generator.randint(2, 4)
    settings = {
        "board": [spaces[row * width :][:width] for row in range(height)],
        "line": generator.choice([3, 4, 5, 5]),
        "corners": generator.choice(["free", "claimed", "blocked"]),
        "announce": True,
        "locks": generator.random() < 0.5,
        "goal": 6,
        "chips": [],
        "hand": 5,
        "deck.JS": generator.choice([2, 12]),
        "side_counts": [sides],
        "player_counts": [sides],
    }
    return {"settings": settings, "seed": generator.randrange(1000)}


def figures(view):
    """All that is read from tallies, for moves that are not legal too."""
    for cell in range(seqsim.cell_count(view)):
        for side in range(seqsim.side_count(view)):
            yield [seqsim.lines_needing(view, cell, side, gaps) for gaps in range(7)]
        for kind in (PLACE, REMOVE)[: 1 + (seqsim.chip_at(view, cell) >= 0)]:
            move = Move(kind, 0, cell)
            yield seqsim.gain(view, move), seqsim.block(view, move), seqsim.stops_four(view, move)
            yield [seqsim.block_within(view, move, missing) for missing in (1, 2, 9)]


@pytest.mark.parametrize("seed", range(40))
def test_tallies_equal_the_plain_sums(seed, monkeypatch):
    generator = random.Random(seed)
    table = random_table(generator)
    tallied = Position(**table)
    untallied = functools.partial(stepper.lay_out_grid, with_tallies=False)
    monkeypatch.setattr(stepper, "lay_out_grid", lambda *given, **_: untallied(*given))
    summed = Position(**table)
    assert tallied._stepper.layout.is_tallied and not summed._stepper.layout.is_tallied
    for deal in range(2):  # The second must find nothing left of the first.
        for game in (tallied, summed):
            game.restart(deal)
            game._stepper.set_habit("slip.forget_announce", 0.5)
        for turn in range(150):
            if turn % 15 == 0 or tallied.is_over:
                assert list(figures(tallied.view)) == list(figures(summed.view))
            if tallied.is_over:
                break
            moves = generator.choices(tallied.legal_moves(), k=6)
            view = tallied.view
            move = max(moves, key=lambda it: seqsim.gain(view, it) + 1e3 * seqsim.undoes(view, it))
            tallied.play(move)
            summed.play(move)
