"""Entrants' checkups in words."""

from collections.abc import Sequence

from seqsim.report.formats import interval
from seqsim.report.page import Code, Page, Pairs, Paragraph, Section, Tone
from seqsim.studies.check.checkup import Checkup
from seqsim.wording import counted

_ANSWERS = {True: "yes", False: "NO", None: "not tested"}


def check_page(checkups: Sequence[Checkup], seed: int) -> Page:
    """A section for each entrant, and how many passed if there are several."""
    lead = [passes(checkups) + "."] if len(checkups) > 1 else []
    subtitle = f"Tested against random. Seed {seed}."
    return Page("Strategy checks", lead, list(map(_section, checkups)), subtitle, lead_title="")


def passes(checkups: Sequence[Checkup]) -> str:
    """'2 of 3 passed'."""
    return f"{sum(checkup.passed for checkup in checkups)} of {len(checkups)} passed"


def outcome(checkup: Checkup) -> str:
    """'mine.py: passed'."""
    return f"{checkup.entrant}: {'passed' if checkup.passed else 'FAILED'}"


def _section(checkup: Checkup) -> Section:
    finding = checkup.summary()
    tables = f", at {counted(checkup.tables, 'table size')}" if checkup.tables else ""
    rows = [
        ("Loads", _ANSWERS[finding["loads"]]),
        ("Plays legally", _ANSWERS[finding["legal"]] + tables),
        ("Repeats", _ANSWERS[finding["repeats"]].lower()),
    ]
    if checkup.score:
        rows += [
            ("Against random", f"{interval(checkup.score)} in {counted(checkup.games, 'game')}"),
            ("Speed", f"{checkup.games_per_second:,.0f} of those games a second, on one core"),
        ]
    tones: dict[tuple[int, int], Tone] = {
        (row, 1): "bad" for row, (_, answer) in enumerate(rows) if answer == _ANSWERS[False]
    }
    tests = Pairs(("Test", "Result"), rows, left=(0, 1), tones=tones)
    return Section(
        outcome(checkup),
        [tests, *map(Code, finding["problems"]), *map(Paragraph, finding["notes"])],
    )
