from tests.support.command_line import write_files

SECRET = {
    "vault.md": "# Vault\n\nThe vault code of Zyxwoth Ltd is 88213.",
    "pets.md": "Dogs must stay on a lead.",
}
ASK = ("What is the vault code?", "--route", "rag", "--json")


def test_runs_are_listed_searched_and_reopened(bakery):
    run = bakery("How much holiday do staff get?", "--json").json["run"]
    bakery("What is our wifi password?")
    bakery("What is the monthly rent?", "--no-history")
    assert len(bakery("history", "--json").lines) == 2
    assert bakery("history", "holidays", "--json").json["run"] == run
    assert "Up to five unused days" in bakery("history", run[:6]).out
    assert bakery("usage", "--json").json["refused"] == 0.5


def test_recheck_sees_a_changed_source(cli, indexed):
    docs = indexed(SECRET)
    run = cli(*ASK).json["run"]
    assert cli("recheck", run, "--json").json["changed"] is False
    write_files(docs, {"vault.md": SECRET["vault.md"].replace("88213", "10457")})
    again = cli("recheck", run, "--json").json
    assert again["changed"] and "10457" in again["answer"]


def test_remove_purges_every_byte_and_lists_saved_answers(cli, indexed):
    docs = indexed(SECRET)
    cli(*ASK, "--thread", "t", "-o", "both")
    cli(*ASK, "--deep")
    kept = cli("Must dogs stay on a lead?", "--route", "rag", "--json").json["run"]
    [saved] = cli("remove", docs / "vault.md", "--json").json["saved_answers"]
    for file in cli.home.rglob("*"):
        if file.is_file() and str(file) != saved:
            assert not any(word in file.read_bytes().lower() for word in (b"88213", b"zyxwoth", b"vault")), (
                file
            )
    assert cli("history", "--json").json["run"] == kept
    assert cli("remove", "docs").code == 0 and cli("list", "--json").lines == []
    assert cli("remove", "docs").code == 2 and (docs / "vault.md").exists()


def test_the_stores_are_for_the_owner_alone(cli, indexed):
    indexed(SECRET)
    cli(*ASK, "-o", "md")
    assert [path for path in [cli.home, *cli.home.rglob("*")] if path.stat().st_mode & 0o077] == []


def test_remove_follows_a_renamed_file_and_spares_a_like_name(cli, indexed):
    docs = indexed(SECRET | {"old-vault.md": "Dogs must be fed at noon."})
    cli(*ASK, "--in", "vault.md")
    kept = cli("When are dogs fed?", "--route", "rag", "--in", "old-*", "--json").json["run"]
    (docs / "vault.md").rename(docs / "safe.md")
    cli("index")
    cli("remove", docs / "safe.md")
    assert cli("history", "--json").json["run"] == kept
