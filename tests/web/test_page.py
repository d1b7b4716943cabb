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
    assert page.locator("img:not(#tree-picture)").count() == 0
    paste(page, "1 2 3 4 5 6 7 8 9 10 11 0", 15)
    expect(page.locator("#status")).to_contain_text("Say which with the puzzle 3x4")


def drag(page, start, end):
    """From the middle of one cell to that of another."""
    page.locator("#board").scroll_into_view_if_needed()
    place = """([x, y]) => {
        const at = new DOMPoint(100 * x + 50, 100 * y + 50).matrixTransform(board.getScreenCTM());
        return [at.x, at.y];
    }"""
    page.mouse.move(*page.evaluate(place, start))
    page.mouse.down()
    page.mouse.move(*page.evaluate(place, end), steps=3)
    page.mouse.up()


def test_solving_again_is_never_longer_than_what_was_left(page):
    paste(page, "1 2 3/0 4 6/7 5 8", 8)
    page.click("#solve")
    expect(page.locator("#forward")).to_be_in_viewport()
    expect(page.locator("#board")).to_be_in_viewport(ratio=0.99)
    page.click("#forward")
    longer = {"moves": ["1"] * 9, "length": 9, "lower_bound": 0}
    page.route("**/api/solve", lambda route: route.fulfill(body=json.dumps({"solution": longer}) + "\n"))
    page.click("#solve")
    expect(page.locator("#verdict")).to_have_text("Optimal: 2 moves.")


def test_next_best_keeps_the_solution_and_names_each_place(page):
    paste(page, "R F U", 54)
    choose(page, "goal", "cross:any")
    page.click("#more")
    expect(page.locator("#others button")).not_to_have_count(0)
    texts = page.locator("#others button").all_inner_texts()
    place = texts[-1].split(" to ")[1][:7]
    assert len({text.split(" to ")[1][:7] for text in texts}) > 1
    page.locator("#others button").last.click()
    expect(page.locator("#terms")).to_contain_text(place)
    page.click("#forward")
    expect(page.locator("#counter")).to_have_text("1")
    with page.expect_response("**/api/solve"):
        page.click("#more")
    expect(page.locator("#cancel")).to_be_disabled()
    expect(page.locator("#status")).not_to_contain_text("left the solution")
    expect(page.locator("#others button").last).to_have_attribute("aria-current", "true")


def test_choices_keep_the_start_and_each_other(page):
    paste(page, "1 2 3/4 5 6/0 7 8", 8)
    page.keyboard.press("ArrowLeft")
    choose(page, "metric", "multi-tile")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#status")).to_have_text("Solved.")
    expect(page.locator("#counter")).to_have_text("1")
    assert quote_plus("4 5 6/0 7 8") in page.url
    choose(page, "goal", "snail")
    choose(page, "puzzle", "5x5")
    assert "goal=snail&metric=multi-tile" in page.url


def test_old_text_gives_way_to_play_and_the_race_goes(page):
    paste(page, "1 2 3/0 4 6/7 5 8", 8)
    page.click("#race")
    expect(page.locator("#raced tr")).to_have_count(4)
    page.fill("#text", "1 1 1")
    page.click("#hint")
    expect(page.locator("#status.error")).to_be_in_viewport()
    page.tap("[data-key='4']")
    expect(page.locator("#results")).to_be_hidden()
    page.click("#hint")
    expect(page.locator("#status")).to_have_text("Slide 5. The goal is 2 moves away.")
    expect(page.locator("#board > :last-child .at-hint")).to_have_count(1)


def test_a_reloaded_deal_has_undo_and_par_and_restart_stops_play(page):
    choose(page, "puzzle", "3x3")
    page.fill("#distance", "20")
    page.press("#distance", "Enter")
    expect(page.locator("#par")).to_have_text("20")
    page.click("#solve")
    page.click("#forward")
    expect(page.locator("#counter")).to_have_text("1")
    page.reload()
    expect(page.locator("#par")).to_have_text("20")
    page.click("#undo")
    expect(page.locator("#counter")).to_have_text("0")
    page.click("#solve")
    page.click("#run")
    expect(page.locator("#run")).to_have_text("Pause")
    page.click("#restart")
    expect(page.locator("#run")).to_have_text("Play", timeout=3000)


def test_a_cube_typed_with_yellow_on_top(page):
    choose(page, "puzzle", "3x3x3")
    page.click("#paint")
    expect(page.locator("#painting")).to_be_visible()
    page.keyboard.type("".join(colour * 9 for colour in "yogwrb"))
    expect(page.locator("[data-key='49'] polygon")).to_have_attribute("fill", CUBE_COLOURS[5])
    expect(page.locator("[data-key='4'] polygon")).to_have_attribute("fill", YELLOW)
    expect(page.locator("#status")).to_have_text("Solved.")


@pytest.mark.parametrize(("puzzle", "size"), [("2x2x2", 2), ("3x3x3", 3), ("4x4x4", 4)])
def test_a_scramble_shows_the_colours_of_a_real_cube(page, puzzle, size):
    choose(page, "puzzle", puzzle)
    paste(page, "z2 L", 6 * size * size)
    page.wait_for_url(lambda address: "painted=" in address)
    for _ in range(2):
        expect(page.locator("[data-key='0'] polygon")).to_have_attribute("fill", CUBE_COLOURS[5])
        expect(page.locator(f"[data-key='{size * size - 1}'] polygon")).to_have_attribute("fill", YELLOW)
        page.reload()
        expect(page.locator("#board g")).to_have_count(6 * size * size)


def test_pasted_text_finds_its_puzzle(page):
    paste(page, "DR3D2", 15)
    page.wait_for_url(lambda address: "position=5" not in address)
    assert "puzzle=4x4&" in page.url
    paste(page, "R U Rw F2 Uw' D L Fw2 B R' " * 4, 96)


def test_rush_hour_is_dragged_and_drawn(page):
    paste(page, "....../...B../AA.B../....../....../......", 3)
    page.click("#hint")
    expect(page.locator("#status")).to_contain_text("2 moves away")
    drag(page, (3, 2), (3, 5))
    expect(page.locator("#counter")).to_have_text("1")
    drag(page, (0, 2), (5, 2))
    expect(page.locator("#status")).to_have_text("Solved.")
    page.click("#restart")
    page.click("#draw")
    drag(page, (5, 1), (5, 3))
    expect(page.locator("#status")).to_have_text("This layout can be solved. Optimal: 3 moves.")
    drag(page, (4, 2), (4, 2))
    expect(page.locator("#status")).to_have_class("error")
    drag(page, (0, 2), (0, 2))
    expect(page.locator("#status")).to_contain_text("must stay")


@pytest.mark.parametrize("puzzle", ["rush-hour", "klotski", "blocks", "hanoi:3,4", "square-1"])
def test_the_other_puzzles_are_played_and_solved(page, puzzle):
    choose(page, "puzzle", puzzle)
    if puzzle == "square-1":
        page.click("#example")
    if puzzle.startswith("hanoi"):
        drag(page, (3, 1), (10, 1))
    else:
        page.locator("#turns button").first.click()
    page.wait_for_url(lambda address: "moves=" in address)
    page.click("#solve")
    expect(page.locator("#verdict.proven")).to_be_visible()
    page.locator("#steps button").last.click()
    expect(page.locator("#status")).to_have_text("Solved.")


def test_watching_the_search(page):
    paste(page, "1 2 3/4 0 6/7 5 8", 8)
    page.click("#watch")
    expect(page.locator("#open li")).to_have_count(4)
    page.click("#expand")
    expect(page.locator("#open li").first).to_have_text("f=2 (g=2, h=0) 1 2 3/4 5 6/7 8 0")
    page.click("#expand")
    expect(page.locator("#expanded")).to_have_text("Node 2 is the goal, at a cost of 2.")
    assert page.evaluate("document.getElementById('tree-picture').decode().then(() => true)")


def test_a_cube_by_steps(page):
    paste(page, "R F U2 L D' B", 54)
    page.click("#by-steps")
    expect(page.locator("#lines li")).to_have_count(4)
    expect(page.locator("#lines li").nth(2)).to_contain_text("// htr")
