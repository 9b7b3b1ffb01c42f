import re

from playwright.sync_api import expect

from tests.page.acts import ask, exported, follow, panel, press, submit, type_question
from tests.support.documents import pdf, text_at
from tests.support.serving import Served, until
from tests.support.slow_model import PATIENCE

RENT = "What is the monthly rent?"
FEE = "What is the fee for a fishing licence in Norway?"
MARKUP = '<img src="http://127.0.0.1:1/x.png"> ![x](http://127.0.0.1:1/y.png)'


def test_from_an_empty_workspace_to_the_words_on_the_page(cli, visit, tmp_path):
    pages = [text_at(72, 100, "Rules of the yard.")], [text_at(72, 421, "A berth costs $12 a night.")]
    (file := tmp_path / "yard.pdf").write_bytes(pdf(*pages))
    with Served(cli) as served:
        page = visit(served)
        with page.expect_file_chooser() as chooser:
            press(page, "Choose files")
        chooser.value.set_files(file)
        expect(page.get_by_text("1 file added")).to_be_visible()
        turn = ask(page, "How much does a berth cost?")
        expect(turn.locator(".verdict")).to_contain_text("$12")
        follow(turn, "Source 1")
        for _ in ("opened", "reloaded"):
            picture, box = panel(page).get_by_role("img", name="Page 2"), panel(page).locator(".box").last
            whole, marked = picture.bounding_box(), box.bounding_box()
            assert abs((marked["y"] - whole["y"]) / whole["height"] - 0.49) < 0.02
            page.reload()
        press(page, "Zoom in")
        until(lambda: picture.evaluate("x => x.offsetWidth") > 1.2 * whole["width"])
        press(page, "Text")
        expect(panel(page).locator("mark").last).to_contain_text("A berth costs $12 a night.")
        press(page, "Previous page")
        expect(panel(page).locator(".written")).to_contain_text("Rules of the yard.")


def test_a_thread_is_reopened_with_its_steps_and_the_clause_that_was_replaced(served_bakery, visit):
    page = visit(served_bakery)
    expect(ask(page, RENT).locator(".verdict")).to_contain_text("% likely")
    expect(ask(page, "And before that?")).to_contain_text("Understood as")
    follow(page, "New question")
    page.get_by_label("Search past questions").fill("monthly")
    follow(page, RENT)
    first = page.get_by_role("article").first
    expect(first.locator(".version.superseded")).to_contain_text(re.compile("since Aug 1, 2025.*£2,400"))
    expect(first.locator(".version.current")).to_contain_text("£2,650")
    first.locator("summary").click()
    expect(first.get_by_text("synthesize")).to_be_visible()

    first.get_by_role("link", name="Source 1").focus()
    page.keyboard.press("Enter")
    expect(panel(page).locator(".written mark")).to_contain_text("£2,650")
    page.get_by_label("Web").select_option("Never")
    page.go_back()
    expect(page.get_by_label("Web")).to_have_value("never")
    follow(first, "Source 1")
    page.keyboard.press("Escape")
    expect(first.get_by_role("link", name="Source 1")).to_be_focused()

    memo = exported(page, "md")
    assert "£2,650" in memo and "£2,400" in memo
    press(page, "Delete this thread")
    submit(page, "Delete")
    expect(page.get_by_role("link", name=RENT)).to_have_count(0)


def test_the_chosen_files_and_date_bind_and_survive_a_reload(served_bakery, visit):
    page = visit(served_bakery)
    press(page, "All documents")
    page.get_by_label("flour-supply.md").check()
    submit(page, "Use these")
    page.reload()
    expect(ask(page, "Which law governs it?").locator(".short")).to_have_text("Scotland")
    follow(page, "New question")
    page.get_by_label("As of").fill("2024-01-01")
    expect(ask(page, "How much rent do we pay a month?").locator(".short")).to_have_text("£2,400")


def test_deep_research_shows_its_plan_first(served_bakery, visit):
    page = visit(served_bakery)
    page.get_by_label("Deep research").check()
    expect(ask(page, "What is the deposit, and what does flour cost?").locator(".plan li")).to_have_count(2)
    page.reload()
    press(page, "Go ahead")
    expect(page.locator(".cited")).to_contain_text("£7,200")
    expect(page.locator(".cited")).to_contain_text("£19.50")


def test_a_refusal_points_to_the_pages_own_control(bakery, fake_web, visit):
    with Served(bakery, fake_web.env) as served:
        turn = ask(visit(served), "What colour is the door in our lease?")
        expect(turn.locator(".cited")).to_contain_text("To ask the web, set Web to “Search it too”.")


def test_a_query_is_edited_before_it_leaves_and_the_webs_words_stay_text(bakery, fake_web, visit):
    fake_web.add_page(MARKUP, "The fee for a fishing licence in Norway is 340 kroner a year.")
    with Served(bakery, fake_web.env) as served:
        page = visit(served)
        page.get_by_label("Web").select_option("Ask me first")
        type_question(page, FEE)
        press(page, "Don't send")
        page.locator(".turn-foot").wait_for()
        type_question(page, FEE)
        page.get_by_label("This would be sent").wait_for()
        expect(page.get_by_role("textbox", name="Question")).to_be_focused()
        page.get_by_label("This would be sent").fill("Norway angling fee")
        assert fake_web.queries == []
        press(page, "Send")
        follow(page.get_by_role("article").last, "Source 1")
        expect(panel(page)).to_contain_text("340 kroner")
        expect(panel(page).get_by_role("heading")).to_contain_text("<img")
        assert fake_web.queries == ["Norway angling fee"]
        page.goto(f"{served.url}/status/sent")
        expect(page.get_by_role("row", name="Norway angling fee")).to_be_visible()


def test_a_model_is_chosen_and_stopped_and_its_words_stay_text(bakery, slow_ollama, visit):
    slow_ollama.install("other")
    slow_ollama.slow_word = "monthly"
    slow_ollama.default = f"The Tenant shall pay a monthly rent of £2,650 [1]. {MARKUP}"
    with Served(bakery, slow_ollama.env) as served:
        page = visit(served)
        page.get_by_label("Model").select_option("other")
        type_question(page, RENT)
        expect(page.locator(".draft")).to_contain_text("and and")
        follow(page, "Notes")
        page.go_back()
        expect(page.locator(".steps li", has_text="synthesize")).to_contain_text("running")
        press(page, "Stop")
        assert slow_ollama.hung_up.acquire(timeout=PATIENCE)
        slow_ollama.slow_word = "eventually"
        press(page, "Ask again")
        expect(page.locator(".verdict")).to_contain_text("Written by a model")
        assert slow_ollama.chats[0]["model"].startswith("other") and page.locator("main img").count() == 0
        served.kill()
        type_question(page, RENT)
        expect(page.get_by_role("alert").first).to_contain_text("The server does not answer")
