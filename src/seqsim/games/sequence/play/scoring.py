"""Puts each legal move to a compiled scorer, once and in the order of `list_moves`.

The scorer is compiled into each loop here. A loop tells the compiler all that its moves have in
common, so most of the scorer's tests fall away. For a player who saves Jacks, so does a whole loop.
"""

from seqsim.engine.board.state import EMPTY
from seqsim.engine.board.tallies import drop_stale_mark, is_contested
from seqsim.engine.chance import below, choices_of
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
    bit_of,
    call_for_float,
    count_bits,
    either,
    lowest_bit,
    nth_bit,
    rarely,
    without_lowest,
)
from seqsim.kernels.jit import entry, kernel

# A Lead with a bit for each leader. A write to `leaders` can hold up the reading of the next move.
_Ranking = tuple[float, int, bool]


@kernel
def _assume_card(game: State, card: int, power: int) -> None:
    layout = layout_at(game.layout)
    assume(card >= 0)
    assume(not is_outside(card, layout.kinds))
    assume(layout.power[card] == power)


@entry
def _score_any(game: State, scorer: int, move: int) -> float:
    kind, card, cell = unpack_move(move)
    drop_stale_mark(game, cell)
    return call_for_float(scorer, (game, kind, card, cell))


@kernel
def _rank(ranking: _Ranking, index: int, score: float) -> _Ranking:
    best, ties, has_nan = ranking
    ties = either(score > best, 0, ties)
    ties = either(score >= best, ties + bit_of(index), ties)
    return score if score > best else best, ties, has_nan | (score != score)


@entry  # Apart from the rare calls, which would push the best score out of its register.
def _rank_uncontested(
    game: State, scorer: int, ranking: _Ranking, start: int, stop: int
) -> tuple[_Ranking, int]:
    """Ranks listed moves up to a claim, or one on a contested cell. Says how far it came."""
    index = start
    while index < stop:  # A `range` would keep a second counter.
        _, card, cell = unpack_move(game.moves[index])
        is_claim = layout_at(game.layout).claimable_corners > 0 and card == NONE
        if rarely(is_contested(game, cell) or is_claim):
            return ranking, index
        _assume_card(game, card, ORDINARY)
        assume(not is_outside(cell, layout_at(game.layout).cells))
        assume(game.owner[cell] == EMPTY)
        ranking = _rank(ranking, index, call_for_float(scorer, (game, PLACE, card, cell)))
        index += 1
    return ranking, stop


@kernel
def _rank_thrifty(game: State, scorer: int, count: int) -> tuple[Lead, int]:
    """Gives the leaders apart, as bits, unless there are more moves than bits."""
    lead, ranking, index = NO_LEAD, (NO_LEAD[0], 0, False), 0
    if rarely(count > WORD):
        while index < count:
            move = game.moves[index]
            lead, index = rank_move(game, lead, move, _score_any(game, scorer, move)), index + 1
        return lead, 0
    while True:
        ranking, index = _rank_uncontested(game, scorer, ranking, index, count)
        if index == count:
            return (ranking[0], lead[1], ranking[2]), ranking[1]
        score = _score_any(game, scorer, game.moves[index])
        ranking, index = _rank(ranking, index, score), index + 1


@kernel
def _next_contender(
    game: State, scorer: int, power: int, card: int, word: int, cells: int, best: float
) -> tuple[int, float]:
    """Scores a Jack on some cells, up to one that is as good as the best so far.

    Gives the cells from that one on, and its score. For a wild Jack they must be uncontested.
    """
    kind = PLACE if power == WILD else REMOVE
    _assume_card(game, card, power)
    for _ in range(count_bits(cells)):  # The compiler drops only a loop that is sure to end.
        cell = word * WORD + lowest_bit(cells)
        assume(not is_outside(cell, layout_at(game.layout).cells))
        if power == REMOVER:
            assume((game.owner[cell] > EMPTY) & (game.owner[cell] != game.side))
        else:
            assume(not is_contested(game, cell))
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
            # What a removal is worth needs no call, wherever it is.
            contested = cells & game.contested[word] if power == WILD else 0
            uncontested = cells & ~contested & (contested - 1)  # Those before the first that is.
            rest, score = _next_contender(game, scorer, power, card, word, uncontested, lead[0])
            if not (rest or contested):
                break
            bit = lowest_bit(rest or contested)
            move = pack_move(kind, card, word * WORD + bit)
            lead = rank_move(game, lead, move, score if rest else _score_any(game, scorer, move))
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
    count = list_thrifty(game)
    thrifty_lead, ties = _rank_thrifty(game, scorer, count)
    lead = _rank_jacks(game, scorer, REMOVER, _rank_jacks(game, scorer, WILD, thrifty_lead))
    if lead[2] or lead[0] > thrifty_lead[0] or not ties:
        return choose_leader(game, lead, thrifty_lead)
    return game.moves[nth_bit(ties, below(game, choices_of(game.seat), count_bits(ties)))]
