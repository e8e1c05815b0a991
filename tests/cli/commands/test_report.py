"""`seqsim report`, on runs that were really played."""

import errno
import json
import re
import shlex
import shutil
from pathlib import Path

import polars as pl
import pytest

from seqsim.report.page import Chart, Code, Fold, Paragraph, unfolded
from seqsim.report.run.analysis import analyse_run
from seqsim.report.run.page import run_page
from seqsim.report.run.telling_games import telling_games
from seqsim.runs.folder import RunFolder, locked
from seqsim.runs.playing import play_missing
from seqsim.runs.playing_again import play_ids
from seqsim.runs.store import Writer, file_name
from seqsim.studies.replay import GameReader
from seqsim.studies.report import report_page
from seqsim.studies.run import open_run
from tests.support import assert_refused, bot, cli, planned_run


def stored(pool, path, *entrants, **options):
    planned = planned_run(pool, *entrants, **options)
    folder = RunFolder.create(Path(path), planned)
    play_missing(pool, folder)
    return folder


def page_of(folder):
    return run_page(analyse_run(folder))


def blocks_of(page, kind):
    return [
        block
        for part in page.sections
        for block in unfolded(part.blocks)
        if isinstance(block, kind)
    ]


def written(path):
    files = [*path.glob("report.*"), *path.glob("charts/*"), *path.glob("replays/*")]
    return {file.relative_to(path): file.read_bytes() for file in files}


@pytest.fixture(scope="module")
def reported(pool, tmp_path_factory):
    entrants = ("<i>=greedy", "$x^$=random", "a|b=blocking")
    path = stored(pool, tmp_path_factory.mktemp("report") / "run[1]", *entrants, games=400).path
    outcome = cli("report", path)
    assert (outcome.code, outcome.err) == (0, "")
    assert str(path / "report.html") in outcome.out
    return path


@pytest.fixture
def copy(reported):
    ignored = shutil.ignore_patterns("report.*", "charts", "replays")
    return shutil.copytree(reported, Path("moved"), ignore=ignored)


def test_the_page_has_its_charts_inside_it_and_labels_stay_text(reported):
    html = (reported / "report.html").read_text("utf-8")
    charts = re.findall(r"\]\((charts/.+)\)", (reported / "report.md").read_text("utf-8"))
    assert len(charts) == html.count("<img") >= 9
    assert all((reported / chart).is_file() for chart in charts)
    targets = re.findall('(?:src|href)="(.{8})', html)
    assert all(to.startswith(("#", "data:", "replays/")) for to in targets)
    assert "&lt;i&gt;" in html
    assert "<i>" not in html


def test_a_moved_run_gives_the_same_bytes_without_its_code(reported, copy):
    shutil.rmtree(copy / "entrants")
    open_run(copy).write_report()
    assert written(copy) == written(reported)


def test_the_figures_are_those_of_the_rows(reported):
    run, markdown = open_run(reported), (reported / "report.md").read_text("utf-8")
    games, board = run.games, run._folder.plan.rules.geometry
    dealt_none = pl.concat(
        games.filter(pl.col(f"jacks_dealt{side}") == 0)[f"score{side}"] for side in (0, 1)
    )
    lines = pl.concat([games["line0"], games["line1"]]).drop_nulls()
    cornered = sum(not {0, 9, 90, 99}.isdisjoint(board.lines[line]) for line in lines)
    assert f"A side with no Jacks dealt scores {dealt_none.mean():.1%}" in markdown
    assert re.search(
        rf"{cornered / len(lines):.1%} \S+ of winning Sequences use a corner", markdown
    )
    assert f"Moving first scores {games['score0'].mean():.1%}" in markdown.partition("\n## ")[0]
    assert f"The median game lasts {games['turns'].median():g} turns" in markdown
    assert "confounded with the game's length" in markdown


@pytest.mark.parametrize("entrants", [("greedy",), ("greedy", "random", "blocking")])
def test_each_sentence_is_said_once_and_self_play_ranks_nobody(pool, entrants):
    page = page_of(stored(pool, "run", *entrants, games=100))
    sentences = [*page.lead, *(block.text for block in blocks_of(page, Paragraph))]
    assert len(set(sentences)) == len(sentences)
    words = " ".join([page.title, *sentences, *(section.title for section in page.sections)])
    assert bool(re.search("Standings|Elo|rank|strongest", words)) == (len(entrants) > 1)


def test_the_linked_games_are_the_shortest_the_longest_and_an_upset(reported):
    run, markdown = open_run(reported), (reported / "report.md").read_text("utf-8")
    folder = run._folder
    shortest, longest, upset = telling_games(analyse_run(folder), run.scan())
    rows = {row["game"]: row for row in run.games.to_dicts()}
    assert rows[shortest.game]["turns"] == run.games["turns"].min()
    assert rows[longest.game]["turns"] == run.games["turns"].max()
    row = rows[upset.game]
    assert (row[f"side{row['winner']}"], row[f"side{1 - row['winner']}"]) == ("$x^$", "a|b")
    for each in (shortest, longest, upset):
        assert f"](report.html#game-{each.game}&move=0)" in markdown
        assert f"Game {each.game}" in (reported / "report.html").read_text("utf-8")


@pytest.mark.usefixtures("no_charts")
def test_a_plug_ins_games_get_pages_and_lost_moves_spoil_nothing(pool):
    folder = stored(pool, "run", bot("mine.py", "return move.cell"), "greedy", games=4)
    markdown = Path("run/report.md")
    shutil.rmtree(folder.path / "entrants")
    assert cli("report", "run").code == 0
    assert "](report.html#game-" in markdown.read_text("utf-8")
    shutil.rmtree(folder.path / "moves")
    outcome = cli("report", "run")
    assert outcome.code == 0
    assert "The report lacks some of the games" in outcome.err
    assert "](report.html#" not in markdown.read_text("utf-8")


@pytest.mark.usefixtures("no_charts")
def test_a_full_disk_is_a_failure_and_no_bad_input(copy, monkeypatch):
    def full(_file):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    outcome = cli("report", copy)
    assert outcome.code == 1
    assert "No space left" in outcome.err


@pytest.mark.usefixtures("no_charts")
def test_replaying_can_be_turned_off(copy):
    assert_refused(cli("report", copy, "--replay", "some"), "bundled, all or none")
    assert "<article" not in open_run(copy).write_report(replay="none").read_text("utf-8")


def test_the_command_in_the_report_plays_the_same_games(pool):
    table = {"players": 3, "seed": 7, "settings": {"hand": 4}, "against": ["greedy"], "games": 20}
    folder = stored(pool, "first", "-it's mine=blocking:missing=1", "random", **table)
    command, rules = (block.text for block in blocks_of(page_of(folder), Code))
    Path("rules.toml").write_text(rules, "utf-8")
    _, name, *arguments = shlex.split(command)
    assert cli(name, "--out", "again", "--workers", 1, *arguments).code == 0
    assert open_run("again").games.equals(open_run("first").games)


@pytest.mark.usefixtures("no_charts")
def test_an_unfinished_run_says_so_and_names_its_gaps(pool):
    planned = planned_run(pool, "greedy", games=30)
    folder = RunFolder.create(Path("run"), planned)
    writer = Writer(folder.store)
    writer.add(play_ids(pool, planned, list(range(10, 20))))
    writer.save(everything=True)
    outcome = cli("report", "run")
    markdown = Path("run/report.md").read_text("utf-8")
    assert outcome.code == 0
    assert "seqsim resume run" in outcome.err
    assert "- This run is unfinished: it has 10 of its 30 games" in markdown
    for text in (outcome.err, markdown):
        assert f"games/{file_name(0)} lacks 20 games" in text


def test_a_class_with_a_broken_bot_hears_first_who_won_and_once_who_failed(pool):
    withdrawn = {"blocking": {"cause": "load", "reason": "it will not load"}}
    planned = planned_run(pool, "greedy", "random", "blocking", games=40)
    folder = RunFolder.create(Path("run"), planned.changed(on_error="forfeit", withdrawn=withdrawn))
    play_missing(pool, folder)
    lead = page_of(folder).lead
    assert lead[0].startswith("greedy comes first, clearly ahead of random when forfeits count")
    assert " ".join(lead).count("blocking") == 1


def test_a_run_of_forfeits_alone_says_who_and_why(pool):
    withdrawn = {"random": {"cause": "load", "reason": "it will not load: <why>"}}
    planned = planned_run(pool, "greedy", "random", games=10, settings={"announce": True})
    planned = planned.changed(on_error="forfeit", withdrawn=withdrawn)
    folder = RunFolder.create(Path("run"), planned)
    play_missing(pool, folder)
    page, _ = report_page(GameReader(folder), "none")
    sections = {section.title: section.blocks for section in page.sections}
    blocks = [block for section in page.sections for block in section.blocks]
    folds = {block.title: block.blocks for block in blocks if isinstance(block, Fold)}
    assert "Forfeits decided 10 of 10 games" in page.lead[1]
    assert "announce=true changes nothing" in folds["Before you read on"][0].items[0]
    assert sections["Forfeits"][0].text == "random was withdrawn: it will not load: <why>"
    assert folds["How to reproduce it"][4].items[1].startswith("random: It did not load.")
    assert not {"Moving first", "Luck", "Where games are won"} & sections.keys()


@pytest.mark.parametrize(("rules", "has_board"), [("dice", True), ("ten-card", False)])
def test_other_games_get_only_the_sections_that_apply(pool, rules, has_board):
    page = page_of(stored(pool, "run", "random", "greedy", rules=rules, games=20))
    charts = {chart.name for chart in blocks_of(page, Chart)}
    assert ("winning-sequences" in charts) == has_board
    assert "Luck" not in [section.title for section in page.sections]
    assert not any("corner" in finding for finding in page.lead)
    assert blocks_of(page, Code)[0].text.endswith(f"--rules {rules}")


def test_lines_through_blocked_corners_are_not_among_the_boards(pool):
    folder = stored(pool, "run", "greedy", settings={"corners": "blocked"}, games=20)
    lines = analyse_run(folder).lines
    assert lines.through_corner is None
    assert [kind.of_board for kind in lines.by_direction.values()] == [56 / 180, 56 / 180, 68 / 180]


def test_what_is_no_run_is_refused_and_left_alone():
    Path("empty").mkdir()
    assert_refused(cli("report", "empty"), "empty has no run.json")
    assert_refused(cli("report", "absent"), "absent is not a folder")
    assert [path.name for path in Path().rglob("*")] == ["empty"]


def test_a_damaged_file_is_named(copy):
    rows = copy / "games" / file_name(0)
    rows.write_bytes(rows.read_bytes()[:-100])
    assert_refused(cli("report", copy), f"{rows} is damaged", "seqsim resume moved")
    assert not written(copy)


def test_a_damaged_or_newer_plan_is_refused(copy):
    plan = (copy / "run.json").read_text("utf-8")
    (copy / "run.json").write_text(plan[:200])
    assert_refused(cli("report", copy), "run.json is damaged")
    (copy / "run.json").write_text(json.dumps(json.loads(plan) | {"format": 99}))
    assert_refused(cli("report", copy), "format 99", "Upgrade seqsim")


def test_a_run_with_no_games_yet_is_refused(copy):
    shutil.rmtree(copy / "games")
    assert_refused(cli("report", copy), "unfinished", "seqsim resume moved")


def test_a_folder_that_is_being_written_is_refused(copy):
    with locked(copy):
        assert_refused(cli("report", copy), "Another seqsim is writing")
