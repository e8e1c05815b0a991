"""Draws from any pile with the engine's own shuffle."""

from seqsim.engine.chance import deal_key, seed_streams
from seqsim.games.ten_card.play.cards import draw_card
from seqsim.games.ten_card.play.state import State
from seqsim.kernels.jit import long_running
from seqsim.kernels.numba_types import Matrix, Vector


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
