"""Plays a plan's deals: into a run's folder, or into memory."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import polars as pl

from seqsim.engine.heartbeat import NOBODY
from seqsim.errors import InputError, RunError
from seqsim.files import PARTIAL_SUFFIX
from seqsim.interrupts import interrupts_held
from seqsim.plugins.copies import as_hashed
from seqsim.plugins.source import local_name, read_source
from seqsim.runs.folder import LOG_FILE, RunFolder
from seqsim.runs.plan import Plan, PlannedRun
from seqsim.runs.played import Fault, Played
from seqsim.runs.rows import RowMaker
from seqsim.runs.store import RowWriter, file_name
from seqsim.shell import command
from seqsim.tournament.planning import withdrawal
from seqsim.tournament.reusing import Reuse
from seqsim.wording import counted
from seqsim.workers.messages import CannotPlayError
from seqsim.workers.pool import WorkerPool

_MOST_FILES_NAMED = 10


class _MemorySink:
    """Turns what workers play into rows, and keeps the progress bar moving."""

    def __init__(self, pool: WorkerPool, plan: Plan) -> None:
        self._pool, self._plan = pool, plan
        self._make_rows = RowMaker(plan)
        self.frames: list[pl.DataFrame] = []

    def earlier_games(self, deals: range) -> Played | None:
        return None

    def keep(self, deals: range, rows: pl.DataFrame) -> None:
        self.frames.append(rows)

    def take(self, played: Played) -> None:
        rows = self._make_rows(played)
        self.keep(played.deals, rows)
        self._pool.progress.add(len(rows))

    def withdraw(self, fault: Fault) -> None:
        sentence = f"{self._plan.names[fault.entrant]} is withdrawn: {withdrawal(fault).reason}"
        self._pool.progress.notice(sentence)
        self._pool.log.note(sentence)

    def tick(self, games_under_way: int) -> None:
        self._pool.progress.show(games_under_way)


class _FolderSink(_MemorySink):
    """Stores the rows, and any withdrawal, in a run's folder."""

    def __init__(self, pool: WorkerPool, folder: RunFolder, reuse: Reuse | None) -> None:
        super().__init__(pool, folder.plan)
        self._folder, self._reuse = folder, reuse
        self.writer = RowWriter(folder.games, folder.plan)
        self.reused = 0

    def earlier_games(self, deals: range) -> Played | None:
        return self._reuse.games_of(deals) if self._reuse and self._reuse.is_possible else None

    def take(self, played: Played) -> None:
        super().take(played)
        self.reused += played.reused

    def keep(self, deals: range, rows: pl.DataFrame) -> None:
        self.writer.add(deals, rows)

    def withdraw(self, fault: Fault) -> None:
        plan = self._folder.plan
        withdrawn = plan.withdrawn | {plan.names[fault.entrant]: withdrawal(fault)}
        self._folder.save(plan.model_copy(update={"withdrawn": withdrawn}))
        super().withdraw(fault)

    def tick(self, games_under_way: int) -> None:
        self.writer.save()
        super().tick(games_under_way)


def play_rows(
    pool: WorkerPool, planned: PlannedRun, deals: range
) -> tuple[pl.DataFrame, list[Fault]]:
    """The rows of some deals, with each entrant's first fault. Nothing is stored.

    If the plan stops at a fault, the rows end before it, and may be an empty frame.
    """
    sink = _MemorySink(pool, planned.plan)
    with pool.progress.counting(len(planned.plan.numbering.games(deals))):
        scheduler = pool.play(planned, [deals], sink)
    rows = pl.concat(sink.frames).sort("game") if sink.frames else pl.DataFrame()
    return rows, sorted(scheduler.first_faults.values(), key=lambda fault: fault.game)


def clear_damage(folder: RunFolder, say: Callable[[str], None]) -> None:
    """Sets aside the files that cannot be counted, and names them and those that are missing."""
    inventory = folder.inventory
    for leftover in folder.games.glob(f".*{PARTIAL_SUFFIX}"):
        leftover.unlink(missing_ok=True)  # macOS removes a file's `._` twin with it.
    for path, fault in inventory.damaged.items():
        names = (f"{path.name}.damaged{copy or ''}" for copy in count())
        aside = path.replace(next(new for new in map(path.with_name, names) if not new.exists()))
        say(f"{path} {fault}, so it does not count. It is kept as {aside.name}.")
    folder.inventory = replace(inventory, damaged={})
    for gap in inventory.missing[:_MOST_FILES_NAMED]:
        path = folder.games / file_name(gap.start)
        say(f"{path} is missing: deals {gap.start:,} to {gap[-1]:,} are still to play.")
    if more := len(inventory.missing[_MOST_FILES_NAMED:]):
        say(f"So {'is' if more == 1 else 'are'} {counted(more, 'more file')}.")


def mention_edited(folder: RunFolder, say: Callable[[str], None]) -> None:
    """Names the plug-ins whose own files are no longer those that the run has a copy of."""
    for entrant in folder.plan.members:
        if not entrant.path:
            continue
        with suppress(InputError, RuntimeError):  # It has gone, or was under another's home.
            original = read_source(Path(local_name(entrant.path)).expanduser())
            saved = folder.planned().sources[entrant.hash].without_litter()
            if not as_hashed(original, entrant.file, saved.digest):
                say(
                    f"{entrant.path} has changed since the run began. The run's saved copy is what "
                    "plays; to try the new one, start a new run."
                )


def play_missing(pool: WorkerPool, folder: RunFolder, reuse: Reuse | None = None) -> None:
    """Plays and stores the deals that a folder lacks. The caller holds the folder's lock."""
    plan, missing = folder.plan, folder.inventory.missing
    if not missing:
        return
    planned, sink = folder.planned(), _FolderSink(pool, folder, reuse)
    games = counted(sum(len(plan.numbering.games(deals)) for deals in missing), "game")
    pool.log.write_to(folder.path / LOG_FILE)
    pool.log.note(f"playing {games} of {plan.rules.name} with seed {plan.seed}")
    try:
        scheduler = pool.play(planned, missing, sink)
    except CannotPlayError as error:
        pool.log.note(str(error))
        resume = folder.resume_command()
        raise RunError(f"{error}\nThe games stored so far are kept. To go on: {resume}") from None
    finally:
        with interrupts_held():
            sink.writer.save(everything=True)
            folder.inventory = folder.inventory.with_files(sink.writer.written)
            if sink.reused:
                folder.save(folder.plan.model_copy(update={"reused": sink.reused}))
    if fatal := scheduler.fatal:
        pool.log.note(fault_report(folder, fatal))
        resume = folder.resume_command("--on-error", "forfeit")
        raise RunError(
            f"{fault_report(folder, fatal)}\n"
            f"The finished games are kept. To go on, with such games as forfeits: {resume}"
        )
    for _, fault in sorted(scheduler.first_faults.items()):
        if fault.game != NOBODY:
            pool.log.note(fault_report(folder, fault))
            pool.progress.notice(fault_report(folder, fault))
    pool.log.note("finished")


def fault_report(folder: RunFolder, fault: Fault) -> str:
    """Who failed, where and why, and how to see it happen."""
    name = folder.plan.names[fault.entrant]
    if fault.game == NOBODY:
        return f"{name} will not load: {fault.detail}"
    return (
        f"{name} failed in game {fault.game} ({fault.cause}): {fault.detail}\n"
        f"To see it again: {command('replay', folder.path, fault.game)}"
    )
