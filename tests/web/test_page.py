"""Whole journeys in Chromium, at the width of a phone."""

import json
import shutil
from urllib.parse import quote_plus

import pytest
from command import HARD_5X5
from playwright.sync_api import expect, sync_playwright

from fewest.model.drawing import CUBE_COLOURS

GREEN, YELLOW = CUBE_COLOURS[2:4]
TWO_GOALS = "8 0 6/5 4 7/2 3 1"


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-background-networking"])


@pytest.fixture
def page(browser, port):
    page, faults = browser.new_page(has_touch=True, viewport={"width": 360, "height": 740}), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda said: "Error" in said.text and faults.append(said.text))
    page.on(
        "request",
        lambda request: request.url.startswith(f"http://127.0.0.1:{port}/") or faults.append(request.url),
    )
    expect.set_options(timeout=90_000)
    page.goto(f"http://127.0.0.1:{port}/")
    expect(page.locator("#board g")).to_have_count(15)
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.close()
    assert not faults


def paste(page, text, patches):
    page.fill("#text", text)
    page.get_by_text("Load", exact=True).click()
    expect(page.locator("#board g")).to_have_count(patches)


def choose(page, choice, value):
    page.select_option(f"#{choice}", value)
    page.wait_for_url(lambda address: f"{choice}={quote_plus(value)}" in address)


def test_sliding_by_mouse_touch_and_keys(page):
    paste(page, "1 2 3/0 4 6/7 5 8", 8)
    page.click("#hint")
    expect(page.locator("#status")).to_have_text("Slide 4. The goal is 3 moves away.")
    page.click("#board .hinted")
    page.tap("[data-key='5']")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#status")).to_have_text("Solved.")
    expect(page.locator("#counter, #par")).to_have_text(["3", "3"])
    page.click("#undo")
    expect(page.locator("#counter")).to_have_text("2")
    page.click("#restart")
    expect(page.locator("#counter")).to_have_text("0")


def test_dealing_solving_playing_and_racing(page):
    choose(page, "puzzle", "3x3")
    page.fill("#distance", "4")
    page.press("#distance", "Enter")
    expect(page.locator("#par")).to_have_text("4")
    expect(page.locator("#board")).to_be_focused()
    page.click("#race")
    expect(page.locator("#results tbody td:nth-child(2)")).to_have_text(["4"] * 4)
    page.click("#solve")
    expect(page.locator("#verdict.proven")).to_have_text("Optimal: 4 moves.")
    page.click("#run")
    expect(page.locator("#status")).to_have_text("Solved.")
    expect(page.locator("#board polygon[fill='#9ed9b5']")).to_have_count(8)


def test_a_pasted_board_is_solved_at_once_for_the_goal_that_is_named(page):
    page.fill("#text", TWO_GOALS)
    page.click("#solve")
    expect(page.locator("#verdict")).to_have_text("Optimal: 27 moves.")
    expect(page.locator("#terms")).to_have_text("Puzzle 3x3, goal blank-last, metric single-tile.")
    choose(page, "goal", "blank-first")
    page.click("#solve")
    expect(page.locator("#verdict")).to_have_text("Optimal: 31 moves.")
    choose(page, "goal", "first-row")
    choose(page, "metric", "multi-tile")
    page.click("#more")
    expect(page.locator("#terms")).to_contain_text("goal first-row, metric multi-tile")
    page.locator("#others button").last.click()
    expect(page.locator("#others button").last).to_have_attribute("aria-current", "true")


def test_the_solution_stays_within_reach_and_no_step_is_skipped(page):
    paste(page, "1 2 3/0 4 6/7 5 8", 8)
    page.click("#solve")
    expect(page.locator("#status")).to_have_text("Move 1 of 3. Slide 4.")
    page.tap("[data-key='1']")
    expect(page.locator("#status")).to_contain_text("left the solution")
    page.click("#steps button >> nth=0")
    expect(page.locator("#status")).to_have_text("Move 2 of 3. Slide 5.")
    page.route("**/api/**", lambda route: route.abort())
    for button in ("#forward", "#solve", "#run"):
        page.click(button)
        expect(page.locator("#status")).to_contain_text("does not answer")
    expect(page.locator("#run")).to_have_text("Play")
    page.unroute("**/api/**")
    page.click("#forward")
    expect(page.locator("#status")).to_have_text("Move 3 of 3. Slide 8.")


def test_the_address_holds_the_game(page):
    paste(page, TWO_GOALS, 8)
    choose(page, "goal", "blank-first")
    page.keyboard.press("ArrowUp")
    expect(page.locator("#counter")).to_have_text("1")
    page.reload()
    expect(page.locator("#goal")).to_have_value("blank-first")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click("#copy-position")
    expect(page.locator("#status")).to_contain_text("copied")
    assert page.evaluate("navigator.clipboard.readText()") == "8 4 6/5 0 7/2 3 1"
    page.goto(page.url.replace("3x3", "nothing"))
    expect(page.locator("#status")).to_contain_text("Unknown puzzle")


def test_stopping_gives_an_unproven_answer_and_a_longer_one_never_replaces_it(page):
    paste(page, HARD_5X5, 24)
    page.click("#solve")
    expect(page.locator("#status")).to_contain_text("at most")
    page.click("#cancel")
    expect(page.locator("#verdict.unproven")).to_contain_text("are needed")
    length = page.locator("#steps li").count()
    longer = {"moves": ["1"] * 999, "length": 999, "lower_bound": length - 2}
    page.route("**/api/solve", lambda route: route.fulfill(body=json.dumps({"solution": longer}) + "\n"))
    page.click("#solve")
    expect(page.locator("#verdict")).to_have_text(
        f"Not proven shortest: {length} moves. At least {length - 2} are needed."
    )


@pytest.mark.parametrize(
    ("puzzle", "meaning"), [("pancake:10", "flip the top"), ("pyraminx", "corner"), ("2x2x2", "face")]
)
def test_the_example_can_be_solved_and_its_moves_are_explained(puzzle, meaning, page):
    choose(page, "puzzle", puzzle)
    page.fill("#text", page.get_attribute("#text", "placeholder"))
    page.click("#solve")
    expect(page.locator("#status")).to_contain_text(meaning)
    page.locator("#steps button").last.click()
    expect(page.locator("#status")).to_have_text("Solved.")


def test_a_step_of_the_cube(page):
    paste(page, "R F", 54)
    choose(page, "goal", "eo")
    page.click("#solve")
    expect(page.locator("#status")).to_contain_text("turn the front face a quarter")
    expect(page.locator("#verdict")).to_have_text("Optimal: 1 move.")


def test_a_painting_is_explained_marked_and_kept(page):
    choose(page, "puzzle", "3x3x3")
    page.click("#paint")
    expect(page.locator("#guide")).to_contain_text("white centre on top")
    page.get_by_label("green").click()
    page.tap("[data-key='7']")
    expect(page.locator("#fault")).to_contain_text("8 white, 10 green")
    page.reload()
    expect(page.locator(".faulty")).to_have_count(2)
    page.click("#solve")
    expect(page.locator("#status")).to_contain_text("Finish the painting")
    page.tap("[data-key='19']")
    expect(page.locator("#status")).to_contain_text("edge at UF is flipped")


def test_a_cube_painted_by_keys_keeps_its_colours_however_it_is_held(page):
    choose(page, "puzzle", "2x2x2")
    page.click("#paint")
    expect(page.locator("#painting")).to_be_visible()
    page.keyboard.type("yyyyrrrrbbbbwwwwoooogggg")
    expect(page.locator("[data-key='23'] polygon")).to_have_attribute("fill", GREEN)
    expect(page.locator("#status")).to_have_text("Solved.")
    expect(page.locator("[data-key='0'] polygon")).to_have_attribute("fill", YELLOW)


def test_pasted_text_stays_text_and_no_flag_is_named(page):
    paste(page, "1 2/<img/src=x> 0", 15)
    expect(page.locator("#status")).to_have_class("error")
    assert page.locator("img").count() == 0
    paste(page, "1 2 3 4 5 6 7 8 9 10 11 0", 15)
    expect(page.locator("#status")).to_contain_text("Say which with the puzzle 3x4")
