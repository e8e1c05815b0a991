"""Counts what the engine's own shuffle, deal and draw put into hands."""

from collections import Counter

import numpy as np

from seqsim.engine.chance import deal_key, seed_streams
from seqsim.engine.limits import MAX_SEATS
from seqsim.engine.loop import Routines, reset
from seqsim.games.sequence.constants import MAX_CARD_KINDS, MAX_HAND
from seqsim.games.sequence.odds import tables_by_hand
from seqsim.games.sequence.play.hands import draw_card
from seqsim.games.sequence.play.state import REMOVER, WILD, State, layout_at
from seqsim.games.sequence.rules import SequenceRules
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.kernels.instructions import call_at
from seqsim.kernels.jit import kernel, long_running
from seqsim.kernels.numba_types import Matrix, Vector
from seqsim.kernels.records import Array, Record, array, record


@record
class _Tally(Record):
    """Deals in which each thing happened."""

    hand: int  # The size of the hands that are watched.
    with_wild: int
    with_jack: int
    by_jacks: Array[int] = array(np.int64, MAX_HAND + 1)
    seat_has_jack: Array[int] = array(np.int64, MAX_SEATS)
    drawn: Array[int] = array(np.int64, MAX_CARD_KINDS)


@kernel
def _held(game: State, seat: int, power: int) -> int:
    layout = layout_at(game.layout)
    held = 0
    for special in range(layout.special_count):
        card = layout.specials[special]
        held += game.in_hand[card, seat] * (layout.power[card] == power)
    return held


@long_running
def _deal_hands(game: State, routines: Routines, first: int, stop: int, tally: _Tally) -> None:
    for deal in range(first, stop):
        reset(game, routines, deal)
        call_at(routines.deal, (game,))
        # The hands of one deal are not independent, so each deal gives one, from the seats in turn.
        watched = deal % game.players
        while game.opening_size[watched] != tally.hand:
            watched = (watched + 1) % game.players
        for seat in range(game.players):
            wild = _held(game, seat, WILD)
            jacks = wild + _held(game, seat, REMOVER)
            tally.seat_has_jack[seat] += jacks > 0
            if seat == watched:
                tally.with_wild += wild > 0
                tally.with_jack += jacks > 0
                tally.by_jacks[jacks] += 1
        tally.drawn[draw_card(game)] += 1


class SequenceSampler:
    """Deals at the chosen table, and at the smallest table for each other size of hand."""

    def __init__(self, rules: SequenceRules, players: int, sides: int, seed: int) -> None:
        self._rules, self._hand = rules, rules.hands_for(players, sides)[0]
        tables = {
            hand: (counts[0], rules.sides_for(counts[0])[0])
            for hand, counts in tables_by_hand(rules).items()
        }
        tables |= dict.fromkeys(rules.hands_for(players, sides), (players, sides))
        self._steppers = {
            hand: SequenceStepper(rules, *table, seed) for hand, table in tables.items()
        }

    def count(self, deals: range) -> Counter[str]:
        """In how many of these deals each chance came up, by its id."""
        counts: Counter[str] = Counter()
        for hand, stepper in self._steppers.items():
            tally = _Tally(hand=hand)
            _deal_hands(stepper.table, stepper.routines, deals.start, deals.stop, tally)
            counts[f"two-eyed-{hand}"] = tally.with_wild
            counts[f"any-jack-{hand}"] = tally.with_jack
            if hand == self._hand:
                counts.update(self._at_chosen_table(tally))
        return counts

    def _at_chosen_table(self, tally: _Tally) -> dict[str, int]:
        rules = self._rules
        drawn = dict(zip(rules.deck, map(int, tally.drawn), strict=False))
        wild = sum(drawn[card] for card in rules.wild)
        removers = sum(drawn[card] for card in rules.remove)
        return (
            {"draw-two-eyed": wild, "draw-one-eyed": removers, "draw-jack": wild + removers}
            | {f"draw-card-{card}": times for card, times in drawn.items()}
            | {f"jacks-held-{held}": int(times) for held, times in enumerate(tally.by_jacks)}
            | {f"seat-{seat}-jack": int(times) for seat, times in enumerate(tally.seat_has_jack)}
        )


@long_running
def draw_from(game: State, pile: Vector, seed: int, first: int, drawn: Matrix) -> None:
    """Fills a row of `drawn` for each deal from `first` on. `pile` holds the cards' numbers."""
    for row in range(drawn.shape[0]):
        seed_streams(game, deal_key(seed, first + row))
        game.pile_size = len(pile)
        for place in range(len(pile)):
            game.pile[place] = pile[place]
        for place in range(drawn.shape[1]):
            drawn[row, place] = draw_card(game)
