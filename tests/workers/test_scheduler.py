import signal
from concurrent.futures import Executor, Future
from types import SimpleNamespace

import pytest

from seqsim.runs.numbering import Numbering
from seqsim.runs.played import Fault, Played
from seqsim.workers.messages import CannotPlayError, WorkerFailedError
from seqsim.workers.process import ChildDiedError
from seqsim.workers.scheduler import (
    CHUNK_SECONDS,
    FAILURES_TO_WITHDRAW,
    MOST_GAMES_IN_CHUNK,
    Scheduler,
    SlotLostError,
)

SEATINGS = 2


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

    def __init__(self, seconds_a_deal=0.001, in_play=(), in_loading=()):
        self.seconds_a_deal, self.sizes = seconds_a_deal, []
        self.in_play, self.in_loading = list(in_play), list(in_loading)

    def prepare(self, job, chunk):
        if self.in_loading and (error := self.in_loading.pop(0)):
            raise error

    def play(self, job, chunk):
        if self.in_play and (error := self.in_play.pop(0)):
            raise error
        self.sizes.append(len(chunk.deals))
        return Played(chunk.deals, None, None, None, [], self.seconds_a_deal * len(chunk.deals))


def crash(how="SIGSEGV", **where):
    death = ChildDiedError(-signal.Signals[how])
    return WorkerFailedError(Fault("crash", str(death), killed=death.was_killed, **where))


def play(*slots, deals=(range(100),), stops=True, absent_for=0):
    job = SimpleNamespace(numbering=Numbering(SEATINGS), stops_at_fault=stops)
    seen = SimpleNamespace(deals=[], withdrawn=[], tick=lambda games: None)
    seen.take = lambda played: seen.deals.extend(played.deals)
    seen.earlier_games = lambda deals: None
    seen.withdraw = seen.withdrawn.append
    seen.scheduler = Scheduler(job, deals, {}, seen)
    empty_looks = iter([()] * absent_for)
    seen.scheduler.run(lambda: next(empty_looks, slots), AtOnce())
    seen.deals.sort()
    return seen


def test_just_the_missing_deals_are_played_once_each():
    gaps = [range(900, 5_000), range(3), range(7, 7), range(10, 400)]
    assert play(Slot(), Slot(), Slot(), deals=gaps).deals == sorted(d for gap in gaps for d in gap)


def test_each_slot_gets_chunks_that_suit_its_own_speed():
    fastest, fast, slow, slowest = Slot(1e-9), Slot(2**-10), Slot(2**-4), Slot(60)
    play(fastest, fast, slow, slowest, deals=[range(400_000)])
    assert max(fastest.sizes) == MOST_GAMES_IN_CHUNK // SEATINGS
    assert max(fast.sizes) == CHUNK_SECONDS * 2**10
    assert max(slow.sizes) == CHUNK_SECONDS * 2**4
    assert set(slowest.sizes) == {1}


def test_the_run_waits_for_slots():
    assert play(Slot(), absent_for=2).deals == list(range(100))


@pytest.mark.parametrize(
    "slots",
    [
        pytest.param([Slot(in_play=[SlotLostError()] * 50)], id="machines are lost"),
        pytest.param([Slot(in_play=[crash()]) for _ in range(40)], id="all are killed idle"),
        pytest.param(
            [Slot(in_play=[crash(entrant=0, game=game)]) for game in range(40)],
            id="all are killed thinking",
        ),
        pytest.param(
            [Slot(in_loading=[crash(entrant=0)]) for _ in range(40)], id="all are killed loading"
        ),
        pytest.param(
            [Slot(in_play=[crash(entrant=0, game=0, events=move) for move in (3, 9)])],
            id="one is killed twice in a long game",
        ),
        pytest.param(
            [Slot(in_play=[crash("SIGKILL", entrant=0, game=0)] * 2)],
            id="one is killed twice in a long move",
        ),
        pytest.param(
            [Slot(in_loading=[crash(entrant=0), None, crash(entrant=0)], in_play=[crash()])],
            id="one is killed loading, now and then",
        ),
    ],
)
def test_no_strategy_is_blamed_when(slots):
    seen = play(*slots)
    assert seen.deals == list(range(100))
    assert not seen.scheduler.first_faults


@pytest.mark.parametrize(("how", "tries"), [("SIGSEGV", 2), ("SIGKILL", 3)])
def test_a_crash_that_repeats_stops_the_run_after_the_deals_before_it(how, tries):
    seen = play(Slot(in_play=[None, *[crash(how, entrant=1, game=7, events=4)] * tries]))
    assert (seen.scheduler.fatal.entrant, seen.scheduler.fatal.game) == (1, 7)
    assert seen.deals == [0, 1, 2]


@pytest.mark.parametrize(
    "hangs", [FAILURES_TO_WITHDRAW - 1, FAILURES_TO_WITHDRAW, FAILURES_TO_WITHDRAW + 1]
)
def test_an_entrant_is_withdrawn_once_when_it_keeps_hanging(hangs):
    failures = [WorkerFailedError(Fault("hang", "", 1, game)) for game in range(hangs)]
    seen = play(Slot(in_play=failures), stops=False)
    assert [fault.entrant for fault in seen.withdrawn] == [1] * (hangs >= FAILURES_TO_WITHDRAW)
    assert seen.deals == list(range(100))


def test_workers_that_never_start_halt_the_run():
    with pytest.raises(CannotPlayError, match="keep dying"):
        play(Slot(in_loading=[crash()] * 100))
