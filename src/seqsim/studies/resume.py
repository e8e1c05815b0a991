"""Finishes or extends a run, a match or a study."""

from typing import Any, NamedTuple

from seqsim.files import PathLike, user_path
from seqsim.studies.folder import StudyFolder
from seqsim.studies.life_cycle import finish_run, resumed
from seqsim.studies.match import Match, play_to_verdict, read_terms
from seqsim.studies.replay import run_folder
from seqsim.studies.run import Run
from seqsim.studies.study import Study, finish_study, is_study


def resume_run(
    path: PathLike,
    *,
    games: int | str | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    on_error: str | None = None,
    time_limit: float | None = None,
    start_limit: float | None = None,
    memory_limit: int | str | None = None,
    warnings: int | None = None,
    trust: bool | None = None,
    quiet: bool = False,
) -> Run:
    """Plays what a run lacks, as `seqsim resume` does; `games` extends it to so many a pairing.

    It runs the folder's own copies of the entrants, in the sandbox unless they are trusted.
    """
    return resume_folder(
        path,
        games,
        workers=workers,
        cluster=cluster,
        on_error=on_error,
        time_limit=time_limit,
        start_limit=start_limit,
        memory_limit=memory_limit,
        warnings=warnings,
        trust=trust,
        quiet=quiet,
    ).run


class Resumed(NamedTuple):
    """A finished run, with its verdict if it is a match."""

    run: Run
    match: Match | None

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim resume --json` prints."""
        return self.run.summary() | (self.match.summary() if self.match else {})


def resume_folder(path: PathLike, games: int | str | None, **changes: Any) -> Resumed:
    """Finishes a run. A match goes on to its verdict, or to just so many `games`."""
    opened = run_folder(path)
    terms = read_terms(opened)
    with resumed(opened, games, **changes) as (pool, folder):
        if terms and games is not None:
            terms = terms.model_copy(update={"most_deals": folder.plan.deals})
            terms.save(folder)
        match = play_to_verdict(pool, folder, terms) if terms else None
        return Resumed(finish_run(pool, folder), match)


def resume(path: PathLike, *, games: int | str | None = None, **changes: Any) -> Resumed | Study:
    """Plays what a run or a study lacks. The options are those of `resume_run`."""
    if not is_study(path):
        return resume_folder(path, games, **changes)
    with resumed(StudyFolder.open(user_path(path, "path")), games, **changes) as (pool, folder):
        return finish_study(pool, folder)
