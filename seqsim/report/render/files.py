"""Writes a page into a folder: one HTML file, and Markdown with its charts beside it."""

from pathlib import Path

from seqsim.errors import InputError
from seqsim.files import write_whole
from seqsim.report.charts.style import as_png
from seqsim.report.page import Chart, Page
from seqsim.report.render.html import Picture, as_html
from seqsim.report.render.markdown import as_markdown


def write_page(page: Page, folder: Path, stem: str = "report", html: bool = True) -> Path:
    """Writes a page's files, and returns the HTML one, or the Markdown if that is all."""
    charts = [each for part in page.sections for each in part.blocks if isinstance(each, Chart)]
    pictures = {chart.path: _picture(chart) for chart in charts}
    if len(pictures) < len(charts):
        raise ValueError(f"Two charts share a name: {[chart.name for chart in charts]}")
    files = {path: picture.png for path, picture in pictures.items()}
    files[f"{stem}.md"] = as_markdown(page).encode()
    if html:
        files[f"{stem}.html"] = as_html(page, pictures).encode()
    for name, content in files.items():
        try:
            write_whole(folder / name, content)
        except OSError as error:
            raise InputError(
                f"{folder / name} cannot be written: {error.strerror}. "
                "Put that right, or work on a copy of the folder."
            ) from None
    return folder / f"{stem}.{'html' if html else 'md'}"


def _picture(chart: Chart) -> Picture:
    figure = chart.draw()
    return Picture(as_png(figure), figure.get_figwidth())
