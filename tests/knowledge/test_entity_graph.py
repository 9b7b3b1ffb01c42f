from tests.support.command_line import EXAMPLES


def links(result):
    return [(link["subject"], link["relation"], link["object"]) for link in result.json["links"]]


def test_an_entity_with_its_links_and_their_passages(bakery):
    shown = bakery("graph", "quillmoor", "--json")
    assert (shown.json["name"], shown.json["kind"]) == ("Quillmoor Estates Ltd", "organisation")
    assert ("Quillmoor Estates Ltd", "party to", "Shop Lease") in links(shown)
    assert all("Quillmoor" in link["source"]["text"] for link in shown.json["links"])
    assert ("First Amendment to the Shop Lease", "amends", "Shop Lease") in links(
        bakery("graph", "Shop Lease", "--json")
    )


def test_the_shortest_path(bakery):
    path = links(bakery("graph", "Quillmoor", "Harrowgill", "--json"))
    assert [link[1:] for link in path] == [("has a contract with", "Saltwick Bakery Ltd")] * 2
    answer = bakery("How is Quillmoor connected to Harrowgill?", "--json").json
    assert (
        "flour-supply.md" in {source["file"] for source in answer["sources"]} and len(answer["sources"]) > 1
    )


def test_the_graph_follows_a_removal(bakery):
    assert bakery("graph", "Darrowby").code == 0
    bakery("remove", EXAMPLES / "handbook.md")
    assert bakery("graph", "Darrowby").code == 1
