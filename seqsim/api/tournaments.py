"""Plays a tournament, or finishes one."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from seqsim.api.arguments import entrant_list
from seqsim.api.life_cycle import play, resumed, started
from seqsim.api.replay import run_folder
from seqsim.api.run import Run, run_results
from seqsim.api.seeds import settle_seed
from seqsim.errors import InputError
from seqsim.files import PathLike
from seqsim.games.rulebook import BoardSource, RulesSource, Settings
from seqsim.paths import out_folder, user_path
from seqsim.plugins.entrant_text import Entrants
from seqsim.runs import options
from seqsim.runs.folder import RunFolder, check_unused
from seqsim.runs.names import shown_names
from seqsim.studies.match.playing import Match, play_to_verdict
from seqsim.studies.match.terms import read_terms
from seqsim.tournament.planning import plan_run
from seqsim.tournament.repeating import not_repeating
from seqsim.tournament.reusing import Reuse
from seqsim.workers.pool import WorkerPool


def play_tournament(
    entrants: Entrants | Mapping[str, PathLike] = (),
    *,
    games: int | str = options.DEFAULT_GAMES,
    seed: int | str | None = None,
    against: Entrants | Mapping[str, PathLike] = (),
    players: int | None = None,
    sides: int | None = None,
    rules: RulesSource = "classic",
    board: BoardSource | None = None,
    settings: Settings | None = None,
    out: PathLike | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    on_error: str = "stop",
    time_limit: float = options.DEFAULT_TIME_LIMIT,
    start_limit: float | None = None,
    memory_limit: int | str = "2G",
    warnings: int = 1,
    trust: bool | None = None,
    quiet: bool = False,
    reuse: PathLike | Run | None = None,
) -> Run:
    """Plays a round robin into a run folder, as `seqsim tournament` does.

    The arguments are that command's options, with `settings` for `--set`. Bad input raises
    InputError before any game is played; a strategy that fails raises RunError.
    """
    count = options.parse_count(games)
    conditions = options.Conditions(
        workers, cluster, on_error, time_limit, quiet, start_limit, memory_limit, warnings, trust
    )
    field, opponents = entrant_list(entrants, "entrants"), entrant_list(against, "against")
    out = out_folder(out)
    check_unused(out)
    earlier = None if reuse is None else _run_to_reuse(reuse, out)
    seed = earlier.plan.seed if earlier and seed is None else seed
    seed = settle_seed(seed, [*field, *opponents], conditions.trust, quiet)
    setup = options.TableOptions(seed, players, sides, rules, board, settings).setup()
    with WorkerPool(conditions) as pool:
        pool.import_meanwhile("seqsim.report.charts.scores", "scipy.special", "rich.table")
        planned = plan_run(pool, setup, field, opponents, count)
        reusing = Reuse(planned.plan, earlier) if earlier else None
        for sentence in reusing.outlook() if reusing else ():
            pool.progress.notice(sentence)
        fill = reusing.copy_into if reusing else None
        with started(pool, out, "", lambda path: RunFolder.create(path, planned, fill)) as folder:
            if names := not_repeating(pool, folder):
                folder.save(folder.plan.model_copy(update={"not_repeating": names}))
            run = finish_run(pool, folder)
        for sentence in reusing.outcome(folder.plan.reused) if reusing else ():
            pool.progress.notice(sentence)
        return run


def _run_to_reuse(reuse: PathLike | Run, out: Path | None) -> RunFolder:
    path = reuse.path if isinstance(reuse, Run) else user_path(reuse, "reuse")
    if out and out.resolve().is_relative_to(path.resolve()):
        raise InputError(f"--reuse leaves {path} as it is. Give --out a folder outside it.")
    return run_folder(path)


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


def finish_run(pool: WorkerPool, folder: RunFolder) -> Run:
    """Plays a locked run to its end, and writes its standings and charts."""
    [run] = play(pool, folder)
    # Imported only now, since matplotlib would hold up the first game.
    from seqsim.report.charts.fonts import font_cautions
    from seqsim.report.charts.scores import write_charts

    write_charts(run_results(run).renamed(shown_names(folder.plan)), folder.path / "charts")
    for caution in font_cautions(folder.plan.names):
        pool.progress.notice(caution)
    return run
