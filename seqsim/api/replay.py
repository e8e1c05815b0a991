"""Plays a run's games again."""

from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

from rich.console import RenderableType

from seqsim.files import PathLike
from seqsim.games.spec import Transcript
from seqsim.paths import user_path
from seqsim.runs.folder import RunFolder
from seqsim.runs.numbering import parse_game_ids
from seqsim.runs.options import Conditions
from seqsim.runs.plan import Plan
from seqsim.tournament.replaying import replay
from seqsim.workers.pool import WorkerPool


class Replay(NamedTuple):
    """One game, move by move."""

    plan: Plan
    transcript: Transcript

    def pictures(self, every_move: bool) -> Iterator[RenderableType]:
        """Its moves, and the table at the end or after every move."""
        return self.plan.game.draw(self.plan.rules, self.transcript, every_move)


def replay_games(
    path: PathLike, games: Sequence[str | int], time_limit: float | None = None
) -> Generator[Replay, None, None]:
    """Games by their ids or ranges such as "0-999". Close it to end its worker early."""
    folder = RunFolder.open(user_path(path, "path"))
    ids = parse_game_ids(games, folder.plan.games)
    limit = folder.plan.time_limit if time_limit is None else time_limit
    with WorkerPool(Conditions(workers=1, time_limit=limit)) as pool:
        pool.log.on_printed = pool.progress.say
        for transcript in replay(pool, folder, ids):
            yield Replay(folder.plan, transcript)
