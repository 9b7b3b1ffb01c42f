"""An amendment that swaps some words of a sentence for others, each in quotes."""

import re

_QUOTED = re.compile(r'"([^"]{1,200})"|“([^“”]{1,200})”|‘([^‘’]{1,200})’')


def swapped(sentence: str, instruction: str) -> str | None:
    """The sentence as it then reads. Of the two phrases, the one that stands in it once is the old."""
    phrases = ["".join(groups).rstrip(".,;") for groups in _QUOTED.findall(instruction)]
    old = [each for each in phrases if each and sentence.count(each) == 1]
    if len(phrases) != 2 or len(old) != 1:
        return None
    return sentence.replace(old[0], phrases[phrases[0] == old[0]])
