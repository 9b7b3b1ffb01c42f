"""Half of a UTF-16 pair, as from a server that cut a character in two. It can't be shown or stored."""

import re

_ESCAPES = re.compile(r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)")


def mended(text: str) -> str:
    """With U+FFFD for each lone half."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def mended_json(text: str) -> str:
    """The same, for the escapes in JSON that is yet to be parsed."""
    return _ESCAPES.sub(lambda escape: "\ufffd" if escape[1] else escape[0], text)


def mending_told(sender: str) -> str:
    return f"{sender} sent text that is not valid Unicode. Each broken character is shown as \ufffd."
