"""Games to make pages of."""

from pathlib import Path
from typing import NamedTuple

from seqsim.runs.folder import RunFolder
from seqsim.tournament.replaying import replay, stored_moves
from seqsim.tournament.stored_game import StoredGame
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
    folder = RunFolder.open(Path(path))
    return [
        Played(
            StoredGame(folder.plan, each["game"], stored_moves(pool, folder, each["game"])), each
        )
        for each in list(replay(pool, folder, [range(2)]))
    ]
