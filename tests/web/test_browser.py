"""Each screen of the web app in a real browser, by touch on a phone and by keyboard."""

import threading

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from seqsim.web.given import Given
from seqsim.web.server import make_app
from tests import browsers
from tests.support import cli, stored

expect.set_options(timeout=60_000)  # The first of anything may have to be compiled.


@pytest.fixture(scope="module")
def browser():
    with browsers.chromium() as browser:
        yield browser


@pytest.fixture
def phone(browser):
    app, errors = make_app(Given([], None), "token", ["127.0.0.1"]), []
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    with browser.new_context(viewport={"width": 390, "height": 750}, has_touch=True) as context:
        page, address = context.new_page(), f"http://127.0.0.1:{server.port}/token/"
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda it: it.url.startswith(address) or errors.append(it.url))
        page.goto(address)
        yield page
    server.shutdown()
    assert not errors


def after(page, act):
    """Does something, and waits for the page that answers it."""
    page.evaluate("document.getElementById('page').dataset.old = 1")
    act()
    expect(page.locator("#page:not([data-old])")).to_be_attached()
    page.wait_for_load_state()  # Its scripts come last, and keys need them.
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def tap(page, selector):
    after(page, page.locator(selector).first.tap)


def press(page, key):
    after(page, lambda: page.keyboard.press(key))


def chips(page):
    return page.locator(".board .chip.blue").count()


def test_a_move_is_made_and_undone_by_touch(phone):
    phone.select_option("[name=opponent]", "random")
    tap(phone, "text=Deal")
    for part in (".board", ".row .cards", "[value=undo]"):
        expect(phone.locator(part)).to_be_in_viewport(ratio=0.99)
    tap(phone, ".card:enabled:not(:has(small))")
    assert 1 <= phone.locator(".board button").count() <= 2
    tap(phone, ".board button")
    expect(phone.locator(".turns")).to_contain_text("Blue (you) plays")
    phone.reload()
    tap(phone, "[value=undo]")
    assert chips(phone) == 0


def test_a_whole_game_is_played_by_keys(phone):
    after(phone, lambda: phone.locator("text=Deal").press("Enter"))
    plain = phone.locator(".card").evaluate_all(
        "all => all.findIndex(it => !it.querySelector('small'))"
    )
    press(phone, str(plain + 1))
    expect(phone.locator(".board button:focus")).to_be_visible()
    press(phone, "Enter")
    press(phone, "u")
    assert chips(phone) == 0
    while not phone.locator("text=Review the game").count():
        press(phone, "h")
        for _ in range(3):  # Up from the button, through the hints.
            phone.keyboard.press("ArrowUp")
            if phone.locator(".hints :focus").count():
                break
        press(phone, "Enter")
    after(phone, lambda: phone.locator("text=Review the game").press("Enter"))
    phone.keyboard.press("End")
    expect(phone.locator(".ending")).to_be_visible()


def test_a_real_table_is_joined_halfway(phone):
    tap(phone, "text=Follow a game")
    for selector in (
        "[data-space=C5]",
        "text=Green chips",
        "[data-space=E5]",
        "[data-space=F5]",
        "text=Mine",
    ):
        tap(phone, selector)
    expect(phone.locator(".deck")).to_be_in_viewport(ratio=0.99)
    phone.evaluate(
        "for (const n of '0123456') document.querySelector(`[value='card ${n}']`).click()"
    )
    expect(phone.locator(".row .card")).to_have_count(7)  # No quick tap is lost.
    assert (chips(phone), phone.locator(".board .chip.green").count()) == (1, 2)
    expect(phone.locator(".hints button").first).to_be_in_viewport(ratio=0.99)
    for selector in (".hints button", ".deck .card:enabled", "[data-space=C5]"):
        tap(phone, selector)
    expect(phone.locator(".caption")).to_contain_text("removes C5")


def test_a_run_is_watched_searched_and_played_on(phone, pool, no_charts):
    folder = stored(pool, "greedy", "random", games=10, path="runs/run")
    folder.save(folder.plan.with_games(20))
    tap(phone, "nav >> text=Runs")
    tap(phone, "text=runs/run")
    expect(phone.locator("#page")).to_contain_text("10 of 20 games")
    assert cli("resume", "runs/run").code == 0
    expect(phone.locator("#page")).to_contain_text("after 20 games")
    tap(phone, ".tabs >> text=Games")
    phone.select_option("[name=entrant]", "greedy")
    phone.select_option("[name=result]", "won")
    tap(phone, "text=Find")
    tap(phone, ".list >> text=Review")
    for _ in range(4):
        phone.keyboard.press("ArrowRight")
    tap(phone, "text=Play on from here")
    assert phone.locator(".turns li").count() == 4
