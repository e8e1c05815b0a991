"""A page on the terminal."""

import io

import pytest
from rich.console import Console

from seqsim.report.page import (
    Bullets,
    Chart,
    Code,
    Definitions,
    Link,
    Note,
    Page,
    Section,
    TextTable,
)
from seqsim.report.render.terminal import print_page
from tests.report.fields import ODD_NAMES


def printed(*sections, lead=(), **options):
    console = Console(file=io.StringIO(), width=80, **options)
    print_page(console, Page("Title", lead, sections, "Subtitle"))
    return console.file.getvalue()


@pytest.mark.parametrize("text", ODD_NAMES)
def test_text_stays_text(text):
    tables = [TextTable([text], [[text]]), Definitions("abc", [[text] * 3])]
    blocks = [Note(text), Bullets([text]), Code(text), Link(text, "a.html"), *tables]
    assert printed(Section(text, blocks), lead=[text]).count(text) == 11


def test_charts_are_not_drawn_and_the_findings_come_last():
    charts = Section("Charts", [Chart("chart", pytest.fail, "")])
    assert printed(charts, lead=["It pays."]) == "Subtitle\n\nFindings\nIt pays.\n"


def test_a_tone_colours_its_own_cell():
    table = TextTable(["Tip", "Verdict"], [["1", "helps"]], (0, 1), {(0, 1): "good"})
    text = printed(Section("Tips", [table]), force_terminal=True, color_system="standard")
    assert text.count("\x1b[36m") == text.count("\x1b[36mhelps") == 1
