"""`make reports`: plays the whole study, checks its prose, and writes its Markdown and charts."""

import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from reports.source import charts, measurements
from reports.source.article import UnsupportedError, fill_in
from reports.source.comparison import comparison
from reports.source.lab import SEED, Lab
from seqsim.files import write_whole
from seqsim.plans.options import DEFAULT_GAMES, Conditions, TableOptions
from seqsim.report.charts.games import luck_chart
from seqsim.report.page import CHARTS_FOLDER, Chart, Page, Section
from seqsim.report.render.files import as_block, draw_pictures, write_page
from seqsim.report.run.page import run_page
from seqsim.studies.tips.page import tips_chart, tips_page
from seqsim.studies.verify.page import verification_page
from seqsim.studies.verify.verification import verify
from seqsim.workers.pool import WorkerPool

HANDS_VERIFIED = 1_000_000
TEMPLATE = Path(__file__).with_name("article.md.jinja")


def play_study(lab: Lab) -> tuple[dict[str, Any], list[Chart], dict[str, Page]]:
    """The article's figures by their names in its template, its charts, and each appendix."""
    tips, equals = lab.tips(measurements.TIPS_GAMES), measurements.equals(lab)
    [dealt] = [luck for luck in equals.luck if luck.is_dealt]
    published, largest_gap = comparison(lab)
    values: dict[str, Any] = {
        **measurements.tips(tips),
        "slips": measurements.slips(lab),
        "skill": measurements.skill(lab),
        "jacks": measurements.jacks_dealt(dealt),
        "first": measurements.first_move(lab, equals),
        "partners": measurements.partners(lab),
        "against_beginner": measurements.handicaps(lab, "beginner"),
        "against_builder": measurements.handicaps(lab, "greedy"),
        "corner_rules": measurements.corner_rules(lab),
        "draft": measurements.draft_rules(lab),
        "signs": measurements.turning_points(lab.moves("equals", measurements.EQUALS_GAMES)),
        "median_turns": equals.results.median_turns,
        "published_gap": largest_gap,
        "fairest": charts.fairest,
        "seed": SEED,
    }
    pictured = [
        Chart("tips", partial(tips_chart, tips), "What each tip gains or loses."),
        Chart("jacks-dealt", partial(luck_chart, dealt, equals.results), "Between two experts."),
        charts.skill_chart(values["skill"]),
        charts.partners_chart(values["partners"]),
        charts.handicaps_chart(values["against_beginner"]),
        charts.leads_chart(values["signs"], values["first"][2, 2]),
    ]
    appendices = {
        "tips": tips_page(tips),
        "tournament": run_page(lab.tournament("default", [], DEFAULT_GAMES)),
        "odds": verification_page(verify(TableOptions(SEED).setup(), lab.games(HANDS_VERIFIED))),
        "published": published,
    }
    return values, pictured, appendices


def write_article(template: str, values: dict[str, Any], pictured: list[Chart], out: Path) -> None:
    """Writes the front page and its charts, or nothing if a sentence is not supported."""
    pictures = draw_pictures(Page("", [], [Section("", pictured)]))
    images = {chart.name: as_block(chart, pictures) for chart in pictured}
    text = fill_in(template, values | {"charts": images})
    shutil.rmtree(out / CHARTS_FOLDER, ignore_errors=True)
    for path, picture in pictures.items():
        write_whole(out / path, picture.png)
    write_whole(out / "README.md", text.encode())


def main(
    out: Annotated[Path, typer.Option(help="The folder to write.")] = Path("reports"),
    scale: Annotated[
        float, typer.Option(help="Multiplies every number of games. Too few will fail the checks.")
    ] = 1.0,
    runs: Annotated[
        Path | None,
        typer.Option(help="Keep the games here, and use any that are here already as they are."),
    ] = None,
) -> None:
    """Rebuild the published study."""
    with tempfile.TemporaryDirectory() as scratch, WorkerPool(Conditions()) as pool:
        values, pictured, appendices = play_study(Lab(pool, runs or Path(scratch), scale))
    try:
        write_article(TEMPLATE.read_text(encoding="utf-8"), values, pictured, out)
    except UnsupportedError as error:
        sys.exit(f"{error}\nNothing was written. Put the prose right in {TEMPLATE}.")
    for folder, page in appendices.items():
        shutil.rmtree(out / folder / CHARTS_FOLDER, ignore_errors=True)
        write_page(page, out / folder, stem="README", html=False)
    print(f"The study is in {out / 'README.md'}")


if __name__ == "__main__":
    typer.run(main)
