"""Checks a game's odds."""

from pathlib import Path
from typing import Any

import polars as pl

from seqsim.api.result import Result
from seqsim.files import PathLike
from seqsim.games.rulebook import BoardSource, RulesSource, Settings
from seqsim.paths import out_folder
from seqsim.progress import Progress
from seqsim.report.page import Page
from seqsim.runs.folder import check_unused, new_folder
from seqsim.runs.options import Conditions, TableOptions, parse_count
from seqsim.studies.verify.frames import checks_frame
from seqsim.studies.verify.verification import Verification, verify


class VerifyResult(Result):
    """What `verify_claims` found."""

    def __init__(self, verification: Verification, page: Page, path: Path) -> None:
        self._verification, self._report, self._path = verification, page, path

    @property
    def holds(self) -> bool:
        """Whether every check does."""
        return not self._verification.failures

    @property
    def table(self) -> pl.DataFrame:
        """A row for each of the guide's claims, or where it makes none, the game's own figures."""
        return checks_frame(self._verification.headline)

    @property
    def checks(self) -> pl.DataFrame:
        """Those rows, and one for every other check on the engine."""
        return checks_frame(self._verification.checks.values())

    @property
    def path(self) -> Path:
        """The folder of the report."""
        return self._path

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim verify --json` prints."""
        found = self._verification
        return {"folder": str(self.path), "seed": found.setup.seed, **found.summary()}

    def _page(self) -> Page:
        return self._report

    def _footer(self) -> str:
        return f"The report, its charts and CSV files are in {self.path}"

    def _brief(self) -> str:
        checks, failures = self._verification.checks, self._verification.failures
        return f"{self.path}: {len(checks) - len(failures)} of {len(checks)} checks hold"


def verify_claims(
    *,
    games: int | str = 1_000_000,
    seed: int | str = 0,
    players: int | None = None,
    sides: int | None = None,
    rules: RulesSource = "classic",
    board: BoardSource | None = None,
    settings: Settings | None = None,
    out: PathLike | None = None,
    workers: int | None = None,
    quiet: bool = False,
) -> VerifyResult:
    """Sets quoted figures and the engine against the exact odds, as `seqsim verify` does.

    A check that fails raises nothing: see `holds`.
    """
    setup = TableOptions(seed, players, sides, rules, board, settings).setup()
    count = parse_count(games)
    conditions = Conditions(workers, quiet=quiet)
    out = out_folder(out)
    check_unused(out)
    # Imported only now, so that bad input need not wait for matplotlib.
    from seqsim.studies.verify.output import write_verification
    from seqsim.studies.verify.page import verification_page

    verification = verify(setup, count, conditions.workers, Progress(conditions.quiet))
    page = verification_page(verification)
    with new_folder(out, "verify") as path:
        write_verification(verification, page, path)
    return VerifyResult(verification, page, path)
