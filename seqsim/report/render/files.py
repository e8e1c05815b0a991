"""Writes a page into a folder: one HTML file, and Markdown with its charts beside it."""

from pathlib import Path

from seqsim.errors import InputError, RunError
from seqsim.files import write_whole
from seqsim.report.page import Page
from seqsim.report.render.html import as_html, draw_pictures
from seqsim.report.render.markdown import as_markdown


def write_page(page: Page, folder: Path, stem: str = "report", html: bool = True) -> Path:
    """Writes a page's files, and returns the HTML one, or the Markdown if that is all."""
    pictures = draw_pictures(page)
    files = {path: picture.png for path, picture in pictures.items()}
    files[f"{stem}.md"] = as_markdown(page, pictures).encode()
    if html:
        files[f"{stem}.html"] = as_html(page, pictures).encode()
    for name, content in files.items():
        try:
            write_whole(folder / name, content)
        except OSError as error:
            is_input = isinstance(error, PermissionError | IsADirectoryError | FileExistsError)
            raise (InputError if is_input else RunError)(
                f"{folder / name} cannot be written: {error.strerror}. "
                "Put that right, or work on a copy of the folder."
            ) from None
    return folder / f"{stem}.{'html' if html else 'md'}"
