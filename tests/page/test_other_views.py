"""Search, notes, connections and status, and what holds for every view."""

from playwright.sync_api import expect

from tests.page.acts import ask, exported, follow, panel, press, submit
from tests.support.serving import Served

ADDRESSES = """/ask /library /library/documents /library/documents/documents/1 /review /search?q=rent&source=1
/connections/documents /connections/documents/insights /notes /status /status/specialists /status/usage
/status/terms /status/sent"""
NAMELESS = """() => [...document.querySelectorAll("button, a, select, textarea, input:not([hidden])")]
    .filter((x) => !(x.ariaLabel || x.labels?.length || (x.matches("button, a") && x.textContent.trim())))
    .map((x) => x.outerHTML)"""
TOO_WIDE = """() => [...document.querySelectorAll("html, main, .page, .scroller, .composer, .panel-body")]
    .filter((x) => x.scrollWidth > x.clientWidth + 1).map((x) => x.className || x.tagName)"""


def test_a_match_is_marked_and_kept_as_a_note(served_bakery, visit):
    page = visit(served_bakery, "/search")
    page.get_by_role("searchbox").fill("deposits returned")
    page.keyboard.press("Enter")
    expect(page.get_by_role("figure").first.locator("mark")).to_have_text(["deposit", "returned"])
    follow(page, "lease.md")
    press(panel(page), "Keep")
    submit(page, "Keep", remark="Chase <b>this</b> in May")
    follow(page, "Ask")
    press(ask(page, "What does flour cost?"), "Keep")
    submit(page, "Keep")

    follow(page, "Notes")
    expect(page.get_by_role("article")).to_have_count(2)
    page.get_by_role("searchbox").fill("chase")
    expect(page.get_by_role("article")).to_have_count(1)
    follow(page, "lease.md")
    page.reload()
    expect(panel(page).locator(".written mark").last).to_contain_text("£7,200")
    expect(page.locator(".remark")).to_have_text("Chase <b>this</b> in May")
    press(page, "Edit")
    submit(page, "Save", remark="Chase it in June")
    assert "Chase it in June" in exported(page, "md")
    press(page, "Delete this note")
    submit(page, "Delete")
    expect(page.get_by_text("Nothing matches")).to_be_visible()


def test_the_graph_is_walked_and_the_timeline_has_the_amendment(served_bakery, visit):
    page = visit(served_bakery, "/connections")
    page.get_by_label("Name").fill("Saltwick")
    press(page, "Show")
    follow(page.get_by_role("group", name="Links of Saltwick"), "Harrowgill")
    expect(page.get_by_role("group", name="Links of Harrowgill")).to_be_visible()
    expect(page.get_by_role("figure").first).to_contain_text("between Harrowgill Mills Ltd")
    page.get_by_label("Path to").fill("Quillmoor")
    press(page, "Show")
    expect(page.locator(".graph .node")).to_have_count(3)
    page.get_by_role("figure").last.get_by_role("link").click()
    expect(panel(page).locator(".written mark").first).to_contain_text("Quillmoor")
    follow(page, "Insights")
    amendment = page.locator(".timeline li", has_text="lease-amendment.md amends lease.md")
    expect(amendment.locator("time")).to_have_attribute("datetime", "2025-08-01")


def test_status_names_the_fixes_and_changes_the_private_terms(served_bakery, visit):
    served_bakery("POST /api/v1/ask", question="How much is the deposit?")
    page = visit(served_bakery, "/status")
    expect(page.get_by_role("row", name="chat model")).to_contain_text("ollama pull")
    follow(page, "Specialists")
    expect(page.get_by_role("row").filter(has_text="Reaches outside")).to_contain_text("web")
    follow(page, "Usage")
    expect(page.get_by_role("img", name="question")).to_be_visible()
    follow(page, "Private terms")
    expect(page.get_by_role("row", name="Harrowgill").first).to_be_visible()
    page.get_by_label("Never let this leave").fill("blue door")
    press(page, "Add")
    expect(page.get_by_role("row", name="blue door")).to_contain_text("Added by you")
    page.get_by_label("Try a sentence").fill("who painted the blue door")
    press(page, "Check")
    expect(page.get_by_text("Held back: blue door")).to_be_visible()


def test_every_view_fits_a_phone_and_every_control_has_a_name(served_bakery, visit):
    page = visit(served_bakery, viewport={"width": 375, "height": 700}, color_scheme="dark")
    for address in ADDRESSES.split():
        page.goto(served_bakery.url + address)
        page.locator(".view").wait_for()
        expect(page.locator(".busy")).to_have_count(0)
        assert (page.evaluate(TOO_WIDE), page.evaluate(NAMELESS), page.locator(".failed").count()) == (
            [],
            [],
            0,
        ), address


def test_the_theme_is_switched_and_remembered(served_bakery, visit):
    page = visit(served_bakery, color_scheme="light")
    ground = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(ground)
    press(page, "Switch between light and dark")
    page.reload()
    expect(page.locator("body")).not_to_have_css("background-color", light)


def test_with_nothing_there_each_view_says_so(cli, visit):
    said = {
        "/search?q=rent": "Nothing",
        "/connections": "Nothing to connect yet",
        "/notes": "No notes yet",
        "/status/sent": "Nothing has left this machine",
        "/review/7": "That table has been deleted",
        "/library/gone": "no collection named gone",
    }
    with Served(cli) as served:
        page = visit(served)
        for address, words in said.items():
            page.goto(served.url + address)
            expect(page.get_by_role("main")).to_contain_text(words)
