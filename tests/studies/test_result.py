"""What every result offers."""

import re
import subprocess
import sys

from matplotlib.figure import Figure

from seqsim.report.charts.style import new_chart
from seqsim.report.page import Chart, Code, Page, Section, TextTable
from seqsim.studies.result import Result

LABEL = "<b>[red]x&"
LONG_COMMAND = "seqsim match " + "long " * 30 + "end"


class Example(Result):
    def summary(self):
        return {}

    def _brief(self):
        return "of two"

    def _footer(self):
        return f"See {LABEL}"

    def _page(self):
        chart = Chart("bars", lambda: new_chart("Bars", "", 1)[0], LABEL)
        blocks = [TextTable([LABEL], [[LABEL]]), chart, Code(LONG_COMMAND)]
        return Page(LABEL, [LABEL], [Section(LABEL, blocks), Section("", [Code(LABEL)])], LABEL)


def test_text_is_plain_and_keeps_commands_whole(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    text = str(Example())
    assert text.startswith(LABEL) and text.endswith(f"See {LABEL}")
    assert LONG_COMMAND in text.splitlines() and "\x1b" not in text
    assert repr(Example()) == "<Example of two>"


def test_charts_are_figures_that_show_in_a_notebook():
    [(name, figure)] = Example().charts().items()
    assert name == "bars" and isinstance(figure, Figure) and figure.canvas.manager is None
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_the_display_escapes_text_and_keeps_its_styles_to_itself():
    html = Example()._repr_html_()
    assert "<b>[red]" not in html and html.count("&lt;b&gt;[red]x&amp;") == 9
    styles = re.sub(r"/\*.*?\*/", "", re.search("<style>(.*)</style>", html, re.S)[1])
    selectors = ",".join(re.findall(r"([^{}]+){", styles)).split(",")
    assert all(each.strip().startswith("div.seqsim-result") for each in selectors)


def test_importing_it_loads_no_large_library():
    code = "import sys, seqsim.studies.result; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "numba", "polars", "rich", "jinja2"} & set(loaded)
