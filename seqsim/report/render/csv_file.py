"""CSV files that a spreadsheet opens as data, never as formulas."""

import re
from collections.abc import Mapping
from pathlib import Path

import polars as pl

from seqsim.stats.results import Results

_FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"


def write_csv(frame: pl.DataFrame, path: Path) -> None:
    """Writes a frame. Lists are joined, and text that could be a formula gets an apostrophe."""
    joined = frame.with_columns(
        pl.selectors.list().cast(pl.List(pl.String)).list.join(", "),
        (pl.selectors.enum() | pl.selectors.categorical()).cast(pl.String),
    )
    safe = joined.with_columns(pl.selectors.string().str.replace(_FORMULA_START, "'${1}"))
    text = safe.rename(lambda name: re.sub(_FORMULA_START, r"'\1", name)).write_csv()
    # Excel needs a byte-order mark to read accents; plain files are kinder to scripts without one.
    path.write_text(text, encoding="utf-8" if text.isascii() else "utf-8-sig", newline="")


def write_standings(results: Results, withdrawn: Mapping[str, str], path: Path) -> None:
    """Writes the standings, with the reason beside each withdrawn entrant."""
    reasons = [withdrawn.get(entrant) for entrant in results.standings["entrant"]]
    write_csv(results.standings.with_columns(pl.Series("withdrawn", reasons, pl.String)), path)
