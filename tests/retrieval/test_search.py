import random

import pytest

from researcher.language.questions import Question
from researcher.retrieval.query import without


def phrases_of(text):
    return [*Question.of(text).quotations, *Question.of(text).codes]


def top(cli, query, *options):
    return cli("search", query, "--json", *options).json["results"][0]


def test_the_clause_comes_from_the_document_that_is_named(bakery):
    assert "eight weeks" in top(bakery, "How do we get out of the Harrowgill contract?")["text"]
    assert "six months" in top(bakery, "How do we get out of the Quillmoor contract?")["text"]


def test_a_short_article_is_not_named_by_its_topic(cli, indexed):
    prose = " ".join(f"Hive {n} was weighed on each morning of the dry season." for n in range(45))
    indexed({"1.md": f"# Varroa in Cornish hives\n\n{prose}", "2.md": "# Swarms\n\nThey leave in May."})
    shown = cli("search", "How common is Varroa in Cornish hives?", "-v").out
    assert "1.md" in shown and "keyword" in shown and "document " not in shown


def test_a_wrong_guess_at_the_document_hides_nothing(bakery):
    assert (
        top(bakery, "Does the lease say how many days of paid holiday staff have?")["file"] == "handbook.md"
    )


def test_in_is_a_hard_scope(bakery):
    results = bakery("search", "holiday", "--in", "FLOUR*", "--json").json["results"]
    assert {result["file"] for result in results} == {"flour-supply.md"}
    assert bakery("search", "holiday", "--in", "nothing*").code == 1


@pytest.mark.parametrize(
    ("query", "wanted", "unwanted"),
    [
        ("What does article 3 say?", "Bees", "Goats"),
        ("article two", "Goats", "Bees"),
        ("What is in Schedule B?", "Spades", "Bees"),
        ("What are the conclusions?", "thrives", "Bees"),
        ("clause 1.2", "Sheds", "Fences"),
    ],
)
def test_a_section_is_found_in_the_tree(cli, indexed, query, wanted, unwanted):
    text = (
        "ALLOTMENT RULES\n\nARTICLE I\nPLOTS\n\n1.1 Fences may be "
        "a metre high.\n\n1.2 Sheds need consent.\n\n"
        "ARTICLE II\nANIMALS\n\nGoats are barred, whatever Article 3 "
        "says.\n\nARTICLE III\nHIVES\n\nBees are welcome.\n\n"
        "ARTICLE IV\nCONCLUSION\n\nThe site thrives.\n\nSCHEDULE B\nTOOLS\n\nSpades are lent free."
    )
    indexed({"rules.txt": text})
    found = top(cli, query)["text"]
    assert wanted in found and unwanted not in found


def test_when_several_documents_fit_it_says_which_was_used(bakery):
    done = bakery("search", "What does section 4 say?", "--json")
    assert "several documents fit" in done.err and done.json["results"][0]["file"] in done.err


def test_exact_terms(cli, indexed):
    indexed(
        {
            f"{code}.txt": f"Fault LX-{code} means that pump {n} has stopped."
            for n, code in enumerate((2041, 2014, 4021))
        }
        | {"zh.txt": "本合同的租金为每月五千元。", "zh2.txt": "员工每年享有十天假期。"}
    )
    assert top(cli, "LX-2014")["file"] == "2014.txt"
    assert top(cli, "租金")["file"] == "zh.txt"


def test_a_name_leads_to_the_second_document(cli, indexed):
    others = {
        f"{n}.md": f"# {n} Tarn\n\n{n} Tarn is a composer who was born in a town."
        for n in ("Ada", "Bo", "Cy", "Di", "Ed")
    }
    indexed(
        others
        | {
            "a.md": "# Night Ferry\n\nNight Ferry is an opera with music by Olwen Prask.",
            "b.md": "# Olwen Prask\n\nOlwen Prask, born in Tenby, taught the harp.",
        }
    )
    results = cli("search", "In which town was the composer of Night Ferry born?", "--json").json["results"]
    assert [result["file"] for result in results[:2]] == ["a.md", "b.md"]


def test_copies_are_dropped_but_not_a_twin_with_another_figure(cli, indexed):
    text = "# Fees\n\nA locker costs £{} a month and is cleared when the fee is two months late."
    indexed({"a.md": text.format(5), "copy.md": text.format(5), "b.md": text.format(9)})
    assert len(cli("search", "locker", "--json").json["results"]) == 2


def test_verbose_shows_the_signals(bakery):
    assert all(
        signal in bakery("search", "paid holiday", "-v").out for signal in ("vector", "keyword", "reranker")
    )


@pytest.mark.parametrize(
    "query", ['"', "it's C++ AND (NEAR", "a*b: -c ^d", "'; DROP TABLE passages; --", "\x00x", "٣ [SEP]"]
)
def test_any_query_is_only_text(bakery, query):
    done = bakery("search", "--json", "--", query)
    assert done.json["status"] != "error" or "no words" in done.err


def test_query_analysis_takes_any_text():
    rng = random.Random(1)
    pieces = [
        '"',
        "in ",
        "before ",
        "2024",
        "31 ",
        "February ",
        "AB-12",
        "1,000",
        "-",
        "/",
        " ",
        "the ",
        "0001-01-01",
    ]
    for _ in range(2000):
        text = "".join(rng.choices(pieces, k=8))
        assert without(text, set()).split() == text.split()
        assert all(phrase.strip() for phrase in phrases_of(text))
        assert (day := Question.of(text).day) is None or day.year >= 999
