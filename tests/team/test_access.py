"""Who may see what, with real roles; TLS; and the guard."""

import pytest

from tests.support.command_line import write_files
from tests.support.postgres import HOST, password_of
from tests.team.conftest import RENT, files_of

FLOUR = "Is the price we pay Harrowgill above the market price of flour?"


def refused(team, person, statement):
    import psycopg

    with psycopg.connect(team.database.url(person)) as connection:
        try:
            connection.execute(statement)
        except psycopg.errors.InsufficientPrivilege:
            return True
        connection.rollback()
    return False


def test_postgres_itself_keeps_a_reader_from_writing_and_an_outsider_from_reading(team):
    schema = team.schema
    sql = f"""SELECT table_name, max(column_name) FROM information_schema.columns
              WHERE table_schema = '{schema}' AND is_identity = 'NO' GROUP BY 1"""
    tables = team.database.sql(sql)
    assert len(tables) > 15 and "bakery" not in schema
    for name, column in tables:
        table = f"{schema}.{name}"
        writes = [f"DELETE FROM {table}", f"UPDATE {table} SET {column} = NULL WHERE false"]
        writes += [f"INSERT INTO {table} ({column}) SELECT NULL WHERE false"]
        assert refused(team, "olga", f"SELECT FROM {table}") and not refused(
            team, "cleo", f"SELECT FROM {table}"
        )
        assert all(refused(team, "cleo", each) and not refused(team, "ben", each) for each in writes)
    assert refused(team, "cleo", f"SELECT {schema}.index_vectors(0)")
    for statement in (
        f"DROP SCHEMA {schema} CASCADE",
        f"CREATE TABLE {schema}.x ()",
        f"TRUNCATE {schema}.files",
    ):
        assert refused(team, "ben", statement)


def test_a_reader_is_told_and_an_outsider_sees_nothing(team, tmp_path):
    new = write_files(tmp_path / "new", {"a.md": "The van is insured by Oxbow."})
    for command in (
        ("index", new, "-c", "bakery"),
        ("remove", "lease.md"),
        ("share", "bakery", "--reader", "olga"),
    ):
        done = team.cleo(*command)
        assert done.code == 3 and "you are a reader" in done.err
    assert len(files_of(team.cleo)) == 5
    assert team.cleo("index", new).code == team.cleo("remove", new).code == 0
    assert team.olga("list", "--json").lines == team.olga("share", "--json").lines == []
    assert team.olga(RENT, "-c", "bakery").code == 2


def test_rights_are_listed_changed_and_revoked(team):
    team.database.sql(
        'DROP ROLE IF EXISTS "legal ""team"" 100%"; CREATE ROLE "legal ""team"" 100%" ROLE olga'
    )
    listed = team.ana(
        "share", "bakery", "--reader", "ben", "--revoke", "cleo", "--writer", 'legal "team" 100%', "--json"
    )
    assert [listed.json[x] for x in ("owner", "writers", "readers")] == [
        "ana",
        ['legal "team" 100%'],
        ["ben"],
    ]
    assert " ".join(listed.json) == "schema collection database documents passages owner writers readers"
    assert team.olga("share", "--json").json == listed.json and team.cleo("list", "--json").lines == []
    assert refused(team, "ben", f"DELETE FROM {team.schema}.files")
    assert refused(team, "cleo", f"SELECT FROM {team.schema}.passages")
    for role, cause in (("public", "no role named"), ("x; DROP TABLE y", "no role named"), ("ana", "owns")):
        assert cause in team.ana("share", "bakery", "--reader", role).err


def test_nothing_is_sent_before_the_set_up_is_right_and_doctor_names_each_fix(unshared):
    ana, database = unshared.ana, unshared.database
    assert "no role named zed" in ana("share", "bakery", "--reader", "zed").err
    database.sql(f"REVOKE CREATE ON DATABASE {database.name} FROM ana")
    assert all("GRANT CREATE ON DATABASE" in f"{done}" for done in (ana("share", "bakery"), ana("doctor")))
    database.sql("DROP EXTENSION vector")
    assert all("CREATE EXTENSION vector" in f"{done}" for done in (ana("share", "bakery"), ana("doctor")))
    assert ana("sent", "--json").lines == [] and ana(RENT).code == 0


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda url: url.replace("7f3a", "7f3a-wrong"), "password authentication failed"),
        (lambda url: url + "x", "does not exist"),
        (lambda url: url.replace("7f3a", "7f3a%zz"), "can't be read"),
        (lambda url: url.replace(":pw-", ":a@pw-"), "can't be read"),
        (lambda url: url.replace("postgresql://", "postgresql:"), "can't be read"),
    ],
)
def test_a_wrong_url_is_named_without_its_password(cli, database, spoil, cause):
    for command in ("doctor", "list", "share"):
        done = cli(command, env={"RESEARCHER_DATABASE_URL": spoil(database.url("ana"))})
        said = " ".join((done.out + done.err).split())
        assert done.code and cause in said and password_of("ana") not in said


def test_a_folders_own_url_needs_trust(cli, team, tmp_path, monkeypatch):
    folder = write_files(
        tmp_path / "found", {"researcher.toml": f'database_url = "{team.database.url("cleo")}"'}
    )
    monkeypatch.chdir(folder)
    cli.env["RESEARCHER_HOME"] = ""
    done = cli("list", "--json")
    assert done.lines == [] and "database_url" in done.err
    assert password_of("cleo") not in str(cli("trust")) and len(files_of(cli)) == 5


def test_beyond_loopback_tls_is_verified_unless_the_user_says_otherwise(team):
    def doctor(url):
        checks = team.cleo("doctor", "--json", env={"RESEARCHER_DATABASE_URL": url}).json["checks"]
        return {each["name"]: f"{each['state']}: {each['detail']} {each['fix']}" for each in checks}

    remote, trusted = (
        team.database.remote_url("cleo"),
        f"&sslrootcert={team.database.server.folder}/authority.pem",
    )
    assert (
        "certificate" in doctor(remote)["team database"] and "sslrootcert" in doctor(remote)["team database"]
    )
    assert doctor(team.database.remote_url("cleo", "other.test") + trusted)["team database"].startswith(
        "fail"
    )
    assert doctor(remote + trusted)["database TLS"].startswith("ok: on")
    assert doctor(remote + "&sslmode=disable")["database TLS"].startswith("note: off")
    assert HOST in team.cleo("sent", "--json").lines[-1]["destination"]


def test_offline_skips_a_remote_store_and_says_so(team, tmp_path):
    own = write_files(tmp_path / "own", {"van.md": "The van is insured by Oxbow."})
    assert team.cleo("index", own).code == 0 and team.cleo(RENT, "--offline", "--json").json["short"]
    team.cleo.env["RESEARCHER_DATABASE_URL"] = team.database.remote_url("cleo") + "&sslmode=disable"
    answer = team.cleo("Who insures the van?", "--offline", "--json").json
    assert "Oxbow" in answer["answer"] and "--offline" in answer["warnings"][0]
    assert team.cleo("sent", "--json").lines == []


def test_the_guard_covers_shared_terms_and_lets_nothing_out_without_them(team, fake_web):
    team.cleo.env |= fake_web.env
    team.cleo(FLOUR, "--route", "web")
    assert fake_web.queries and "harrowgill" not in str(fake_web.queries).lower()
    fake_web.requests.clear()
    away = {"RESEARCHER_DATABASE_URL": team.database.url("cleo") + "x"}
    for person, env in ((team.cleo, away), (team.ana, {"RESEARCHER_DATABASE_URL": ""})):
        assert person("index", write_files(person.home.parent / "own", {"a.md": "A van."}), env=env).code == 0
        done = person(FLOUR, "--route", "web", "--refresh", env=fake_web.env | env)
        assert "nothing leaves" in done.err and fake_web.requests == []
