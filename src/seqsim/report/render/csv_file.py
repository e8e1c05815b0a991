"""CSV files that a spreadsheet opens as data, never as formulas."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import BinaryIO

import polars as pl

from seqsim.files import write_whole
from seqsim.stats.results import Results

# A spreadsheet that is set to another separator starts a cell after each one, quotes or not.
_FORMULA_START = r"""(^|[,;|\t\r\n])([ "]*[=+\-@])"""
_HIDDEN_START = r"^(\s+[=+\-@]|[\t\r])"


def write_csv(frame: pl.DataFrame, path: Path) -> None:
    """Writes a frame. Lists are joined, and text that could be a formula gets an apostrophe."""
    joined = frame.with_columns(
        pl.col(pl.List(pl.String)).list.join(", "),
        pl.col(pl.Enum, pl.Categorical).cast(pl.String),
    )
    safe = joined.with_columns(_as_text(pl.selectors.string()))
    names = pl.select(_as_text(pl.lit(pl.Series(safe.columns)))).to_series()
    text = safe.rename(dict(zip(safe.columns, names, strict=True))).write_csv()
    # Excel needs a byte-order mark to read accents; plain files are kinder to scripts without one.
    write_whole(path, text.encode("utf-8" if text.isascii() else "utf-8-sig"))


def stream_csv(frames: Iterable[pl.DataFrame], file: BinaryIO) -> None:
    """The same for frames of one schema, whose text is all in enums, and so is looked at once."""
    for number, frame in enumerate(frames):
        labels = {
            name: pl.select(_as_text(pl.lit(kind.categories))).to_series()
            for name, kind in frame.schema.items()
            if isinstance(kind, pl.Enum)
        }
        is_ascii = all(text.isascii() for texts in labels.values() for text in texts)
        safe = (
            texts.gather(frame[name].to_physical()).alias(name) for name, texts in labels.items()
        )
        is_first = number == 0
        frame.with_columns(safe).write_csv(
            file, include_header=is_first, include_bom=is_first and not is_ascii
        )


def _as_text(cells: pl.Expr) -> pl.Expr:
    return cells.str.replace(_HIDDEN_START, "'${1}").str.replace_all(_FORMULA_START, "${1}'${2}")


def write_standings(results: Results, withdrawn: Mapping[str, str], path: Path) -> None:
    """Writes the standings, with the reason beside each withdrawn entrant."""
    reasons = [withdrawn.get(entrant) for entrant in results.standings["entrant"]]
    write_csv(results.standings.with_columns(pl.Series("withdrawn", reasons, pl.String)), path)
