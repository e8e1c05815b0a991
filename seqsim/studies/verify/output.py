"""Writes a verification into a folder."""

from pathlib import Path

import polars as pl

from seqsim.games.spec import find_game
from seqsim.report.page import Page
from seqsim.report.render.csv_file import write_csv
from seqsim.report.render.files import write_page
from seqsim.report.run.odds_sections import LINES_NAME
from seqsim.rules.cells import cell_name
from seqsim.studies.verify.frames import checks_frame
from seqsim.studies.verify.page import CLAIMS_NAME
from seqsim.studies.verify.verification import Verification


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
