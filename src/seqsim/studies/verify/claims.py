"""Checks a game's odds, and gives the result as frames and files."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any

import polars as pl

from seqsim.files import PathLike, out_folder
from seqsim.games.rulebook import BoardSource, RulesSource, Settings
from seqsim.games.spec import find_game
from seqsim.plans.options import Conditions, TableOptions, parse_count
from seqsim.progress import Progress
from seqsim.report.page import Page
from seqsim.report.render.csv_file import write_csv
from seqsim.report.render.files import write_page
from seqsim.report.run.odds_sections import (
    LINES_NAME,
    meaning_of,
)
from seqsim.rules.cards import cell_name
from seqsim.runs.folder import check_unused, new_folder
from seqsim.studies.result import Result
from seqsim.studies.verify.page import CLAIMS_NAME, verification_page
from seqsim.studies.verify.verification import Check, Verification, verify

_SCHEMA = {
    "id": pl.String,
    "meaning": pl.String,
    **dict.fromkeys(("claimed", "exact", "simulated", "low", "high"), pl.Float64),
    "holds": pl.Boolean,
    "numerator": pl.String,  # Too large, at times, for any integer column.
    "denominator": pl.String,
}


def checks_frame(checks: Iterable[Check]) -> pl.DataFrame:
    """A row for each check, with its exact value also as a fraction."""
    rows = []
    for check in checks:
        exact = Fraction(check.truth.exact)
        fraction = {"numerator": str(exact.numerator), "denominator": str(exact.denominator)}
        rows.append(check.summary() | fraction | {"meaning": meaning_of(check.truth)})
    return pl.DataFrame(rows, schema=_SCHEMA)


def write_verification(verification: Verification, page: Page, folder: Path) -> None:
    """Writes the report with its charts, and each table as CSV."""
    write_page(page, folder)
    write_csv(checks_frame(verification.checks.values()), folder / "checks.csv")
    if verification.odds.claims:
        write_csv(checks_frame(verification.headline), folder / f"{CLAIMS_NAME}.csv")
    for table in verification.odds.tables:
        chances = [chance for column in table.columns.values() for chance in column]
        checks = [verification.checks[chance.id] for chance in chances]
        write_csv(checks_frame(checks), folder / f"{table.name}.csv")
    rules = verification.setup.rules
    if board := find_game(rules.game).board(rules):
        faces = [face for row in board.faces for face in row]
        cells = [cell_name(*divmod(cell, board.geometry.width)) for cell in range(len(faces))]
        lines = {"cell": cells, "face": faces, "lines": verification.odds.lines_through}
        write_csv(pl.DataFrame(lines), folder / f"{LINES_NAME}.csv")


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
    verification = verify(setup, count, conditions.workers, Progress(conditions.quiet))
    page = verification_page(verification)
    with new_folder(out, "verify") as path:
        write_verification(verification, page, path)
    return VerifyResult(verification, page, path)
