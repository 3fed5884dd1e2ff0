"""Compare, Look inside and Benchmarks, in Chromium."""

import re

from playwright.sync_api import expect

import zoo
from bench import REFERENCE, browser, results, views
from tests.helpers import on_pad


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def cells(page, selector):
    rows = page.locator(f"{selector} tbody tr")
    return rows.evaluate_all(
        "rows => rows.map((row) => [...row.cells].map((cell) => cell.textContent))"
    )


def test_closed_tabs_cost_nothing_on_a_stroke(visit):
    page = visit()
    for tab, ready in (
        ("Compare", "#verdict"),
        ("Look inside", "#sum"),
        ("Benchmarks", "#misread img"),
        ("Draw", "#seen"),
    ):
        open_tab(page, tab)
        expect(page.locator(ready).first).to_be_visible()
    asked = set()
    page.on("request", lambda request: asked.add(request.url.rsplit("/", 1)[-1]))
    browser.draw(page.locator("canvas#sketch"), on_pad("4"))
    expect(page.locator("#answer")).to_have_text("4")
    page.wait_for_timeout(200)
    assert asked == {"strokes"}


def test_compare_lists_every_variant_in_order_and_marks_those_that_differ(visit):
    page = visit()
    open_tab(page, "Compare")
    page.get_by_role("button", name="A hard one").click()
    browser.draw(page.locator("canvas#sketch"), on_pad("*"))
    expect(page.locator("#comparison tr", has_text="lenet_sketch")).to_contain_text("≠ no digit")
    assert [row[0] for row in cells(page, "#comparison")] == zoo.names()
    expect(page.locator("#verdict")).to_contain_text(f"of {len(zoo.names())} read")


def test_look_inside_shows_layers_and_a_net_fails_when_the_digit_moves(visit):
    page = visit("?variant=softmax")
    page.get_by_role("button", name="A test digit").click()
    open_tab(page, "Look inside")
    expect(page.locator("#inside-status")).to_contain_text("softmax reads this as 7")
    page.get_by_label("Shift").press("End")
    expect(page.locator("#inside-status")).to_contain_text(re.compile("reads this as [^7]"))
    page.get_by_role("button", name="Reset").click()
    page.get_by_label("Variant", exact=True).select_option("lenet5")
    expect(page.locator("#inside-status")).to_contain_text("lenet5 reads this as 7")
    expect(page.locator("#layers")).to_contain_text(re.compile("C3 10.10.16"))
    assert page.locator("#filters img").evaluate("image => image.naturalWidth") == 6 * 5 + 5


def test_the_worked_example_follows_its_padding_and_stride(visit):
    page = visit()
    open_tab(page, "Look inside")
    outputs = page.locator("#matrices button")
    expect(outputs).to_have_count(16)
    page.get_by_label("Padding").select_option("0")
    expect(outputs).to_have_text(["0", "9", "-3", "5"])
    page.get_by_label("Stride").select_option("2")
    expect(outputs).to_have_text(["0"])


def test_the_leaderboard_is_the_reference_run_to_sort_filter_and_download(visit):
    page = visit()
    open_tab(page, "Benchmarks")
    expect(page.locator("#leaderboard tbody tr")).to_have_count(len(zoo.names()))
    expected = views.leaderboard(results.reference()).to_numpy().tolist()
    assert sorted(cells(page, "#leaderboard")) == sorted(expected)
    page.get_by_role("button", name="Parameters").press("Enter")
    assert cells(page, "#leaderboard")[0][0] == "lenet1"
    page.get_by_label("Name").fill("caffe")
    page.get_by_label("Runtime").select_option("all")
    assert len(cells(page, "#leaderboard")) == len(results.reference().measured("lenet_caffe"))
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    assert download.value.path().read_text() == (REFERENCE / "results.csv").read_text()
    expect(page.locator("#pareto circle")).to_have_count(len(zoo.names()))
    expect(page.locator("#study")).to_contain_text("pooling=average")


def test_a_misread_digit_goes_to_the_pad_and_is_misread_there(visit):
    page = visit("?variant=lenet5")
    open_tab(page, "Benchmarks")
    misread = page.locator("#misread button").first
    misread.click()
    expect(page.locator("#answer")).to_have_text(misread.inner_text()[-1])


def test_every_control_has_a_name(visit):
    page = visit()
    page.get_by_role("button", name="A number").click()
    for tab, ready in (
        ("Draw", "#seen canvas"),
        ("Compare", "#comparison td"),
        ("Look inside", "#layers img"),
        ("Benchmarks", "#misread img"),
    ):
        open_tab(page, tab)
        expect(page.locator(ready).first).to_be_visible()
        tree = page.locator("#columns").aria_snapshot()
        assert not re.findall(
            r"- (?:button|combobox|slider|searchbox|link|img)(?::| \[|$)", tree, re.M
        )


def test_measuring_shows_progress_while_drawing_goes_on(visit):
    page = visit()
    open_tab(page, "Benchmarks")
    page.get_by_role("button", name="Measure on this machine").click()
    expect(page.locator("#measure-table tbody tr").first).to_contain_text(
        zoo.names()[0], timeout=90_000
    )
    browser.draw(page.locator("canvas#sketch"), on_pad("2"))
    expect(page.locator("#answer")).to_have_text("2")
    expect(page.locator("#measure-status")).to_contain_text(f"of {len(zoo.names())}")
