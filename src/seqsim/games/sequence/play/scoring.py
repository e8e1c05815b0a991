"""Puts each legal move to a compiled scorer, once and in the order of `list_moves`.

The scorer is compiled into each loop here. A loop tells the compiler all that its moves have in
common, so most of the scorer's tests fall away. For a player who saves Jacks, so does a whole loop.
"""

from seqsim.engine.board.state import EMPTY
from seqsim.engine.board.tallies import drop_stale_mark, is_contested
from seqsim.engine.choosing import NO_LEAD, Lead, choose_leader, choose_listed, rank_move
from seqsim.engine.helpers import is_outside
from seqsim.engine.table import NONE, pack_move, unpack_move
from seqsim.games.sequence.play.draft import list_takes
from seqsim.games.sequence.play.moves import list_thrifty, removable
from seqsim.games.sequence.play.state import (
    ORDINARY,
    PLACE,
    REMOVE,
    REMOVER,
    WILD,
    State,
    is_taking,
    layout_at,
)
from seqsim.kernels.instructions import (
    WORD,
    assume,
    call_for_float,
    count_bits,
    lowest_bit,
    rarely,
    without_lowest,
)
from seqsim.kernels.jit import entry, kernel


@kernel
def _assume_card(game: State, card: int, power: int) -> None:
    layout = layout_at(game.layout)
    assume(card >= 0)
    assume(not is_outside(card, layout.kinds))
    assume(layout.power[card] == power)


@entry
def _score_contested(game: State, scorer: int, kind: int, card: int, cell: int) -> float:
    drop_stale_mark(game, cell)
    return call_for_float(scorer, (game, kind, card, cell))


@entry  # Apart from the rare calls, which would push the best score out of its register.
def _rank_uncontested(
    game: State, scorer: int, lead: Lead, start: int, stop: int
) -> tuple[Lead, int]:
    """Ranks listed moves up to a claim, or one on a contested cell. Says how far it came."""
    index = start
    while index < stop:  # A `range` would keep a second counter.
        move = game.moves[index]
        _, card, cell = unpack_move(move)
        is_claim = layout_at(game.layout).claimable_corners > 0 and card == NONE
        if rarely(is_contested(game, cell) or is_claim):
            return lead, index
        _assume_card(game, card, ORDINARY)
        assume(not is_outside(cell, layout_at(game.layout).cells))
        assume(game.owner[cell] == EMPTY)
        lead = rank_move(game, lead, move, call_for_float(scorer, (game, PLACE, card, cell)))
        index += 1
    return lead, stop


@kernel
def _rank_thrifty(game: State, scorer: int) -> Lead:
    lead, index, count = NO_LEAD, 0, list_thrifty(game)
    while True:
        lead, index = _rank_uncontested(game, scorer, lead, index, count)
        if index == count:
            return lead
        kind, card, cell = unpack_move(game.moves[index])
        score = _score_contested(game, scorer, kind, card, cell)
        lead, index = rank_move(game, lead, game.moves[index], score), index + 1


@kernel
def _next_contender(
    game: State, scorer: int, power: int, card: int, word: int, cells: int, best: float
) -> tuple[int, float]:
    """Scores a Jack on uncontested cells up to one that is as good as the best so far.

    Gives the cells from that one on, and its score.
    """
    kind = PLACE if power == WILD else REMOVE
    _assume_card(game, card, power)
    for _ in range(count_bits(cells)):  # The compiler drops only a loop that is sure to end.
        cell = word * WORD + lowest_bit(cells)
        assume(not is_outside(cell, layout_at(game.layout).cells))
        assume(not is_contested(game, cell))
        if power == REMOVER:
            assume((game.owner[cell] > EMPTY) & (game.owner[cell] != game.side))
        else:
            assume(game.owner[cell] == EMPTY)
        score = call_for_float(scorer, (game, kind, card, cell))
        if not score < best:
            return cells, score
        cells = without_lowest(cells)
    return 0, best


@kernel
def _rank_jack(game: State, scorer: int, power: int, card: int, lead: Lead) -> Lead:
    kind = PLACE if power == WILD else REMOVE
    for word in range(layout_at(game.layout).cell_words):
        cells = game.empty[word] if power == WILD else removable(game, word)
        while cells:
            contested = cells & game.contested[word]
            uncontested = cells & ~contested & (contested - 1)  # Those before the first that is.
            rest, score = _next_contender(game, scorer, power, card, word, uncontested, lead[0])
            if not (rest or contested):
                break
            bit = lowest_bit(rest or contested)
            cell = word * WORD + bit
            if not rest:
                score = _score_contested(game, scorer, kind, card, cell)
            lead = rank_move(game, lead, pack_move(kind, card, cell), score)
            cells &= -2 << bit
    return lead


@kernel
def _rank_jacks(game: State, scorer: int, power: int, lead: Lead) -> Lead:
    layout = layout_at(game.layout)
    for word in range(layout.card_words):
        cards = game.playable[word] & layout.cards_with[power, word]
        while cards:
            lead = _rank_jack(game, scorer, power, word * WORD + lowest_bit(cards), lead)
            cards = without_lowest(cards)
    return lead


@kernel
def choose_by_score(game: State, scorer: int) -> int:
    """The packed move that the scorer at an address likes best. The seat must have a choice."""
    if is_taking(game):
        list_takes(game)
        return choose_listed(game, scorer)
    thrifty_lead = _rank_thrifty(game, scorer)
    lead = _rank_jacks(game, scorer, WILD, thrifty_lead)
    return choose_leader(game, _rank_jacks(game, scorer, REMOVER, lead), thrifty_lead)
