"""CSV files hold data, never formulas."""

from unittest import mock

import polars as pl
import pytest

from seqsim.report.render.csv_file import write_csv, write_standings
from tests.report.fields import field


@pytest.mark.parametrize("text", ["=1+1", "+1", "-x", "@SUM(1)", " =1", "\tx"])
def test_formulas_become_text_and_numbers_stay_numbers(text, tmp_path):
    frame = pl.DataFrame({text: [text], "list": [[text, "Zoë"]], "elo": [-1.5]})
    write_csv(frame.with_columns(enum=pl.lit(text, pl.Enum([text]))), tmp_path / "table.csv")
    safe = f"'{text}"
    assert pl.read_csv(tmp_path / "table.csv").to_dicts() == [
        {safe: safe, "list": f"{safe}, Zoë", "elo": -1.5, "enum": safe}
    ]


def test_standings_say_why_an_entrant_was_withdrawn(tmp_path):
    write_standings(field("forfeited"), {"broken": "it will not load"}, tmp_path / "table.csv")
    assert pl.read_csv(tmp_path / "table.csv").select("entrant", "score", "withdrawn").rows() == [
        ("greedy", 1, None),
        ("broken", 0, "it will not load"),
    ]


@pytest.mark.parametrize("separator", ",;|\t\n\r")
def test_no_separator_starts_a_formula(separator, tmp_path):
    text, safe = (f"a{separator}{cell}{separator}b" for cell in ("=1+1", "'=1+1"))
    write_csv(pl.DataFrame({text: [text]}), tmp_path / "table.csv")
    assert pl.read_csv(tmp_path / "table.csv").to_dicts() == [{safe: safe}]


def test_a_file_is_whole_or_absent(tmp_path):
    with mock.patch("os.fsync", side_effect=KeyboardInterrupt), pytest.raises(KeyboardInterrupt):
        write_csv(pl.DataFrame({"a": [1]}), tmp_path / "table.csv")
    assert not any(tmp_path.iterdir())
