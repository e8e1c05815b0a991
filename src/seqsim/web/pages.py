"""Fills in the web app's templates, which build on those of the reports."""

from functools import cache

import jinja2
from flask import url_for

from seqsim.report.render.files import templates


@cache
def _templates() -> jinja2.Environment:
    own, shared = jinja2.PackageLoader("seqsim.web"), templates().loader
    assert shared
    environment = templates().overlay(loader=jinja2.ChoiceLoader([own, shared]), auto_reload=False)
    environment.filters["zip"] = zip
    return environment


def page(name: str, **values: object) -> str:
    """The whole page of one template."""
    template = _templates().get_template(f"{name}.html.jinja")
    return template.render({"url_for": url_for, "games": (), "problem": ""} | values)
