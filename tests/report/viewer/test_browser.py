"""The page of a game, in a real browser."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from seqsim import play_tournament
from seqsim.games.display.board_picture import COLOURS
from seqsim.games.rulebook import editions
from seqsim.report.charts.style import TEXT_SIZE, WIDTH, new_chart
from seqsim.report.page import Chart, Page, Section
from seqsim.report.render.files import write_page
from seqsim.report.viewer import game_html
from seqsim.rules.cards import card_face, cell_name
from seqsim.studies.replay import GameReader
from seqsim.studies.review.game import ERRORS, review_game
from seqsim.studies.review.story import Story
from tests.browsers import chromium
from tests.report.viewer.games import Played, played
from tests.support import bot

PHONE = {"width": 360, "height": 740}
MARKUP = "</script></template><img src=x><!--&amp;"
NAMES = ["</script>", "<img src=x>", "</template>", "<!--", '"><b>&amp;', "WWWWWWWWWWWW"]


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        yield browser.new_page(viewport=PHONE, offline=True)


@pytest.fixture
def visit(tab):
    """Opens a game's page. It may raise no error, and ask for nothing but itself."""
    file, troubles = Path("game.html").absolute(), []

    def open_page(game, address="", commentary=None):
        file.write_bytes(game_html(game.stored, commentary).encode())
        tab.goto("about:blank")
        tab.goto(file.as_uri() + address)
        return tab

    def note_request(request):
        if not request.url.startswith(file.as_uri()):
            troubles.append(request.url)

    def note(trouble):
        troubles.append(str(trouble))

    listeners = {"pageerror": note, "console": note, "request": note_request}
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_page
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not troubles


@pytest.fixture(scope="module")
def game(pool, tmp_path_factory):
    return played(pool, "greedy", "blocking", path=tmp_path_factory.mktemp("duel") / "run")[0]


@pytest.fixture(scope="module")
def review(game):
    return review_game(game.stored)


def assert_at(page, move, flag=""):
    expect(page.get_by_role("slider")).to_have_value(str(move))
    expect(page.locator("[aria-live] h2")).to_contain_text(f"Turn {move} " if move else "The start")
    assert page.evaluate("location.hash") == f"#move={move}{flag}"


def chips_shown(page):
    read = "chips => chips.map(chip => [chip.closest('td').dataset.place, chip.classList[1]])"
    return dict(page.locator("td .chip").evaluate_all(read))


def chips_after(game, turns):
    stepper = game.stored.after(turns)
    return {stepper.cell_name(cell): COLOURS[side] for cell, side in stepper.chips().items()}


def assert_fits(page):
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_buttons_keys_and_the_slider_step_and_the_address_follows(visit, game):
    page, last = visit(game), game.transcript["turns"]
    for name, move in [
        ("Next turn", 1),
        ("The end", last),
        ("Previous turn", last - 1),
        ("The start", 0),
    ]:
        page.get_by_role("button", name=name).click()
        assert_at(page, move)
    page.get_by_role("slider").fill("20")
    assert_at(page, 20)
    # The slider now has the focus, and must not take a step of its own as well.
    keys = [("ArrowLeft", 19), ("End", last), ("ArrowRight", last), ("Home", 0), ("ArrowLeft", 0)]
    for key, move in [*keys, ("ArrowRight", 1)]:
        page.keyboard.press(key)
        assert_at(page, move)
        assert chips_shown(page) == chips_after(game, move)


def test_a_link_opens_its_move(visit, game):
    last = game.transcript["turns"]
    for address, move in [("#move=9999", last), ("#move=x", 0), ("#move=7.", 7), ("#move=12", 12)]:
        assert_at(page := visit(game, address), move)
    page.get_by_text("Every turn").click()
    page.get_by_role("link").nth(4).press("Enter")
    assert_at(page, 5)
    page.go_back()
    assert_at(page, 12)


def test_the_last_move_and_the_sequences_are_marked_and_spoken(visit, game):
    page, events = visit(game, "#move=9999"), game.transcript["events"]
    locked = {cell_name(*cell) for event in events for cell in event.get("locks", ())}
    ids = "cells => cells.map(cell => cell.dataset.place)"
    assert set(page.locator("td:has(.locked)").evaluate_all(ids)) == locked
    assert page.locator("td:has(.last)").evaluate_all(ids) == [cell_name(*events[-1]["cell"])]
    spoken = f"{COLOURS[game.transcript['winner']]} chip in a Sequence"
    assert page.get_by_role("cell", name=spoken).count() >= 7


def test_a_hidden_hand_gives_away_neither_its_cards_nor_its_draws(visit, game):
    page = visit(game, "#move=1")
    drawn = card_face(game.transcript["events"][0]["draw"])
    assert drawn in page.inner_text("[data-place=cards-0]")
    assert f"Draws {drawn}" in page.inner_text(".caption")
    page.get_by_label("Show the hand of blue").uncheck()
    page.keyboard.press("ArrowRight")
    assert "Draws" in page.inner_text(".caption")
    page.keyboard.press("ArrowRight")
    assert "Draws" not in page.inner_text(".caption")
    assert [bool(page.inner_text(f"[data-place=cards-{seat}]")) for seat in (0, 1)] == [False, True]
    page.get_by_role("button", name="Hide all hands").click()
    assert not page.inner_text("[data-place=cards-1]")
    page.keyboard.press("h")
    assert all(page.inner_text(f"[data-place=cards-{seat}]") for seat in (0, 1))


def test_the_keyboard_reaches_every_control_and_shows_where_it_is(visit, game, review):
    page, reached = visit(game, commentary=Story(review, None).commentary()), []
    focus = "it => [it.dataset.do ?? 'slider', getComputedStyle(it).outlineWidth]"
    for _ in range(7):
        page.keyboard.press("Tab")
        reached.append(page.locator(":focus").evaluate(focus))
    controls = ["first", "previous", "next", "last", "slider", "mistake", "better"]
    assert reached == [[control, "3px"] for control in controls]
    page.locator("[data-do=last]").press("Enter")
    assert page.locator(":focus").evaluate(focus)[0] == "last"


def test_next_mistake_shows_each_better_move_on_the_table_before_it(visit, game, review):
    page = visit(game, commentary=Story(review, None).commentary())
    errors = [turn for turn in review.turns if turn.grade in ERRORS]
    assert errors
    expect(page.locator("header")).to_contain_text(Story(review, None).verdict()[0])
    for turn in [*errors, errors[0]]:
        page.get_by_role("button", name="Next mistake").click()
        assert_at(page, turn.turn + 1, "&better")
        assert chips_shown(page) == chips_after(game, turn.turn)
        assert page.get_attribute("td:has(.better)", "data-place") == cell_name(*turn.best.cell)
        assert card_face(turn.best.card) in page.inner_text(
            f"[data-place=cards-{turn.seat}] .better"
        )
        assert f"Better was {card_face(turn.best.card)}" in page.inner_text(".caption")
    page.keyboard.press("b")
    assert chips_shown(page) == chips_after(game, errors[0].turn + 1)
    assert not page.locator(".better").count()
    assert_fits(page)


def test_a_click_on_the_curve_goes_to_its_turn(visit, game, review):
    page, last = visit(game, commentary=Story(review, None).commentary()), len(review.turns)
    plot = page.get_by_role("img", name="chance of winning")
    plot.click(position={"x": plot.bounding_box()["width"] * 30 / last, "y": 1})
    assert_at(page, 30)
    plot.locator(".error").last.click()
    assert_at(page, max(turn.turn for turn in review.turns if turn.grade in ERRORS) + 1, "&better")
    assert page.locator("td .better").count() == 1


def test_each_side_has_chips_of_its_own_shape(visit, pool):
    page = visit(played(pool, rules="kids", players=4, sides=4)[0], "#move=4")
    shapes = "chips => chips.map(chip => getComputedStyle(chip, '::after').clipPath)"
    assert len(set(page.locator("td .chip").evaluate_all(shapes)) - {"none"}) == 4


def test_the_page_is_dark_where_the_reader_asks_for_that(visit, game):
    page, colours = visit(game), []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        colours.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert colours == ["rgb(21, 26, 22)", "rgb(247, 243, 232)"]


@pytest.mark.parametrize(
    "table",
    [
        *({"rules": name} for name in editions()),
        {"players": 12, "sides": 3},
        {"rules": "ten-card", "players": 6, "settings": {"slots": 3}},
    ],
    ids=str,
)
def test_every_table_fits_a_phone_and_tells_who_won(visit, pool, table):
    game = played(pool, **table)[0]
    page, told = visit(game, "#move=99999"), game.transcript
    assert_at(page, told["turns"])
    assert_fits(page)
    assert page.locator(".seat").count() == told["players"]
    expect(page.locator(".caption")).to_contain_text(f"after {told['turns']} turns")
    assert page.locator(".felt :is(.chip, .index)").count() >= 3


def test_labels_card_names_prints_and_errors_stay_text_on_the_largest_board(visit, pool):
    board = [[NAMES[(row + column) % 6] for column in range(16)] for row in range(16)]
    deck = dict.fromkeys(NAMES, 20)
    settings = {"name": "</title><b>", "deck": deck, "board": board, "wild": [], "remove": []}
    body = f"""
        print({MARKUP!r})
        notes(view)["moves"] = notes(view).get("moves", 0) + 1
        assert notes(view)["moves"] < 3, {MARKUP!r}
        return legal_moves(view)[0]
    """
    entrant = f"<i>{'x' * 30}</i>={bot('loud.py', body, arguments='view')}"
    games = played(pool, entrant, "greedy", settings=settings, on_error="forfeit")
    page = visit(next(it for it in games if it.transcript["forfeiter"] == 0), "#move=1")
    assert page.locator("td .face").all_inner_texts() == [name for row in board for name in row]
    assert page.inner_text(".caption pre") == MARKUP
    assert "</title><b>" in page.inner_text("h1")
    assert "<i>xx" in page.title()
    assert page.inner_text(".seat h3 bdi").startswith("<i>xx")
    page.keyboard.press("End")
    assert "forfeits after 4 turns" in page.inner_text(".caption")
    assert MARKUP in page.inner_text(".caption .ending")
    assert page.inner_text(".caption pre") == MARKUP
    assert not page.locator("img, i").count()
    assert_fits(page)


@pytest.mark.parametrize("rules", ["classic", "ten-card"])
def test_a_game_that_was_never_played_says_why(visit, rules):
    Path("broken.py").write_text("def (")
    entrants = ["broken.py", "greedy", "random"]
    run = play_tournament(entrants, rules=rules, games=2, on_error="forfeit", workers=1, out="run")
    (stored,) = GameReader(run.path).games([range(1)])
    page = visit(Played(stored, run.replay(0)), "#move=1")
    page.keyboard.press("ArrowRight")
    assert_at(page, 0)
    expect(page.locator(".caption")).to_contain_text("the game was not played")


def test_a_free_corner_is_filled_once_a_sequence_runs_through_it(visit, pool):
    board = [["**", "2S", "**"], ["3S", "4S", "5S"], ["**", "6S", "**"]]
    rules = {"line": 3, "goal": 1, "board": board}
    ends = {"B1": "A1 C1", "A2": "A1 A3", "C2": "C1 C3", "B3": "A3 C3", "B2": "A1 C1 A3 C3"}
    for game in played(pool, "random", settings=rules):
        page, [event] = visit(game), [it for it in game.transcript["events"] if "locks" in it]
        assert page.locator(".used").count() == 0
        page.keyboard.press("End")
        colour = COLOURS[event["seat"]]
        used = page.locator(f"td:has(.used > .{colour})").evaluate_all(
            "all => all.map(it => it.dataset.place)"
        )
        assert used == ends[cell_name(*event["cell"])].split()
        assert page.get_by_role("cell", name=f"in a {colour} Sequence").count() == len(used)


@pytest.mark.parametrize("inches", [WIDTH, 6, 12])
def test_a_report_shows_a_charts_text_at_ten_pixels_on_a_phone(tab, tmp_path, inches):
    chart = Chart("chart", lambda: new_chart("Title", "Note", 1, inches)[0], "")
    tab.set_viewport_size({"width": 390, "height": 740})
    tab.goto(write_page(Page("Title", [], [Section("", [chart])]), tmp_path).as_uri())
    pixels, says_to_swipe = tab.locator("img").bounding_box()["width"], tab.is_visible(".swipe")
    tab.set_viewport_size(PHONE)
    assert TEXT_SIZE / 72 * pixels / inches >= 10
    assert says_to_swipe == (pixels > 390) == (inches > WIDTH)


def test_a_link_to_a_mistake_opens_what_the_sender_saw(visit, game, review):
    commentary = Story(review, None).commentary()
    page = visit(game, commentary=commentary)
    page.get_by_role("button", name="Next mistake").click()
    seen = page.inner_html(".play")
    assert visit(game, page.evaluate("location.hash"), commentary).inner_html(".play") == seen
    assert page.locator("td .better").count() == 1


def test_a_hidden_hand_is_not_named_in_the_advice(visit, game, review):
    page = visit(game, commentary=Story(review, None).commentary())
    page.keyboard.press("m")
    page.keyboard.press("h")
    page.keyboard.press("b")
    assert "Better was" not in page.inner_text(".caption")
    assert not page.locator(".better").count()


@pytest.mark.parametrize("size", [(375, 667), (667, 375)], ids=str)
@pytest.mark.parametrize("is_reviewed", [False, True])
def test_the_board_and_the_words_share_a_phones_screen(visit, game, review, size, is_reviewed):
    page = visit(game, commentary=Story(review, None).commentary() if is_reviewed else None)
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.get_by_text("Every turn").click()
    expect(page.locator(".turns a").first).to_be_in_viewport()
    page.locator(".turns a").nth(20).click()
    for part in (".board", ".caption", ".controls"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    page.set_viewport_size(PHONE)


def test_each_sides_sequences_and_goal_are_shown(visit, pool):
    game = played(pool, settings={"goal": [1, 3]})[0]
    page = visit(game)
    assert re.findall(r"\d of \d", page.inner_text(".goals")) == ["0 of 1", "0 of 3"]
    page.keyboard.press("End")
    made = map("{} of {}".format, game.transcript["sequences"], (1, 3))
    assert re.findall(r"\d of \d", page.inner_text(".goals")) == list(made)


def test_a_pass_takes_the_frame_off_the_last_move(visit, pool):
    game = played(
        pool, settings={"chips": [3, 3], "turn_limit": 8, "remove": [], "deck.JH": 0, "deck.JS": 0}
    )[0]
    assert game.transcript["events"][-1]["do"] == "pass"
    assert visit(game, "#move=6").locator(".last").count() == 1
    assert visit(game, "#move=7").locator(".last").count() == 0


def test_each_moment_that_mattered_is_a_link(visit, game, review):
    commentary = Story(review, None).commentary()
    page = visit(game, commentary=commentary)
    assert {it.shows_better for it in commentary.moments} == {True, False}
    for moment, link in zip(commentary.moments, page.locator(".moments a").all(), strict=True):
        link.click()
        assert_at(page, moment.turn, "&better" * moment.shows_better)
