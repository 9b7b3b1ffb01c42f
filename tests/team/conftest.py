import shutil

import pytest

from tests.support.command_line import EXAMPLES, CommandLine
from tests.support.postgres import PEOPLE

RENT = "What is the monthly rent?"


class Team:
    """A workspace and a login for each person. ana has the examples in `folder`, indexed as "bakery"."""

    def __init__(self, database, tmp_path):
        self.database, self.folder = database, shutil.copytree(EXAMPLES, tmp_path / "ana-files" / "bakery")
        for person in PEOPLE:
            variables = {"RESEARCHER_DATABASE_URL": database.url(person), "RESEARCHER_DATABASE_LEASE": "2"}
            setattr(self, person, CommandLine(tmp_path / person, variables))
        assert self.ana("index", self.folder).code == 0

    @property
    def schema(self):
        return self.database.sql("SELECT nspname FROM pg_namespace WHERE nspname LIKE 'researcher%'")[0][0]

    def stored(self):
        """All that the database holds, as text."""
        tables = self.database.sql(f"SELECT tablename FROM pg_tables WHERE schemaname = '{self.schema}'")
        return str([self.database.sql(f"SELECT * FROM {self.schema}.{table}") for (table,) in tables])


@pytest.fixture
def unshared(database, tmp_path):
    return Team(database, tmp_path)


@pytest.fixture
def team(unshared):
    """ben may write, cleo may read, and olga is an outsider."""
    done = unshared.ana("share", "bakery", "--writer", "ben", "--reader", "cleo")
    assert done.code == 0, done
    return unshared


def files_of(cli, name="bakery"):
    return cli("list", "-c", name, "--json").json["files"]
