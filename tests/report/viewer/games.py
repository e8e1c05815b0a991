"""Games to make pages of."""

from typing import NamedTuple

from seqsim.runs.looking import StoredGame
from seqsim.studies.replay import GameReader
from tests.support import stored


class Played(NamedTuple):
    stored: StoredGame
    transcript: dict

    @property
    def plan(self):
        return self.stored.plan


def played(pool, *entrants, path="run", **options):
    """Each game of a small run, by default of greedy and random."""
    stored(pool, *(entrants or ("greedy", "random")), path=path, games=2, **options)
    return [Played(game, game.transcript()) for game in GameReader(path).games([range(2)])]
