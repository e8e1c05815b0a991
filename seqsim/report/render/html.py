"""A page as HTML that needs nothing outside itself."""

import re
from base64 import b64encode
from collections.abc import Mapping
from typing import NamedTuple, get_args

import jinja2

from seqsim.report.formats import printable
from seqsim.report.page import Block, Chart, Page


class Picture(NamedTuple):
    """A chart once it is drawn."""

    png: bytes
    inches_wide: float
    is_wide: bool  # Whether a phone has to scroll it.
    finding: str  # Its title.


def draw_pictures(page: Page) -> dict[str, Picture]:
    """A page's charts, by their paths."""
    pictures = {chart.path: _picture(chart) for chart in page.charts}
    if len(pictures) < len(page.charts):
        raise ValueError(f"Two charts share a name: {[chart.name for chart in page.charts]}")
    return pictures


def as_html(page: Page, pictures: Mapping[str, Picture]) -> str:
    """The whole file. `pictures` holds the page's charts, by their paths."""
    return _render("page.html.jinja", page=page, pictures=pictures)


def as_fragment(page: Page, footer: str = "") -> str:
    """One element for a notebook, whose styles reach nothing outside it."""
    return _render("notebook.html.jinja", page=page, pictures=draw_pictures(page), footer=footer)


def _picture(chart: Chart) -> Picture:
    from seqsim.report.charts.style import WIDTH, as_png  # Only charts need matplotlib.

    figure = chart.draw()
    width = figure.get_figwidth()
    return Picture(as_png(figure), width, width > WIDTH, str(figure.get_label()))


def templates_of(package: str) -> jinja2.Environment:
    """A package's templates, which escape all that they are given."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(package),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(printable=printable)
    return templates


def _render(template: str, **values: object) -> str:
    templates = templates_of("seqsim.report.render")
    templates.filters.update(anchor=_anchor, base64=b64encode)
    templates.tests.update(instance=isinstance)
    kinds = {kind.__name__: kind for kind in get_args(Block)}
    return templates.get_template(template).render(kinds, **values)


def _anchor(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))
