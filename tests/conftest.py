import os
from contextlib import nullcontext

import pytest

from seqsim.bots.processes.sandbox import why_no_sandbox
from seqsim.plans.options import Conditions
from seqsim.report.render.files import Picture
from seqsim.workers.pool import WorkerPool
from tests import warm_workers

pytest.register_assert_rewrite("tests.support")

# Most tests' bots report through files, and count on the usual seed.
os.environ["SEQSIM_TRUST"] = "1"


@pytest.fixture(scope="session")
def pool():
    """One warm worker for all the tests that need only rows or transcripts."""
    with WorkerPool(Conditions(workers=1, quiet=True)) as shared:
        yield shared


@pytest.fixture(scope="session")
def sandbox():
    if (why := why_no_sandbox()) and not os.environ.get("CI"):
        pytest.skip(f"there is no sandbox: {why}")


@pytest.fixture(scope="session")
def guarded(sandbox):
    """The same as `pool`, for bots that are not trusted."""
    with WorkerPool(Conditions(workers=1, quiet=True, trusts=False)) as shared:
        yield shared


@pytest.fixture
def untrusting(sandbox, monkeypatch):
    """The settings that a user starts with."""
    monkeypatch.delenv("SEQSIM_TRUST")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def shortcuts(request):
    with nullcontext() if request.node.get_closest_marker("in_full") else warm_workers.shortcuts():
        yield


def pytest_sessionfinish():
    warm_workers.end_idle()


@pytest.fixture
def no_charts(monkeypatch):
    """Charts take most of a small report's time."""
    monkeypatch.setattr("seqsim.report.render.files._picture", lambda _: Picture(b"", 6, True, ""))


@pytest.fixture
def hasty_fits(monkeypatch):
    """For a test that needs chances at a new table, but not true ones."""
    monkeypatch.setattr("seqsim.games.sequence.fits.GAMES", 300)
    monkeypatch.setattr("seqsim.games.sequence.fitting.TOLERANCE", 1)
