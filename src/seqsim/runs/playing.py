"""Plays a plan's games: into a run's folder, or into memory."""

import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path

import polars as pl

from seqsim.bots.source import read_source
from seqsim.engine.heartbeat import NOBODY
from seqsim.errors import InputError, RunError
from seqsim.interrupts import interrupts_held
from seqsim.plans.plan import Plan
from seqsim.plans.played import NOT_PLAYED, Clock, Fault, Played
from seqsim.plans.seatings import Block
from seqsim.runs.folder import LOG_FILE, LOGS, RunFolder
from seqsim.runs.planning import withdrawal
from seqsim.runs.prints import PrintKeeper
from seqsim.runs.rows import Games, RowMaker, records_of, together
from seqsim.runs.store import Writer
from seqsim.wording import command, counted
from seqsim.workers.messages import CannotPlayError
from seqsim.workers.pool import WorkerPool
from seqsim.workers.scheduler import Supply

_WORTH_TRUSTING = 30.0  # Seconds.
_SECONDS_TO_JUDGE_BY = 2.0
_CROSSING_SECONDS = 0.4e-6  # About what a compiled bot's move costs more in a process of its own.
_IS_FAULTY = ~pl.col("cause").is_in(NOT_PLAYED).fill_null(True)


class MemorySink:
    """Turns what workers play into rows and records, and keeps the progress bar moving."""

    def __init__(self, pool: WorkerPool, plan: Plan, logs: Path | None = None) -> None:
        self._pool, self._plan = pool, plan
        self._make_rows, self._prints = RowMaker(plan), PrintKeeper(plan, logs)
        self.parts: list[Games] = []
        self.stopped: list[Games] = []  # A run that stops at a fault has to meet it again.
        self.clocks: dict[str, Clock] = {}
        self.seconds = 0.0  # Of play, by all workers together.

    def keep(self, games: Games) -> None:
        """Takes games that count."""
        self.parts.append(games)

    def take(self, played: Played) -> None:
        games = Games(self._make_rows(played), records_of(played, self._prints.kept(played.prints)))
        if played.faults and self._plan.on_error == "stop":
            self.stopped.append(games.where(_IS_FAULTY))
            games = games.where(~_IS_FAULTY)
        self.keep(games)
        self.seconds += played.seconds
        for entrant, clock in played.clocks.items():
            name = self._plan.names[entrant]
            self.clocks[name] = clock.plus(self.clocks.get(name, Clock()))
        self._pool.progress.add(len(games.rows))

    def withdraw(self, fault: Fault) -> None:
        sentence = f"{self._plan.names[fault.entrant]} is withdrawn: {withdrawal(fault).reason}"
        self._pool.progress.notice(sentence)
        self._pool.log.note(sentence)

    def tick(self, games_under_way: int) -> None:
        self._pool.progress.show(games_under_way)


class FolderSink(MemorySink):
    """Stores them, and any withdrawal, in a run's folder."""

    def __init__(self, pool: WorkerPool, folder: RunFolder, games: int) -> None:
        super().__init__(pool, folder.plan, folder.path / LOGS)
        self._folder, self._writer, self.clocks = folder, Writer(folder.store), folder.clocks()
        self._prints.log_imports(pool.printed_on_import)
        self._games, self._done, self._began = games, 0, time.monotonic()
        self._moves_before = self._compiled_moves()

    def keep(self, games: Games) -> None:
        self._writer.add(games)
        self._done += len(games.rows)

    def withdraw(self, fault: Fault) -> None:
        plan = self._folder.plan
        withdrawn = plan.withdrawn | {plan.names[fault.entrant]: withdrawal(fault)}
        self._folder.save(plan.model_copy(update={"withdrawn": withdrawn}))
        super().withdraw(fault)

    def tick(self, games_under_way: int) -> None:
        self.save()
        self._mention_trust()
        super().tick(games_under_way)

    def save(self, everything: bool = False) -> None:
        if self._writer.save(everything):
            self._folder.save_clocks(self.clocks)

    def _compiled_moves(self) -> int:
        compiled = (it for it in self._plan.entrants if all(each.compiled for each in it.members))
        return sum(self.clocks.get(entrant.name, Clock()).moves for entrant in compiled)

    def _mention_trust(self) -> None:
        """What linking would save is the time of play that compiled bots did not spend thinking."""
        if self._pool.conditions.trust or not self.clocks or self.seconds < _SECONDS_TO_JUDGE_BY:
            return
        share = (self._compiled_moves() - self._moves_before) * _CROSSING_SECONDS / self.seconds
        to_go = (time.monotonic() - self._began) * (self._games / max(self._done, 1) - 1)
        if min(share, 1) * to_go > _WORTH_TRUSTING:
            self._pool.progress.notice(
                "If these bots are your own, --trust would save more than half a minute: compiled "
                "bots then play at the engine's full speed."
            )


def play_games(
    pool: WorkerPool, planned: Plan, blocks: list[Block], may_withdraw: bool = True
) -> tuple[MemorySink, list[Fault]]:
    """Plays some games, and gives each entrant's first fault too. Nothing is stored."""
    sink = MemorySink(pool, planned)
    with pool.progress.counting(sum(block.games for block in blocks)):
        scheduler = pool.play(planned, blocks, sink, may_withdraw)
    return sink, sorted(scheduler.first_faults.values(), key=lambda fault: fault.game)


def every_seating(plan: Plan, deals: range) -> list[Block]:
    """Some whole deals."""
    return [Block(deals, range(len(plan.seatings)))]


def play_rows(pool: WorkerPool, planned: Plan, deals: range) -> tuple[pl.DataFrame, list[Fault]]:
    """The rows of some deals. If the plan stops at a fault, they are only some of those."""
    sink, faults = play_games(pool, planned, every_seating(planned, deals))
    return together(sink.parts).rows if sink.parts else pl.DataFrame(), faults


def clear_damage(folder: RunFolder, say: Callable[[str], None]) -> None:
    """Sets aside the files that cannot be counted, and names them and those that are missing."""
    store = folder.store
    while store.damaged:
        path, fault = store.damaged.popitem()
        names = (f"{path.name}.damaged{copy or ''}" for copy in count())
        aside = path.replace(next(new for new in map(path.with_name, names) if not new.exists()))
        say(f"{path} {fault}, so it does not count. It is kept as {aside.name}.")
    for sentence in store.what_is_missing():
        say(sentence)


def mention_edited(folder: RunFolder, say: Callable[[str], None]) -> None:
    """Names the plug-ins whose own files are no longer those that the run has a copy of."""
    for entrant in folder.plan.members:
        if not entrant.path:
            continue
        with suppress(InputError, RuntimeError):  # It has gone, or was under another's home.
            original = read_source(Path(entrant.path).expanduser())
            if original.digest != entrant.hash:
                say(
                    f"{entrant.path} has changed since the run began. The run's saved copy is what "
                    "plays; to try the new one, start a new run."
                )


def play_missing(pool: WorkerPool, folder: RunFolder) -> None:
    """Plays and stores the games that a folder lacks. The caller holds the folder's lock."""
    if missing := folder.store.missing:
        play_into(pool, folder, FolderSink(pool, folder, sum(it.games for it in missing)), missing)


def play_into(
    pool: WorkerPool,
    folder: RunFolder,
    sink: FolderSink,
    blocks: list[Block],
    supply: Supply | None = None,
) -> None:
    """Plays these games and any that a supply has, and tells of their faults."""
    plan, planned = folder.plan, folder.planned(pool.conditions.trust)
    resume = folder.resume_command(*["--trust"] * pool.conditions.needs_flag)
    pool.log.write_to(folder.path / LOG_FILE)
    games = "a sitting" if supply else counted(sum(block.games for block in blocks), "game")
    pool.log.note(f"playing {games} of {plan.rules.name} with seed {plan.seed}")
    try:
        scheduler = pool.play(planned, blocks, sink, supply=supply)
    except CannotPlayError as error:
        pool.log.note(str(error))
        raise RunError(f"{error}\nThe games stored so far are kept. To go on: {resume}") from None
    finally:
        with interrupts_held():
            sink.save(everything=True)
            folder.store.save_stopped(together(sink.stopped) if sink.stopped else None)
    if fatal := scheduler.fatal:
        pool.log.note(fault_report(folder, fatal))
        raise RunError(
            f"{fault_report(folder, fatal)}\nThe finished games are kept. To go on, with such "
            f"games as forfeits: {resume} --on-error forfeit"
        )
    for _, fault in sorted(scheduler.first_faults.items()):
        if fault.game != NOBODY:
            pool.log.note(fault_report(folder, fault))
            pool.progress.notice(fault_report(folder, fault))
    for name, clock in sink.clocks.items():
        if clock.warnings:
            made = counted(clock.warnings, "random move")
            pool.progress.notice(f"{name} had {made} made for it, as warnings. Its log says why.")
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
