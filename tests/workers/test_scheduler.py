from concurrent.futures import Executor, Future
from types import SimpleNamespace

import numpy as np
import pytest

from seqsim.plans.played import Fault, Played
from seqsim.plans.seatings import Block, Numbering
from seqsim.workers.messages import CannotPlayError, WorkerLostError
from seqsim.workers.scheduler import (
    CHUNK_SECONDS,
    FAILURES_TO_WITHDRAW,
    MOST_GAMES_IN_CHUNK,
    Scheduler,
    SlotLostError,
)


class AtOnce(Executor):
    def submit(self, work, *arguments):
        future = Future()
        try:
            future.set_result(work(*arguments))
        except Exception as error:
            future.set_exception(error)
        return future


class Slot:
    """Takes no time, but reports some. It first meets the errors that it is given."""

    games_done = 0

    def __init__(self, seconds_a_game=0.001, in_play=(), in_loading=(), faults=()):
        self.seconds_a_game, self.faults, self.chunks = seconds_a_game, faults, []
        self.in_play, self.in_loading = list(in_play), list(in_loading)

    def prepare(self, job, chunk):
        if self.in_loading:
            raise self.in_loading.pop(0)

    def play(self, job, chunk):
        if self.in_play:
            raise self.in_play.pop(0)
        self.chunks.append(chunk)
        deals, seatings = chunk.block
        games = np.add.outer(np.array(deals) * job.numbering.seatings, seatings).ravel()
        faults = [fault for fault in self.faults if fault.game in games]
        seconds = self.seconds_a_game * len(games)
        return Played(games, None, None, None, faults=faults, seconds=seconds)

    @property
    def sizes(self):
        return [chunk.block.games for chunk in self.chunks]


def play(*slots, deals=(range(100),), seatings=2, stops=True, absent_for=0, processes=False):
    job = SimpleNamespace(
        numbering=Numbering(seatings), stops_at_fault=stops, needs_processes=processes, sides=2
    )
    plan = SimpleNamespace(
        numbered_seatings=[[0, 1], [1, 0]] * seatings, withdrawal_causes={}, takes_luck=False
    )
    seen = SimpleNamespace(games=[], withdrawn=[], tick=lambda games: None)
    seen.take = lambda played: seen.games.extend(played.games.tolist())
    seen.withdraw = seen.withdrawn.append
    blocks = [Block(each, range(seatings)) for each in deals]
    seen.scheduler = Scheduler(plan, job, blocks, seen, may_withdraw=True)
    empty_looks = iter([()] * absent_for)
    seen.scheduler.run(lambda: next(empty_looks, slots), AtOnce())
    seen.games.sort()
    return seen


@pytest.mark.parametrize("processes", [False, True])
def test_just_the_missing_games_are_played_once_each(processes):
    gaps = [range(900, 5_000), range(3), range(7, 7), range(10, 400)]
    seen = play(Slot(), Slot(), Slot(0.1), deals=gaps, seatings=6, processes=processes)
    assert seen.games == sorted(6 * deal + n for gap in gaps for deal in gap for n in range(6))


def test_each_slot_gets_chunks_that_suit_its_own_speed():
    fastest, fast, slow, slowest = Slot(1e-9), Slot(2**-10), Slot(2**-4), Slot(60)
    play(fastest, fast, slow, deals=[range(400_000)])
    play(slowest, deals=[range(9)])
    assert max(fastest.sizes) == MOST_GAMES_IN_CHUNK
    assert max(fast.sizes) == CHUNK_SECONDS * 2**10
    assert max(slow.sizes) == CHUNK_SECONDS * 2**4
    assert set(slowest.sizes) == {1}


def test_one_deal_of_ninety_slow_bots_is_shared_out_a_game_at_a_time():
    slots = [Slot(60) for _ in range(8)]
    assert len(play(*slots, deals=[range(1)], seatings=90 * 89, processes=True).games) == 8010
    assert {size for slot in slots for size in slot.sizes} == {1}
    assert min(len(slot.sizes) for slot in slots) == 1001


def test_the_run_waits_for_slots():
    assert play(Slot(), absent_for=2).games == list(range(200))


@pytest.mark.parametrize(
    "slots",
    [
        [Slot(in_play=[SlotLostError()] * 50)],
        [Slot(in_play=[WorkerLostError(False)]) for _ in range(40)],
        [Slot(in_play=[WorkerLostError(False, 0, 1)]) for _ in range(40)],
    ],
    ids=["machines are lost", "all are killed idle", "all are killed thinking"],
)
def test_no_strategy_is_suspected_when(slots):
    seen = play(*slots)
    assert seen.games == list(range(200))
    assert not seen.scheduler.first_faults
    assert not any(chunk.apart for slot in slots for chunk in slot.chunks)


@pytest.mark.parametrize(
    "losses", [[WorkerLostError(True, 1, 0)], [WorkerLostError(False, 1, 0)] * 2]
)
def test_whoever_hangs_or_keeps_crashing_a_worker_gets_a_process_of_its_own(losses):
    slot = Slot(in_play=losses)
    assert not play(slot).scheduler.first_faults
    assert {chunk.apart for chunk in slot.chunks} == {frozenset({1})}


def test_a_fault_stops_the_run_after_the_games_before_it():
    seen = play(Slot(60, faults=[Fault("error", "", 1, 7)]), processes=True)
    assert (seen.scheduler.fatal.entrant, seen.scheduler.fatal.game) == (1, 7)
    assert seen.games == list(range(8))


@pytest.mark.parametrize("hangs", range(FAILURES_TO_WITHDRAW - 1, FAILURES_TO_WITHDRAW + 2))
def test_an_entrant_is_withdrawn_once_when_it_keeps_hanging(hangs):
    seen = play(Slot(faults=[Fault("hang", "", 1, game) for game in range(hangs)]), stops=False)
    assert [fault.entrant for fault in seen.withdrawn] == [1] * (hangs >= FAILURES_TO_WITHDRAW)
    assert seen.games == list(range(200))


def test_workers_that_never_start_halt_the_run():
    with pytest.raises(CannotPlayError, match="keep dying"):
        play(Slot(in_loading=[WorkerLostError(False)] * 100))
