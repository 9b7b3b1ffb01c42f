from playwright.sync_api import expect

from tests.page.acts import exported, follow, panel, press, submit
from tests.support.command_line import write_files
from tests.support.serving import Served


def contract(thing, law, term):
    return (
        f"# {thing} Agreement\n\n## 1. Term\n\nThe initial term of this Agreement is {term}.\n\n"
        f"## 2. Governing law\n\nThis Agreement is governed by the law of {law}."
    )


FILES = {
    "a.md": contract("Crane", "Scotland", "two years"),
    "b.md": contract("Berth", "Malta", "90 days"),
    "c.md": contract("Fuel", "Ireland", "18 months"),
}


def test_a_table_is_filled_sorted_corrected_run_again_and_exported(cli, indexed, visit):
    folder = indexed(FILES)
    with Served(cli) as served:
        page = visit(served, "/review")
        page.get_by_label("Playbook").first.select_option("contracts")
        press(page, "Fill the table")
        expect(page.get_by_role("link", name="Ireland")).to_be_visible()
        files = page.get_by_role("rowheader")
        press(page, "Term")
        page.reload()
        expect(files).to_have_text(["b.md", "c.md", "a.md"])
        page.get_by_label("Filter the rows").fill("malta")
        expect(files).to_have_text(["b.md"])
        page.get_by_label("Filter the rows").fill("")
        expect(files).to_have_count(3)

        follow(page, "Malta")
        expect(panel(page).locator(".written mark")).to_contain_text("law of Malta")
        press(page, "Correct")
        submit(page, "Save", value="=Gozo", remark="See the side letter")
        page.get_by_role("link", name="=Gozo").focus()
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        expect(panel(page).locator(".short")).to_have_text("Ireland")
        press(page, "Mark as checked")
        press(page, "Close the source")

        write_files(folder, {"c.md": FILES["c.md"].replace("Ireland", "Norway")})
        assert cli("index").code == 0
        press(page, "Add a question")
        submit(page, "Add", question="How long is the initial term?", name="Length")
        expect(page.get_by_role("link", name="Norway")).to_contain_text("Look again")
        expect(page.get_by_role("link", name="=Gozo")).to_contain_text("Corrected")
        expect(page.locator(".pending")).to_have_count(0)
        expect(page.get_by_role("row", name="b.md").get_by_role("cell").last).to_contain_text("90 days")
        page.get_by_label("Show").select_option("Needing another look")
        expect(files).to_have_text(["c.md"])
        assert "'=Gozo" in exported(page, "csv")

        press(page, "Delete this table")
        submit(page, "Delete")
        expect(page.get_by_text("No tables yet")).to_be_visible()
