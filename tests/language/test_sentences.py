import random

import pytest

from researcher.language.sentences import split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Amendment No. 2 applies.", "It is signed."],
        ["Brindle S.p.A. (the Seller) delivers.", "Dr. J. Okafor signs."],
        ["The seller is Brindle Inc.", "The buyer is not."],
        ["3.1. Fees are 2.5 per cent.", "See clause 3.1.", "Nothing else is due."],
        [
            "Article 4. Term",
        ],
        ["Is it due?", "“Yes.”", "Pay it!"],
        ["Some costs, e.g. Travel, are covered."],
        ["They said no.", "We left."],
    ],
)
def test_sentences_are_found(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_line_ends_and_chinese_stops_split():
    assert split_sentences("Fees\r\n\n合同到期。请续签！") == ["Fees", "合同到期。", "请续签！"]


def test_pieces_are_verbatim_and_nothing_is_lost():
    chance = random.Random(1)
    parts = ["No.", "2", "A.", "word", "The", ".", "?", "。", "\n", " ", " ", "”", "3.1", "Inc."]
    for _ in range(500):
        text = "".join(chance.choices(parts, k=30))
        pieces = split_sentences(text)
        assert all(piece and piece == piece.strip() and piece in text for piece in pieces)
        assert "".join("".join(pieces).split()) == "".join(text.split())
