"""`make reports`: plays the whole study, then writes its Markdown and charts."""

import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from reports.source.chapters import CHAPTERS
from reports.source.comparison import comparison_page
from reports.source.lab import SEED, Lab
from seqsim.report.page import CHARTS_FOLDER, Link, Page, Paragraph, Section
from seqsim.report.render.files import write_page
from seqsim.report.run.page import run_page
from seqsim.runs.options import DEFAULT_GAMES, Conditions, TableOptions
from seqsim.studies.verify.page import verification_page
from seqsim.studies.verify.verification import verify
from seqsim.workers.pool import WorkerPool

HANDS_VERIFIED = 1_000_000


def study_pages(lab: Lab) -> dict[str, Page]:
    """Each page by its folder, the front page's being the top one."""
    chapters = []
    for chapter in CHAPTERS:
        lab.pool.progress.say(f"Playing: {chapter.__doc__}")
        chapters.append(chapter(lab))
    setup = TableOptions(SEED).setup()
    appendices = {
        "tournament": run_page(lab.tournament([], DEFAULT_GAMES)),
        "odds": verification_page(verify(setup, lab.games(HANDS_VERIFIED))),
        "published": comparison_page(lab),
    }
    links = [Link(page.title, f"{folder}/README.md") for folder, page in appendices.items()]
    caveat = Paragraph(
        "The players are programs, and advice that helps them may help people more, or less. "
        "Apart from figures quoted from other sources, every result on these pages is computed: "
        "make reports plays the games and writes them."
    )
    front = Page(
        title="What wins at Sequence",
        subtitle=f"The classic rules with two players and seed {SEED}, unless a section says "
        "otherwise. A point is one game in a hundred, and ranges in brackets are 95% intervals.",
        lead=[finding for chapter in chapters for finding in chapter.findings],
        sections=[
            *(section for chapter in chapters for section in chapter.sections),
            Section("More", [*links, caveat]),
        ],
    )
    return {".": front, **appendices}


def main(
    out: Annotated[Path, typer.Option(help="The folder to write.")] = Path("reports"),
    scale: Annotated[float, typer.Option(help="Multiplies every number of games.")] = 1.0,
) -> None:
    """Rebuild the published study."""
    with tempfile.TemporaryDirectory() as scratch, WorkerPool(Conditions()) as pool:
        pages = study_pages(Lab(pool, Path(scratch), scale))
    for folder, page in pages.items():
        shutil.rmtree(out / folder / CHARTS_FOLDER, ignore_errors=True)
        write_page(page, out / folder, stem="README", html=False)
    print(f"The study is in {out / 'README.md'}")


if __name__ == "__main__":
    typer.run(main)
