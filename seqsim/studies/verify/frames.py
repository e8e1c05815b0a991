"""Checks as a frame."""

from collections.abc import Iterable
from fractions import Fraction

import polars as pl

from seqsim.report.run.odds_sections import meaning_of
from seqsim.studies.verify.verification import Check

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
