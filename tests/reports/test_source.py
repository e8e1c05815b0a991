"""The article's prose is refused wherever its figures do not bear it out."""

import polars as pl
import pytest

from reports.source import __main__ as program
from reports.source.article import UnsupportedError, fill_in
from reports.source.figure import Figure
from reports.source.measurements import turning_points
from seqsim.stats.intervals import Interval

PROSE = "{% call given(first.above(0.5)) %}Start, and win {{ first | rate }}.{% endcall %}\n"
TEMPLATE = PROSE + "{{ figures() }}"


def first(value):
    return {"first": Figure("Moving first", Interval(value, value - 0.02, value + 0.02), 2500)}


def test_a_supported_sentence_gets_its_figure_its_interval_and_its_games():
    text = fill_in(TEMPLATE, first(0.54))
    assert text.startswith("Start, and win 54%.")
    assert "| Moving first | 54.0% | 52.0–56.0% | 2,500 |" in text


@pytest.mark.parametrize(
    ("template", "value", "words"),
    [
        (TEMPLATE, 0.51, "No longer supported: Start, and win 51%."),
        (TEMPLATE.replace("first.above(0.5)", ""), 0.54, "No longer supported"),
        ("{{ first | rate }} {{ figures() }}", 0.54, "without a check: Moving first"),
        (PROSE, 0.54, "without its interval: Moving first"),
    ],
)
def test_what_is_unsupported_unchecked_or_bare_is_refused(template, value, words):
    with pytest.raises(UnsupportedError, match=words):
        fill_in(template, first(value))


def test_the_program_fails_and_leaves_the_old_article(tmp_path, monkeypatch):
    (tmp_path / "template").write_text(TEMPLATE)
    (tmp_path / "README.md").write_text("old")
    monkeypatch.setattr(program, "TEMPLATE", tmp_path / "template")
    monkeypatch.setattr(program, "play_study", lambda _lab: (first(0.51), [], {}))
    with pytest.raises(SystemExit, match="Start, and win 51%"):
        program.main(tmp_path)
    assert (tmp_path / "README.md").read_text() == "old"


def test_comparisons_are_of_whole_intervals():
    low, close, high = (first(value)["first"] for value in (0.5, 0.53, 0.55))
    assert high.above(low) and low.below(high)
    assert not close.above(low) and not low.below(close)
    assert high.tops({"a": low, "b": high}) and not high.tops({"a": low, "b": close})
    assert low.near(0.5, 0.03) and not low.near(0.5, 0.01)


def test_turning_points_are_counted_by_game():
    columns = [
        "game",
        "side",
        "do",
        "is_jack",
        "score",
        "sequences0",
        "sequences1",
        "fours0",
        "fours1",
    ]
    rows = [
        (0, 0, "place", False, 0.0, 0, 0, 1, 0),
        (0, 0, "place", False, 0.0, 1, 0, 1, 0),
        (0, 1, "place", True, 1.0, 1, 2, 1, 0),
        (1, 1, "remove", True, 0.0, 0, 0, 0, 1),
        (1, 0, "place", False, 1.0, 1, 0, 0, 1),
        (1, 0, "place", False, 1.0, 2, 0, 0, 1),
    ]
    signs = turning_points(pl.DataFrame(rows, columns, orient="row"))
    assert {name: (each.value, each.games) for name, each in signs.items()} == {
        "first_four": (0, 2),
        "first_sequence": (0.5, 2),
        "more_jacks": (0.5, 2),
        "jack_finish": (0.5, 2),
        "one_away": (0.5, 2),
    }
