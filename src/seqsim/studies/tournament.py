"""Plays a round robin, or a gauntlet."""

from collections.abc import Mapping
from pathlib import Path

from seqsim.bots.entrants import Entrants
from seqsim.errors import InputError
from seqsim.files import PathLike, out_folder, user_path
from seqsim.games.rulebook import BoardSource, RulesSource, Settings
from seqsim.plans import options
from seqsim.runs.folder import RunFolder, check_unused
from seqsim.runs.planning import plan_run
from seqsim.runs.reusing import Reuse, not_repeating
from seqsim.studies.arguments import entrant_list, settle_seed
from seqsim.studies.life_cycle import finish_run, started
from seqsim.studies.replay import run_folder
from seqsim.studies.run import Run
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
        # In steps, so that the worker is never left long without its next request.
        pool.import_meanwhile("seqsim.report.charts", "seqsim.report.charts.scores")
        planned = plan_run(pool, setup, field, opponents, count)
        reusing = Reuse(planned, earlier) if earlier else None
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
    if (folder := run_folder(path)).plan.league:
        raise InputError(f"{path} is a league, whose deals are its own. Leave out --reuse.")
    return folder
