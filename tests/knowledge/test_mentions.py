import pytest

from researcher.core.document import Document, Passage
from researcher.knowledge.mentions.extraction import extract


def found(*texts):
    mentions = extract(Document("", []), [Passage(text, 0) for text in texts], "a.md")
    assert all(texts[m.passage][m.start : m.end] == m.text for m in mentions)
    return {(mention.text, mention.kind) for mention in mentions}


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ("It was signed by Dr. Ilse van Dorn today.", "Ilse van Dorn", "person"),
        ("Ask Kofi Annoh, Finance Director, or ask me.", "Kofi Annoh", "person"),
        ("We buy from Orla & Finch GmbH now.", "Orla & Finch GmbH", "organisation"),
        ("The plan is code-named Heron for now.", "Heron", "project"),
        ('It means the flat (the "Premises").', "Premises", "term"),
        ("It costs 1.250,50 € a month.", "1.250,50 €", "amount"),
        ("soap | 8312.40 | paid", "8312.40", "amount"),
        ("It rises by 3.75% a year.", "3.75%", "amount"),
        ("Quote INV-2031-07 when paying.", "INV-2031-07", "identifier"),
        ("Send it to 14 Mill Lane please.", "14 Mill Lane", "address"),
        ("Sede in Via della Spiga 4, al piano terra.", "Via della Spiga 4", "address"),
        ("Write to ilse@orla.example soon.", "ilse@orla.example", "email"),
        ("Ring +44 20 7946 0958 at once.", "+44 20 7946 0958", "phone"),
        ("Pay GB29 NWBK 6016 1331 9268 19 by Friday.", "GB29 NWBK 6016 1331 9268 19", "account"),
    ],
)
def test_each_kind_is_known_by_its_form_or_its_neighbours(text, name, kind):
    assert (name, kind) in found(text)


def test_dates_clauses_and_standards_are_not_values():
    kinds = {
        kind for _, kind in found("On 2031-04-05 and 05/04/2031, clause 12.2 cites ISO 14001 and AES-256.")
    }
    assert not kinds & {"identifier", "amount", "phone"}


def test_a_short_form_has_the_kind_of_the_full_name():
    mentions = found("We hired Orvax Joinery Ltd and Ms Ada Quill.", "Orvax is late, says Quill.")
    assert {("Orvax", "organisation"), ("Quill", "person")} <= mentions


def test_a_word_that_only_opens_a_sentence_is_no_name():
    assert found("Payment is monthly. The payment is late.") == set()
