import pytest

from researcher.privacy.queries.outgoing import Outgoing, outgoing


def test_a_public_question_goes_as_typed(hotel_guard):
    assert outgoing(hotel_guard, "Who wrote War and Peace?", "WEB") == Outgoing(
        ("Who wrote War and Peace?",), ()
    )


def test_a_comparison_keeps_its_subject_and_loses_its_particulars(hotel_guard):
    question = "Is the €14,650 we pay Wrexlow for hotel laundry above the market price in Ireland?"
    assert outgoing(hotel_guard, question, "BOTH") == Outgoing(
        ("pay hotel laundry market price Ireland",), ("€14,650", "Wrexlow")
    )


@pytest.mark.parametrize("question", ["Is the €14,650 we pay Wrexlow above market?", "Who is Orsolya?", ""])
def test_nothing_is_sent_when_no_subject_is_left(hotel_guard, question):
    assert outgoing(hotel_guard, question, "BOTH").queries == ()


def test_figures_and_people_that_no_document_mentions_stay_too(hotel_guard):
    sent = outgoing(
        hotel_guard, "We pay Jennifer Collins $61,300 for 37 hours. Is that typical for a chef?", "BOTH"
    )
    assert sent.queries == ("pay typical chef",)
    assert " ".join(sent.removed) == "Jennifer Collins $61,300 37 hours"


def test_numbers_that_name_something_are_kept(hotel_guard):
    [query] = outgoing(hotel_guard, "Does our policy meet Article 32 of the GDPR in 2027?", "BOTH").queries
    assert query == "Article 32 GDPR 2027"


def test_a_full_public_half_takes_nothing_from_the_private_one(hotel_guard):
    question = "Orsolya is being dismissed for theft. "
    question += "What notice must Irish hotel employers give senior kitchen staff?"
    [query] = outgoing(hotel_guard, question, "WEB").queries
    assert "notice" in query and "theft" not in query and "dismissed" not in query


def test_words_that_meet_in_the_query_are_checked_again(hotel_guard):
    assert (
        "alder road"
        not in outgoing(hotel_guard, "is our alder by the road a protected tree", "BOTH").queries[0].lower()
    )


def test_filler_is_that_of_the_question_s_language(hotel_guard):
    [query] = outgoing(hotel_guard, "Ist unsere Miete für die Küche in Hamburg üblich?", "BOTH").queries
    assert query == "Miete Küche Hamburg üblich"
