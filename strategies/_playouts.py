"""Plays an imagined game on for a few turns, and says how good the result looks."""

import math

import numpy as np
from numpy.typing import NDArray

from seqsim import (
    EMPTY,
    Move,
    View,
    block,
    card_at,
    card_count,
    cell_count,
    chip_at,
    finishes,
    gain,
    is_jack,
    is_live,
    is_one_eyed,
    is_over,
    is_two_eyed,
    legal_moves,
    line_cell,
    line_count,
    line_length,
    my_side,
    peek,
    play_on,
    player_count,
    sequences_needed,
    side_count,
    stops_four,
    turns_played,
    unseen,
    winner,
)

from ._evaluation import Weights, best_move, look
from ._tactics import candidates

SAVED = -1e9

# The facts about a side. Lines are counted by their gaps, and by how many of those are open:
# not covered by a card that the side holds.
MOST_GAPS = 5
LINE_FACTS = (MOST_GAPS + 1) * (MOST_GAPS + 2) // 2
BEST_RUN, SECOND_RUN, THIRD_RUN, ALL_RUNS = range(LINE_FACTS, LINE_FACTS + 4)
NEEDS_ONE, TWO_EYED, ONE_EYED = range(ALL_RUNS + 1, ALL_RUNS + 4)
SIDE_FACTS = ONE_EYED + 1
FACTS = 2 * SIDE_FACTS  # Mine, then my rivals'.

# Roughly how likely a gap is to be filled in time: if its card is held, or by the copies to come.
COVERED = 0.7
BY_COPIES = (0.1, 0.2, 0.27)


def plain_worth(view: View, move: Move) -> float:
    """How a plain, sound player rates a move: it builds, blocks, and saves Jacks for fours."""
    if is_jack(view, move.card) and not (finishes(view, move) or stops_four(view, move)):
        return SAVED
    return gain(view, move) + block(view, move)


def plain_move(view: View) -> Move:
    """That player's move."""
    moves = legal_moves(view)
    best, most = moves[0], -math.inf
    for move in moves:
        worth = plain_worth(view, move)
        if worth > most:
            best, most = move, worth
    return best


def expert_move(view: View, weights: Weights) -> Move:
    """The move of `expert`."""
    return best_move(view, look(view), weights, candidates(view))


def play_out(world: View, side: int, weights: Weights, last_turn: int) -> None:
    """Plays on to a turn, with an expert on one side and plain players on the others."""
    while not is_over(world) and turns_played(world) < last_turn:
        play_on(world, expert_move(world, weights) if my_side(world) == side else plain_move(world))


def gap_chances(world: View, side: int, facts: Weights) -> NDArray[np.float64]:
    """How likely a side is to fill each space, or 1 if it is filled. Also counts its Jacks."""
    by_card = np.empty(card_count(world))
    for card in range(card_count(world)):
        held = 0
        for seat in range(side, player_count(world), side_count(world)):
            held += peek(world, seat, card)
        by_card[card] = COVERED if held else BY_COPIES[min(unseen(world, card), 2)]
        facts[TWO_EYED] += held * is_two_eyed(world, card)
        facts[ONE_EYED] += held * is_one_eyed(world, card)
    chances = np.empty(cell_count(world))
    for cell in range(cell_count(world)):
        chance = by_card[card_at(world, cell)] if card_at(world, cell) >= 0 else COVERED
        chances[cell] = chance if chip_at(world, cell) == EMPTY else 1.0
    return chances


def note_run(facts: Weights, promise: float) -> None:
    """Takes in the most promising line of a run of overlapping ones."""
    facts[ALL_RUNS] += promise
    for place in range(BEST_RUN, ALL_RUNS):
        facts[place], promise = max(facts[place], promise), min(facts[place], promise)


def note_side(world: View, side: int, facts: Weights) -> None:
    """Adds one side's lines and Jacks to the facts."""
    facts[NEEDS_ONE] = max(facts[NEEDS_ONE], sequences_needed(world, side) == 1)
    chances = gap_chances(world, side, facts)
    best_of_run, next_start = 0.0, -1
    for line in range(line_count(world)):
        if not is_live(world, line, side):
            continue
        promise, gaps, open_gaps = 1.0, 0, 0
        for place in range(line_length(world)):
            chance = chances[line_cell(world, line, place)]
            promise *= chance
            gaps += chance < 1
            open_gaps += chance < COVERED
        if gaps <= MOST_GAPS:
            facts[gaps * (gaps + 1) // 2 + open_gaps] += promise
        if line_cell(world, line, 0) != next_start:
            note_run(facts, best_of_run)
            best_of_run = 0.0
        best_of_run, next_start = max(best_of_run, promise), line_cell(world, line, 1)
    note_run(facts, best_of_run)


def facts_of(world: View, side: int) -> Weights:
    """A position in numbers, from one side's point of view."""
    facts = np.zeros(FACTS)
    for each in range(side_count(world)):
        note_side(world, each, facts[:SIDE_FACTS] if each == side else facts[SIDE_FACTS:])
    for index in range(FACTS):
        facts[index] = math.sqrt(facts[index])  # A second chance adds less than the first.
    return facts


def winning_chance(world: View, side: int, network: Weights) -> float:
    """How likely a side is to win, when it is to move.

    Each row of the network is a unit: a weight for each fact, a bias, and the weight of its output.
    """
    if winner(world) >= 0:
        return 1.0 if winner(world) == side else 0.0
    if is_over(world):
        return 1 / side_count(world)
    facts = facts_of(world, side)
    log_odds = 0.0
    for unit in range(len(network)):
        signal = network[unit, FACTS]
        for index in range(FACTS):
            signal += network[unit, index] * facts[index]
        log_odds += max(signal, 0.0) * network[unit, FACTS + 1]
    return (1 + math.tanh(log_odds / 2)) / 2
