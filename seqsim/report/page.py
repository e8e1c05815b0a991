"""A report as plain data, and how it is written: one HTML file, Markdown and its charts.

All text is plain. It is escaped for each format here, so callers pass users' labels as they are.
"""

import base64
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import jinja2
from matplotlib.figure import Figure

from seqsim.errors import InputError
from seqsim.files import write_whole
from seqsim.report.charts.style import chart_bytes
from seqsim.report.formats import printable
from seqsim.report.render import markdown

CHARTS_FOLDER = "charts"


@dataclass(frozen=True)
class Paragraph:
    """Some sentences."""

    text: str


@dataclass(frozen=True)
class Bullets:
    """A list."""

    items: Sequence[str]


@dataclass(frozen=True)
class Table:
    """Rows of cells. The `left` columns hold text and wrap; the rest are numbers."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    left: Sequence[int] = (0,)


@dataclass(frozen=True)
class Chart:
    """A figure, saved as `charts/<name>.png`, and what to tell a reader who cannot see it."""

    name: str
    figure: Figure
    description: str


@dataclass(frozen=True)
class Code:
    """Lines to copy as they are."""

    text: str


@dataclass(frozen=True)
class Link:
    """A line that leads to another file, by its path from the page's folder."""

    text: str
    target: str


Block = Paragraph | Bullets | Table | Chart | Code | Link


@dataclass(frozen=True)
class Section:
    """A heading and what stands under it."""

    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Page:
    """A report. It opens with `lead`, the findings, one to an item."""

    title: str
    lead: Sequence[str]
    sections: Sequence[Section]
    subtitle: str = ""


def write_page(page: Page, folder: Path, stem: str = "report", html: bool = True) -> Path:
    """Writes a page's files, and returns the HTML one, or the Markdown if that is all."""
    pictures = _pictures(page)
    files = {_chart_path(name): picture for name, picture in pictures.items()}
    files[f"{stem}.md"] = _as_markdown(page).encode()
    if html:
        files[f"{stem}.html"] = _as_html(page, pictures).encode()
    for name, content in files.items():
        try:
            write_whole(folder / name, content)
        except OSError as error:
            raise InputError(
                f"{folder / name} cannot be written: {error.strerror}. "
                "Put that right, or work on a copy of the folder."
            ) from None
    return folder / f"{stem}.{'html' if html else 'md'}"


def _pictures(page: Page) -> dict[str, bytes]:
    charts = [each for part in page.sections for each in part.blocks if isinstance(each, Chart)]
    if len({chart.name for chart in charts}) < len(charts):
        raise ValueError(f"Two charts share a name: {[chart.name for chart in charts]}")
    return {chart.name: chart_bytes(chart.figure, ".png") for chart in charts}


def _chart_path(name: str) -> str:
    return f"{CHARTS_FOLDER}/{name}.png"


def _as_html(page: Page, pictures: Mapping[str, bytes]) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "render" / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(
        printable=printable, anchor=_anchor, kind=lambda block: type(block).__name__
    )
    encoded = {name: base64.b64encode(picture).decode() for name, picture in pictures.items()}
    return templates.get_template("page.html.jinja").render(page=page, pictures=encoded)


def _anchor(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))


def _as_markdown(page: Page) -> str:
    parts = [
        f"# {markdown.text(page.title)}",
        markdown.text(page.subtitle),
        markdown.bullets(page.lead),
    ]
    for section in page.sections:
        parts += [f"## {markdown.text(section.title)}", *map(_block_markdown, section.blocks)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _block_markdown(block: Block) -> str:
    match block:
        case Paragraph(text):
            return markdown.text(text)
        case Bullets(items):
            return markdown.bullets(items)
        case Table(headers, rows, left):
            return markdown.table(headers, rows, left)
        case Chart(name, _, description):
            return f"![{markdown.text(description)}]({quote(_chart_path(name))})"
        case Code(text):
            return markdown.code(text)
        case Link(text, target):
            return f"[{markdown.text(text)}]({quote(target)})"
