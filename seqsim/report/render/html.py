"""A page as HTML that needs nothing outside itself."""

import re
from base64 import b64encode
from collections.abc import Mapping
from typing import NamedTuple, get_args

import jinja2

from seqsim.report.formats import printable
from seqsim.report.page import Block, Page


class Picture(NamedTuple):
    """A chart once it is drawn."""

    png: bytes
    inches_wide: float


def as_html(page: Page, pictures: Mapping[str, Picture]) -> str:
    """The whole file. `pictures` holds the page's charts, by their paths."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("seqsim.report.render"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(printable=printable, anchor=_anchor, base64=b64encode)
    templates.tests.update(instance=isinstance)
    kinds = {kind.__name__: kind for kind in get_args(Block)}
    return templates.get_template("page.html.jinja").render(kinds, page=page, pictures=pictures)


def _anchor(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))
