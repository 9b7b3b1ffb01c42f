"""What a person does in the page."""

from pathlib import Path

from playwright.sync_api import expect


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def follow(within, name):
    within.get_by_role("link", name=name).first.click()


def type_question(page, question):
    page.get_by_role("textbox", name="Question").fill(question)
    page.keyboard.press("Enter")


def ask(page, question):
    """Returns the turn, once it has ended."""
    page.get_by_role("textbox", name="Question").wait_for()
    turn = page.get_by_role("article").nth(page.get_by_role("article").count())
    type_question(page, question)
    turn.locator(".turn-foot").wait_for()
    return turn


def submit(page, action, **fields):
    dialog = page.get_by_role("dialog")
    for name, value in fields.items():
        dialog.locator(f"[name={name}]").fill(str(value))
    press(dialog, action)
    expect(dialog).to_have_count(0)


def exported(page, format):
    press(page, "Export")
    page.get_by_label("Format").select_option(format)
    with page.expect_download() as download:
        submit(page, "Download")
    assert download.value.suggested_filename.endswith(f".{format}")
    return Path(download.value.path()).read_text("utf-8")


def panel(page):
    return page.get_by_role("complementary", name="Source")
