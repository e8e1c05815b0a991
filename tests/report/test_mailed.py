"""A report that was sent alone, in real browsers."""

import re
import shutil
from functools import partial
from pathlib import Path

import pytest
from marionette_driver import Wait
from playwright.sync_api import expect

from seqsim import play_tournament
from seqsim.plans.options import TableOptions
from seqsim.report.formats import without_folders
from seqsim.report.page import Page
from seqsim.report.render.files import write_page
from seqsim.report.run.analysis import analyse_run
from seqsim.report.run.sections import pairings_section, standings_section
from seqsim.studies.verify.page import verification_page
from seqsim.studies.verify.verification import verify
from tests.browsers import chromium, firefox
from tests.support import bot, stored

PHONE = {"width": 390, "height": 844}


@pytest.fixture(scope="module")
def mailed(tmp_path_factory):
    """The report of a class with a failing bot and a broken one, alone in a folder."""
    home = tmp_path_factory.mktemp("private teacher")
    fails = 'assert len(legal_moves(view)) % 9, "/home/lena/My Files/weights.txt"\nreturn 0'
    lena, omar = bot(home / "class/lena.py", fails), bot(home / "class/omar.py", "return (")
    field = lena, omar, "greedy", "blocking", "random"
    run = play_tournament(
        field, out=home / "run", seed=10**23 + 7, games=20, on_error="forfeit", workers=1
    )
    return Path(shutil.copy(run.write_report(), tmp_path_factory.mktemp("inbox")))


def follow_every_link(find, click, wait_for):
    """Each takes a CSS selector. `find` gives the addresses of the links that it matches."""
    links = find(".report a")
    assert sum(link.startswith("#game-") for link in links) >= 3
    for link in links:
        click(f'.report a[href="{link}"]')
        if not link.startswith("#game-"):
            wait_for(f'[id="{link[1:]}"]:target h2')
            continue
        game = link.partition("&")[0]
        click(f"{game} summary")
        click(f"{game} .turns a")
        wait_for(f'{game} [aria-valuetext^="Turn 1"]')
        wait_for(f"{game} td .chip")
        click(f"{game} .back")


def test_every_link_works_from_the_one_file_in_chromium(mailed):
    with chromium() as browser:
        page = browser.new_page(offline=True)
        page.goto(mailed.as_uri())
        follow_every_link(
            lambda css: [it.get_attribute("href") for it in page.locator(css).all()],
            page.click,
            page.wait_for_selector,
        )


def test_every_link_works_from_the_one_file_in_firefox(mailed):
    def shown(css):
        found = partial(browser.find_elements, "css selector", css)
        return Wait(browser, 20).until(
            lambda _: next(filter(lambda it: it.is_displayed(), found()), None)
        )

    with firefox() as browser:
        browser.navigate(mailed.as_uri())
        follow_every_link(
            lambda css: [
                it.get_attribute("href") for it in browser.find_elements("css selector", css)
            ],
            lambda css: shown(css).click(),
            shown,
        )


def test_without_scripts_it_gives_its_answer_and_each_last_position(mailed):
    with chromium() as launched:
        page = launched.new_page(java_script_enabled=False, viewport=PHONE)
        page.goto(mailed.as_uri())
        expect(page.locator(".lead li").first).to_be_in_viewport()
        page.get_by_role("link", name="The longest game").click()
        assert page.locator(".game:visible td .chip").count() > 20
        expect(page.locator(".game:visible .caption")).to_contain_text("wins after")
        assert not page.locator("button:visible").count()


def test_it_prints_on_a_few_pages_and_has_one_look_in_the_dark(mailed):
    with chromium() as launched:
        page = launched.new_page(color_scheme="dark")
        page.goto(mailed.as_uri())
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(21, 26, 22)"
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf())) <= 3


def test_a_fault_has_its_message_and_line_and_no_page_has_a_local_path_or_secret_seed(mailed):
    text = mailed.read_text()
    assert re.search(
        r"lena forfeited \d+ games \(error\): AssertionError: weights.txt \(lena.py, line 6", text
    )
    assert re.search(r"\w+ \(\w+\) gets the point: lena \(\w+\) forfeits after", text)
    assert "omar was withdrawn" in text
    assert "./lena.py" in text
    assert not re.search(f"{10**23 + 7}|private teacher|pytest-|/home/|My Files", text)


def test_it_carries_the_checked_odds(mailed):
    text = mailed.read_text()
    assert "All 17 of the rules guide&#39;s claims hold. What the engine deals agrees" in text
    assert "Jacks by size of hand" in text


def test_on_a_phone_answers_are_in_view_and_names_stay_as_a_table_scrolls(pool, no_charts):
    field = [f"student-{number}=line-value:attack={number}" for number in range(1, 21)]
    analysis = analyse_run(stored(pool, *field, games=2))
    sections = [standings_section(analysis), pairings_section(analysis)]
    ranked = write_page(Page("", [], sections), Path("ranked").absolute())
    verified = verification_page(verify(TableOptions().setup(), 1000))
    with chromium() as launched:
        page = launched.new_page(viewport=PHONE)
        for file in (write_page(verified, Path("verified").absolute()), ranked):
            page.goto(file.as_uri())
            page.evaluate("document.querySelectorAll('details').forEach(it => it.open = true)")
            hidden = "all => all.map(it => it.scrollWidth - it.clientWidth)"
            assert set(page.locator(".table:not(.crosstable)").evaluate_all(hidden)) == {0}
            assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        row = page.locator(".crosstable tbody tr").first
        row.locator("td").last.scroll_into_view_if_needed()
        expect(row.locator("td").first).to_be_in_viewport(ratio=0.99)
        assert re.fullmatch(r"\d+\?\s\d+–\d+", row.locator("td").last.inner_text())


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("No such file: '/home/a b/c.txt'", "No such file: 'c.txt'"),
        (r"at C:\Users\Ann Lee\bot.js:3 and ~/x/y.py", "at bot.js:3 and y.py"),
        ("/home/b.py class/c.py", "b.py class/c.py"),
        (r"gain(view, move) /left/2 //2 + b//3, '\nBest\n'", None),
        ("1/13, and/or a / b / c, </i>, https://x.org/a/b", None),
    ],
)
def test_only_absolute_paths_lose_their_folders(text, shown):
    assert without_folders(text) == (shown or text)
