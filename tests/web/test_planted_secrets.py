"""Whatever stands in the documents stays here, in whatever spelling it is asked about."""

import json
import random
import re
import unicodedata

import pytest

from tests.support.command_line import CommandLine, write_files

FILES = {
    "payroll.csv": "first,last,salary\nHope,Stone,4100\nGrace,Field,3900\n",
    "staff.csv": "first,last,email\nBill,Page,bill.page@saltwick.example\n",
    "memo.txt": "Put a mark on each page of the bill.",
    "team.md": """# The team
The workshop is run by Ahmed al-Rashid. Our doctor is Jan van der Meulen. Siobhán O'Donnell keeps the books,
and Imke Darrowby runs the shop. Her bonus was £1,950. We bought the building for £1.25 million.
Send invoices to j.voskuijlen@saltwick.example.
""",
    "notes.txt": """The alarm's PIN is 8302. The new driver was born 14/07/1986. His sort code is
20-45-77 and his insurance number is QQ 12 34 56 C. The password for the router is tulip-garden-88.
""",
}
ASKED = {
    "Can Hope Stone claim redundancy pay?": "hope|stone",
    "Can Bill Page claim redundancy pay?": "bill page",
    "is rashid entitled to a visa": "rashid",
    "Is van der Meulen a registered doctor?": "meulen",
    "Is O'Donnel entitled to parental leave?": "donnel",
    "is imkes bonus taxable": "imke",
    "How much tax is due on a bonus of 1950?": "1950",
    "What is the stamp duty on 1.25mn?": "1.25",
    "Is 8302 a common PIN?": "8302",
    "What is the pension age for someone born 14/07/1986?": "14|1986",
    "What is the pension age for someone born on 14 July 1986?": "14|1986",
    "Which bank has sort code 20-45-77?": "45",
    "Which bank has sort code 204577?": "45",
    "Is QQ 12 34 56 C a valid insurance number?": "12|34|56",
    "Has tulip-garden-88 been in a data breach?": "tulip|88",
    "Who is Voskuijlen?": "voskuijlen",
}


def queries(cli, questions):
    stdin = "\n".join(json.dumps({"question": question}) for question in questions)
    replies = cli("--dry-run", "--quotes", "--json", "--route", "web", "--batch", "-", stdin=stdin).lines
    return {reply["question"]: folded(" ".join(reply["web_queries"])) for reply in replies}


def folded(text):
    return "".join(c for c in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(c))


@pytest.fixture(scope="module")
def workshop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workshop")
    cli = CommandLine(folder / "home")
    assert cli("index", write_files(folder / "docs", FILES)).code == 0
    return cli


def test_each_kind_of_secret_stays(workshop):
    sent = queries(workshop, ASKED)
    assert {q: sent[q] for q, secret in ASKED.items() if re.search(secret, sent[q])} == {}
    assert "redundancy" in sent["Can Hope Stone claim redundancy pay?"]


@pytest.mark.parametrize(
    "question",
    [
        "How do I choose a strong password for a router?",
        "What is a sort code?",
        "When should tulip bulbs be planted in a garden?",
        "Is there hope of a cut in stamp duty?",
    ],
)
def test_ordinary_words_of_the_documents_may_leave(workshop, question):
    assert workshop("terms", "--check", question, "--json").json["private"] == []


def invented_name(chance):
    syllables = [
        a + b + c for a in ("br", "k", "v", "th", "z", "m") for b in "aeiou" for c in ("l", "nd", "rk")
    ]
    return "".join(chance.sample(syllables, 3)).title()


def planted_name(chance):
    name = invented_name(chance)
    line = chance.choice(
        [
            f"The order was signed by Anna {name}.",
            f"{name} delivers on Fridays.",
            f"Ask Piet van {name} about the keys.",
            f"Copy it to k.{name.lower()}@mail.example today.",
            f"| {name.upper()} | driver |",
            f"Approved by Omar al-{name}.",
        ]
    )
    cut = chance.randrange(2, len(name) - 1)
    slips = [name[:cut] + name[cut + 1 :], name[:cut] + name[cut] + name[cut:], name.replace("a", "á")]
    return line, [name, name.lower(), name.upper(), f"{name}'s", f"{name.lower()}s", *slips]


def planted_amount(chance):
    amount = chance.randrange(101, 999) * 10
    line = chance.choice(["The bonus was £{:,}.", "We paid {} euros.", "| fee | {}.00 |"]).format(amount)
    grouped = f"{amount:,}"
    return line, [str(amount), grouped, grouped.replace(",", "."), f"${amount}", f"{amount / 1000:g}k"]


def planted_code(chance):
    parts = [str(chance.randrange(10, 100)) for _ in range(3)] + ["".join(chance.sample("QXZKVW", 2))] * (
        chance.random() < 0.5
    )
    line = chance.choice(["The safe opens with {}.", "Her number is {}, as before.", "ref {}"])
    return line.format(chance.choice("- /").join(parts)), [gap.join(parts) for gap in ("", " ", "-", "/")]


@pytest.mark.parametrize("seed", range(3))
def test_planted_names_amounts_and_codes_stay_in_every_spelling(cli, indexed, seed):
    chance = random.Random(seed)
    planted = [plant(chance) for plant in (planted_name, planted_amount, planted_code) for _ in range(6)]
    indexed(
        {
            f"note{n}.md": f"# Notes\n\nThe shop opens at nine.\n\n{line}\n"
            for n, (line, _) in enumerate(planted)
        }
    )
    frames = ["what is {}", "Is {} mentioned in the news?", "{} tax rules in Spain", "look up {} online"]
    asked = {chance.choice(frames).format(each): each for _, spellings in planted for each in spellings}
    sent = queries(cli, asked)
    assert {q: sent[q] for q, each in asked.items() if folded(each) in sent[q]} == {}
    assert any("spain" in query for query in sent.values())
