from playwright.sync_api import expect

from tests.page.acts import follow, press, submit
from tests.support.command_line import write_files
from tests.support.serving import Served, until

ODD = "<b>50% #1 & co?.md"
FILLER = "\n\n".join(f"Rule {n} is about ropes and their knots." for n in range(60))
RULES = f"# Rules\n\n## Mooring\n\n{FILLER}\n\n## Fees\n\n😀 A berth costs <i>£12</i> a night."
DROP = """(zone, [name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_a_folder_is_added_read_watched_and_removed(cli, visit, tmp_path):
    folder = write_files(tmp_path / "docs", {ODD: RULES, "broken.pdf": "not a PDF"})
    with Served(cli) as served:
        page = visit(served, "/library")
        press(page, "Add a folder")
        page.locator("[name=path]").fill(str(tmp_path / "nowhere"))
        press(page, "Add")
        expect(page.get_by_role("dialog")).to_contain_text("no file or folder")
        page.locator("[name=path]").fill(str(tmp_path))
        page.keyboard.press("Tab")
        press(page, "docs")
        expect(page.locator("[name=path]")).to_have_value(str(folder))
        submit(page, "Add")
        expect(page.get_by_text("Skipped broken.pdf")).to_be_visible()

        served.restart()
        page = visit(served, "/library/docs")
        follow(page, "Skipped or doubtful (1)")
        expect(page.get_by_role("row", name="broken.pdf")).to_contain_text("damaged")
        follow(page, "Documents (1)")
        follow(page, ODD)
        expect(page.get_by_role("heading", level=1)).to_have_text(ODD)
        press(page.get_by_role("navigation", name="Outline"), "Fees")
        expect(page.get_by_text("A berth costs")).to_be_in_viewport()

        page.go_back()
        page.get_by_label("Watch for changes").check()
        write_files(folder, {"hire.md": "# Hire\n\nA crane costs £90 a day."})
        expect(page.get_by_role("link", name="hire.md")).to_be_visible()
        page.get_by_label("Watch for changes").uncheck()
        page.locator(".drop").evaluate(DROP, ["dropped.txt", "The slipway closes at dusk."])
        press(page, "Remove dropped.txt")
        submit(page, "Remove")
        expect(page.get_by_role("link", name="Documents (2)")).to_be_visible()
        press(page, "Remove")
        submit(page, "Remove")
        expect(page.get_by_text("No collections yet")).to_be_visible()
    assert len(list(folder.iterdir())) == 3


def test_indexing_is_stopped_and_a_refresh_finishes_it(cli, visit, tmp_path, fake_ollama):
    folder = write_files(tmp_path / "docs", {f"{n:02}.md": f"Berth {n} is free." for n in range(60)})
    fake_ollama.faults["/api/embed"] = [None, "hang"]  # the first only sees that it is there
    with Served(cli, fake_ollama.env | {"RAG_EMBED_MODEL": "nomic-embed-text"}) as served:
        page = visit(served, "/library")
        press(page, "Add a folder")
        submit(page, "Add", path=folder)
        page.reload()
        expect(page.get_by_role("progressbar")).to_be_visible()
        until(lambda: served("GET /page/documents")["total"])
        press(page, "Stop")
        expect(page.get_by_text("Indexing docs: stopped")).to_be_visible()
        fake_ollama.faults.clear()
        page.goto(f"{served.url}/library/docs")
        press(page, "Refresh")
        expect(page.get_by_text("Indexing docs: finished")).to_be_visible()
        press(page, "Next")
        page.reload()
        expect(page.get_by_text("51–60 of 60")).to_be_visible()
        page.get_by_label("Find a file").fill("07.md")
        expect(page.locator("tbody tr")).to_have_count(1)
