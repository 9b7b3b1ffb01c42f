import json
import random
import stat

import pytest

from researcher.privacy.queries.outgoing import outgoing
from tests.support.command_line import write_files

NAMES = ["Wrexlow", "Pennick", "Orsolya", "Värkonyi", "Falcon", "Baker", "Quenmore", "Dravenko"]
DISGUISES = [
    str.lower,
    str.upper,
    str.swapcase,
    "{}'s".format,
    "{}’s".format,
    "({})".format,
    "#{}".format,
    "ex-{}".format,
    "www.{}.com/prices".format,
    "my{}portal.net".format,
    "sales@{}.example".format,
    lambda name: f"{name[:3]}\u200b{name[3:]}",
    lambda name: "".join(chr(ord(c) + 0xFEE0) if c.isascii() else c for c in name),
]
FILLING = [
    "is",
    "the",
    "market",
    "rate",
    "for",
    "our",
    "towels",
    "law",
    "compared",
    "with",
    "2031",
    "Spain,",
    "?",
]


@pytest.mark.parametrize(
    "term",
    [
        *(
            "varkonyi",
            "Vaerkonyi",
            "wrexlwo",
            "Wrex-low",
            "tom",
            "Susan Price",
            "summit lifts",
            "summitlifts.com",
        ),
        *("14650", "14.650", "14 650", "€14,650.00", "14.65k", "fourteen thousand six hundred and fifty"),
        *("2,400,000", "$2.4m", "2.4m", "8.312,40", "3,75%", "po 48213", "48213", "alder road"),
        *("021 555 0172", "5550172", "ie29aibk93115212345678", "stranger@elsewhere.example"),
    ],
)
def test_a_private_term_is_found_however_it_is_spelled(hotel_guard, term):
    [found] = hotel_guard.terms_in(f"what about {term} then")
    assert found in term


@pytest.mark.parametrize(
    "text",
    [
        "price of laundry in Dublin, Ireland",
        "Does Microsoft Excel meet the GDPR and ISO 27001?",
        "annual leave for night porters in June 2027",
        "top 45 linen suppliers, 23 days",
        "Staff Handbook template",
    ],
)
def test_public_words_are_not_private_for_being_in_a_document(hotel_guard, text):
    assert hotel_guard.terms_in(text) == []


@pytest.mark.parametrize("seed", range(4))
def test_no_disguise_or_setting_gets_a_name_into_a_query(hotel_guard, seed):
    chance = random.Random(seed)
    for _ in range(40):
        name = chance.choice(NAMES)
        words = [*chance.sample(FILLING, chance.randint(0, 8)), disguised := chance.choice(DISGUISES)(name)]
        chance.shuffle(words)
        question = " ".join(words)
        assert hotel_guard.terms_in(question), question
        for query in outgoing(hotel_guard, question, chance.choice(["WEB", "BOTH", "RAG"])).queries:
            assert name.lower() not in query.lower() and disguised not in query, question


def test_any_text_can_be_checked(hotel_guard):
    chance = random.Random(0)
    pieces = [*"aZ9 .,'-@/:%$€²½٣ßİ中\u0301\u200b\n\"(", "Wrexlow", "000", "million", "one"]
    for _ in range(150):
        text = "".join(chance.choices(pieces, k=chance.randint(0, 25)))
        assert all(not hotel_guard.terms_in(query) for query in outgoing(hotel_guard, text, "BOTH").queries)


def private(cli, text, **env):
    return cli("terms", "--check", text, "--json", env=env).json["private"]


def test_terms_lists_what_each_collection_holds(hotel):
    listed = {(line["term"], line["kind"], line["collection"]) for line in hotel("terms", "--json").lines}
    assert {
        ("Project Falcon", "project", "office"),
        ("Dravenko Holdings", "organisation", "client"),
    } <= listed
    assert not {"Ireland", "GDPR"} & {term for term, _, _ in listed}
    assert "Wrexlow" not in hotel("terms", "-c", "client").out


def test_terms_are_added_exempted_and_forgotten(hotel):
    hotel("terms", "--add", "blue door", "--add", "青龙", "--add", "$7,100", "--exempt", "wrexlow")
    assert private(hotel, "Wrexlow, BlueDoor.com, 关于青龙计划, 7.1k") == ["BlueDoor.com", "青龙", "7.1k"]
    assert stat.S_IMODE((hotel.home / "terms.json").stat().st_mode) == 0o600
    hotel("terms", "--forget", "Blue Door", "--forget", "Wrexlow")
    assert private(hotel, "Wrexlow, blue door") == ["Wrexlow"]
    assert hotel("terms", "--forget", "Quenmore").code == hotel("terms", "--add", "?").code == 2
    assert hotel("terms", "--check", "towels").code == 1


def test_terms_come_from_the_settings_too(hotel):
    lists = {"RESEARCHER_PRIVATE_TERMS": "gala", "RESEARCHER_PUBLIC_TERMS": "Falcon"}
    assert private(hotel, "the gala for Falcon", **lists) == ["gala"]


@pytest.mark.parametrize("content", [json.dumps({"version": 2, "private": {"a": 1}}), "{", "[]"])
def test_a_newer_or_damaged_list_stops_everything_and_is_left_alone(hotel, content):
    write_files(hotel.home, {"terms.json": content})
    for arguments in (["terms", "--add", "gala"], ["weather in Galway", "--dry-run", "--quotes"]):
        result = hotel(*arguments)
        assert result.code == 3 and "terms.json" in result.err
    assert (hotel.home / "terms.json").read_text() == content


def test_german_nouns_are_not_names(cli, tmp_path):
    text = "Die Kündigungsfrist ist kurz. Wir kaufen bei Holzvark, und die Gewährleistung gilt."
    cli("index", write_files(tmp_path / "akten", {"vertrag.txt": text}))
    assert private(cli, "Ist die Kündigungsfrist von Holzvark und die Gewährleistung üblich?") == ["Holzvark"]
