import pytest

TOWNS = ["Aldwick", "Brenmoor", "Carsley", "Dunholt", "Elverton", "Farnmere", "Gosbury"]


@pytest.fixture
def leases(cli, indexed):
    files = {
        f"lease-{town.lower()}.md": f"# Lease of the {town} shop\n\n## Rent\n"
        f"The rent is £{900 + 25 * n} a month.\n"
        "\n## Repairs\nThe tenant keeps the shop in repair.\n"
        for n, town in enumerate(TOWNS)
    }
    indexed(files | {"menu.md": "# Canteen menu\n\nSoup is served at noon.\n"})
    return cli


@pytest.mark.parametrize(
    "question", ["What are the rents in our leases?", "List all the monthly rents", "What are the rents?"]
)
def test_a_question_that_wants_many_gets_them_all(leases, question):
    answer = leases(question, "--json", "--quotes").json
    assert all(f"£{900 + 25 * n}" in answer["answer"] for n in range(len(TOWNS)))
    assert answer["coverage"]["read"] == answer["coverage"]["of"] >= len(TOWNS)


def test_a_partial_list_says_so(leases, monkeypatch):
    monkeypatch.setattr("researcher.specialists.every._MOST_DOCUMENTS", 4)
    answer = leases("What are the rents in our leases?", "--json", "--quotes").json
    assert answer["coverage"] == {"read": 4, "of": 7} and "4 of 7 documents" in answer["answer"]


def test_one_fact_has_no_coverage(leases):
    answer = leases("What is the rent of the Carsley shop?", "--json", "--quotes").json
    assert answer["coverage"] is None and "£950" in answer["short"]
