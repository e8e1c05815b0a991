import pytest

from seqsim.runs.options import Conditions
from seqsim.workers.pool import WorkerPool

pytest.register_assert_rewrite("tests.support")


@pytest.fixture(scope="session")
def pool():
    """One warm worker for all the tests that need only rows or transcripts."""
    with WorkerPool(Conditions(workers=1, quiet=True)) as shared:
        yield shared


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
