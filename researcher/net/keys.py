"""Keys go into a request header and nowhere else."""

from researcher.core.errors import UsageError
from researcher.core.settings import Settings


def redacted(text: str, settings: Settings) -> str:
    """A server may echo a key in its error, so whatever it says passes through here."""
    for key in filter(None, (settings.tavily_api_key, settings.openai_key)):
        text = text.replace(key, "[key]")
    return text


def checked_key(key: str, variable: str) -> str:
    """An HTTP library quotes the whole header when it rejects one, so a malformed key stops here."""
    if not (key.isascii() and key.isprintable()) or key != key.strip():
        raise UsageError(f"{variable} holds characters that no key has. Copy the key again.")
    return key
