"""A page keeps text as text in both formats, and needs nothing outside itself."""

import base64
import html
import re

import pytest
from markdown_it import MarkdownIt

from seqsim.errors import InputError
from seqsim.report.charts.style import new_chart
from seqsim.report.page import (
    Bullets,
    Chart,
    Code,
    Fold,
    Link,
    Page,
    Paragraph,
    Section,
    TextTable,
)
from seqsim.report.render.files import write_page
from tests.report.fields import ODD_NAMES

TEXTS = (
    *ODD_NAMES,
    "*a*",
    "_a_",
    "`a`",
    "1. a",
    "- a",
    "---",
    "# a",
    "> a",
    "~~a~~",
    "&lt;",
    "a\\",
)


def draw_empty():
    return new_chart("a", "b", 1)[0]


def page_of(*blocks):
    return Page("Title", [], [Section("Section", blocks)])


def page_full_of(text):
    blocks = [
        Paragraph(text),
        Bullets([text]),
        TextTable([text], [[text]]),
        Link(text, 7, 3),
    ]
    return Page(text, [text], [Section(text, [*blocks, Fold(text, [Code(text)])])], subtitle=text)


def texts_in(markup):
    return [html.unescape(text).strip() for text in re.split("<[^>]*>", markup) if text.strip()]


@pytest.mark.parametrize("text", TEXTS)
def test_text_stays_text(text, tmp_path):
    body = write_page(page_full_of(text), tmp_path).read_text("utf-8").partition("<body>")[2]
    markdown = (tmp_path / "report.md").read_text("utf-8")
    rendered = MarkdownIt().enable(["table", "strikethrough"]).render(markdown)
    assert texts_in(body) == texts_in(rendered) == [text] * 11
    assert 'href="#game-7"' in body
    assert 'href="report.html#game-7&amp;move=3"' in rendered


def test_githubs_own_markup_is_escaped_too(tmp_path):
    page = page_of(Paragraph("$x^$ :smile: https://a.example www.a.example snake_case"))
    markdown = write_page(page, tmp_path, html=False).read_text()
    assert r"\$x^\$ \:smile: https\://a.example www\.a.example snake_case" in markdown


def test_code_cannot_close_its_own_fence(tmp_path):
    markdown = write_page(page_of(Code("```\n<i>")), tmp_path, html=False).read_text()
    assert "<code>```\n&lt;i&gt;\n</code>" in MarkdownIt().render(markdown)


def test_a_chart_is_inside_the_html_and_beside_the_markdown(tmp_path):
    path = write_page(page_of(Chart("empty", draw_empty, 'A "b"')), tmp_path, "x")
    picture = base64.b64encode((tmp_path / "charts/empty.png").read_bytes()).decode()
    assert path == tmp_path / "x.html"
    assert f'<img alt="a. A &#34;b&#34;" src="data:image/png;base64,{picture}">' in path.read_text()
    assert '![a. A "b"](charts/empty.png)' in (tmp_path / "x.md").read_text()


def test_a_folded_chart_is_written_too(tmp_path):
    path = write_page(page_of(Fold("More", [Chart("empty", draw_empty, "b")])), tmp_path)
    assert (tmp_path / "charts/empty.png").is_file()
    assert re.search("<details><summary>More</summary>.*<img.*</details>", path.read_text(), re.S)
    assert (
        (tmp_path / "report.md")
        .read_text()
        .endswith("<details><summary>More</summary>\n\n![a. b](charts/empty.png)\n\n</details>\n")
    )


def test_markdown_can_be_written_alone(tmp_path):
    assert write_page(page_of(), tmp_path, "README", html=False) == tmp_path / "README.md"
    assert [path.name for path in tmp_path.iterdir()] == ["README.md"]


def test_two_charts_cannot_share_a_file(tmp_path):
    chart = Chart("twice", draw_empty, "")
    with pytest.raises(ValueError, match="twice"):
        write_page(page_of(chart, chart), tmp_path)


def test_a_file_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "report.md").mkdir()
    with pytest.raises(InputError, match=r"report\.md cannot be written"):
        write_page(page_of(), tmp_path)
