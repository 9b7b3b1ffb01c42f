"""The English of a question about a table."""

import re

COUNT = r"how many|(?:^|the |total |(?<=est )|(?<=age ))number of|count(?: of)?"  # not "order number of"
AVERAGE = r"average|mean(?= \w)|avg"
SUM = r"totals?|totall?ed|sum|altogether|combined|overall|in all|adds? up|added up"
HIGHEST = r"highest|largest|biggest|greatest|maximum|max|top|most expensive|(?<!at )most(?! recent)"
LOWEST = r"lowest|smallest|minimum|min|bottom|cheapest|fewest|least expensive|(?<!at )least"
LATEST = r"latest|newest|most recent"
EARLIEST = r"earliest|oldest"
LISTING = r"which|list|show"
COMPARING = r"compared?|versus|vs|more|less|fewer|higher|lower"
# "How much did we spend" adds things up, and "how much does it cost" asks for a rate.
SPENT = r"how much(?= (?:\w+ )?(?:did|has|have|had|was|were)\b)"
BEYOND_THE_RULES = r"median|percent(?:age)?|share of|proportion|ratio|difference"
GRAMMAR = (COUNT, SPENT, AVERAGE, SUM, LATEST, EARLIEST, HIGHEST, LOWEST, LISTING, COMPARING)

_ARITHMETIC = "|".join((COUNT, AVERAGE, SUM, HIGHEST, LOWEST, SPENT, BEYOND_THE_RULES))
ARITHMETIC_CUE = rf"\b(?:{_ARITHMETIC})\b"
ANY_CUE = rf"\b(?:{'|'.join((_ARITHMETIC, LATEST, EARLIEST, LISTING, COMPARING))})\b"

# Words that put no condition on the rows.
FILLER = (
    "amount money value worth spend spent spending cost pay paid come came got receive make made earn "
    "row record entry item line people time table sheet spreadsheet file data "
    "still currently far now yet ever give find calculate different distinct unique across than one every per"
)

_ABOUT_A_RULE = re.compile(r"\b(?:I|[Mm]y|must|should|may we|can(?! you)|could(?! you)|[Ww]hy)\b(?!')")


def is_about_a_rule(question: str) -> bool:
    """A policy answers "How many days can I take?", whatever tables there are."""
    return bool(_ABOUT_A_RULE.search(re.sub(r"\b(?:did|have) I\b", "", question.replace(" i ", " I "))))
