"""Checks a game's odds."""

from pathlib import Path
from typing import Any, NamedTuple

from seqsim.files import PathLike
from seqsim.paths import out_folder
from seqsim.progress import Progress
from seqsim.report.page import Page
from seqsim.runs.folder import check_unused, new_folder
from seqsim.runs.options import Conditions, TableOptions, parse_count
from seqsim.studies.verify.verification import Verification, verify


class Verified(NamedTuple):
    """A verification, its report, and the folder that has that."""

    path: Path
    verification: Verification
    page: Page

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim verify --json` prints."""
        found = self.verification
        return {"folder": str(self.path), "seed": found.setup.seed, **found.summary()}


def verify_claims(
    *, games: int | str, out: PathLike | None = None, workers: int | None = None, **table: Any
) -> Verified:
    """Sets quoted figures and the engine against the exact odds, as `seqsim verify` does."""
    setup, count = TableOptions(**table).setup(), parse_count(games)
    conditions = Conditions(workers)
    out = out_folder(out)
    check_unused(out)
    # Imported only now, so that bad input need not wait for matplotlib.
    from seqsim.studies.verify.output import write_verification
    from seqsim.studies.verify.page import verification_page

    verification = verify(setup, count, conditions.workers, Progress())
    page = verification_page(verification)
    with new_folder(out, "verify") as path:
        write_verification(verification, page, path)
    return Verified(path, verification, page)
