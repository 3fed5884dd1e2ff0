"""The first screen, in Chromium."""

import base64
import sys

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

import zoo
from bench import browser, results, samples
from tests.conftest import ROOT
from tests.helpers import on_pad
from tests.saved_files import BLANK, BROKEN, READABLE, TEXT

PROMPT = "Draw a digit or a number"


def draw(page, text, **options):
    browser.draw(
        page.locator("canvas#sketch"), on_pad(text, 0.6 if len(text) == 1 else 0.95), **options
    )


def answer(page):
    return expect(page.locator("#answer"))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def upload(page, name, content):
    page.locator("#file").set_input_files({"name": name, "mimeType": "", "buffer": content})


def test_a_drawing_is_answered_with_probabilities_image_and_figures(visit):
    page = visit()
    draw(page, "3")
    answer(page).to_have_text("3")
    expect(page.locator("#probabilities li")).to_have_count(10)
    expect(page.locator("#probabilities .best")).to_contain_text("3")
    expect(page.locator("#seen canvas")).to_have_attribute("width", "28")
    accuracy = results.reference().leading("lenet_sketch")["accuracy"]
    expect(page.locator("#figures")).to_contain_text(f"{accuracy:.2%}")
    expect(page.locator("#variants tbody tr")).to_have_count(len(zoo.names()))


def test_the_answer_follows_the_pen_and_the_variant_reads_the_same_drawing_again(visit):
    page = visit("?variant=lenet5")
    expect(page.get_by_label("Variant", exact=True)).to_have_value("lenet5")
    draw(page, "*", lift=False)
    answer(page).to_have_class("")  # It has no way to refuse, so it gives a digit.
    page.mouse.up()
    page.get_by_label("Variant", exact=True).select_option("lenet_sketch")
    answer(page).to_have_text("That is not a digit.")
    assert page.url.endswith("variant=lenet_sketch")


def test_undo_and_clear(visit):
    page = visit()
    for _ in range(2):
        draw(page, "21")
        answer(page).to_have_text("21")
        press(page, "Undo")
        answer(page).to_have_text("2")
        press(page, "Clear")
        answer(page).to_have_text(PROMPT)
        press(page, "Undo")
        answer(page).to_have_text(PROMPT)
    expect(page.locator("#seen canvas")).to_have_count(0)


def test_slow_answers_lose_no_stroke_and_never_outlive_a_clear(visit):
    page = visit()
    held = []
    page.route("**/zoo/strokes", lambda route: held.append(route))
    draw(page, "427")
    assert len(held) == 1
    page.unroute("**/zoo/strokes")
    answer(page).to_have_text("427")

    page.route("**/zoo/strokes", lambda route: held.append(route))
    draw(page, "1")
    press(page, "Clear")
    with page.expect_response("**/zoo/strokes"):
        held[-1].continue_()
    page.wait_for_timeout(100)
    answer(page).to_have_text(PROMPT)


def test_a_lost_connection_shows_and_the_drawing_survives_it(visit):
    page = visit()
    page.context.set_offline(True)
    draw(page, "7")
    expect(page.locator("#note")).to_contain_text("connection is lost")
    page.context.set_offline(False)
    answer(page).to_have_text("7")


def test_uploads_read_as_they_do_elsewhere_and_a_bad_one_costs_no_drawing(visit, uploads):
    page = visit()
    for name, content in READABLE.items():
        upload(page, name, content)
        answer(page).to_have_text(TEXT)
        press(page, "Clear")
    upload(page, "white.png", BLANK["white.png"])
    answer(page).to_have_text("No digit was found.")
    draw(page, "2")
    answer(page).to_have_text("2")
    upload(page, "<b>${1+1}.jpg", BROKEN["words.jpg"])
    expect(page.locator("#note")).to_contain_text("<b>${1+1}.jpg is not an image")
    page.get_by_label("Variant", exact=True).select_option("lenet5")
    answer(page).to_have_text("2")


def test_a_pasted_photo_and_the_examples(visit):
    page = visit()
    paste = """(content) => {
        const clipboardData = new DataTransfer();
        const bytes = Uint8Array.from(atob(content), (c) => c.charCodeAt(0));
        clipboardData.items.add(new File([bytes], "a.png"));
        document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }"""
    page.evaluate(paste, base64.b64encode(READABLE["dark on light.png"]).decode())
    answer(page).to_have_text(TEXT)
    page.get_by_role("button", name="A number").press("Enter")
    answer(page).to_have_text("72104")
    press(page, "A test digit")
    answer(page).to_have_text("7")
    press(page, "Undo")
    answer(page).to_have_text("72104")
    press(page, "A hard one")
    expect(page.locator("#seen canvas")).to_have_count(1)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_on_a_phone_ink_lands_under_the_finger_and_nothing_scrolls_or_overflows(visit, theme):
    phone = {"viewport": {"width": 390, "height": 700}, "device_scale_factor": 3}
    page = visit(has_touch=True, is_mobile=True, color_scheme=theme, **phone)
    canvas = page.locator("canvas#sketch")
    box, touch = canvas.bounding_box(), page.context.new_cdp_session(page)
    (stroke,) = on_pad("2")
    points = [
        {"x": box["x"] + x * box["height"], "y": box["y"] + y * box["height"]}
        for x, y in stroke[::-1]
    ]
    for kind, touching in [
        ("touchStart", points[:1]),
        *(("touchMove", [p]) for p in points[1:]),
        ("touchEnd", []),
    ]:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touching})
    answer(page).to_have_text("2")
    assert canvas.bounding_box() == box
    assert canvas.evaluate("canvas => canvas.width") == pytest.approx(3 * box["width"], abs=2)
    colour_at = "(canvas, [x, y]) => [...canvas.getContext('2d').getImageData(x, y, 1, 1).data]"
    red, *_, alpha = canvas.evaluate(colour_at, (3 * box["height"] * stroke[3]).tolist())
    assert (alpha, red > 127) == (255, theme == "dark")
    for tab, filled in (
        ("Compare", "#comparison td"),
        ("Look inside", "#layers img"),
        ("Benchmarks", "#misread img"),
    ):
        page.get_by_role("tab", name=tab).tap()
        expect(page.locator(filled).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_model_added_at_launch_is_offered_under_its_last_name(visit, tmp_path):
    path = tmp_path / "<i>${mine}.keras"
    zoo.load("lenet5_textbook").save(path)
    with browser.serving([sys.executable, str(ROOT / "app.py"), str(path)]) as server:
        page = visit(url=server.url)
        expect(page.get_by_label("Variant", exact=True)).to_have_value(path.name)
        draw(page, "3")
        answer(page).to_have_text("3")
        page.get_by_role("tab", name="Look inside").click()
        expect(page.locator("#layers")).to_contain_text("conv2 10×10×16")  # noqa: RUF001
        assert str(tmp_path) not in page.content()


def test_real_digits_replayed_with_the_mouse(visit, handwriting):
    page, rng = visit(), np.random.default_rng(0)
    drawings = samples.read_drawings(handwriting / "strokes" / "digits_test.jsonl.gz")
    right = []
    for index in rng.choice(len(drawings), 200, replace=False):
        strokes = samples.placed(drawings[index].strokes, rng)
        # Each move waits for a frame, so leave out those that bend a stroke by under 2 pixels.
        moves = [cv2.approxPolyDP(it.astype("f"), 2 / samples.PAD, False)[:, 0] for it in strokes]
        browser.draw(page.locator("canvas#sketch"), moves)
        answer(page).to_have_attribute("aria-busy", "false")
        right.append(page.locator("#answer").inner_text() == drawings[index].label)
        page.locator("#clear").dispatch_event("click")
    assert np.mean(right) >= 0.96
