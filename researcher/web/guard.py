"""Find the user's private terms in a text that might leave the machine."""

from researcher.knowledge.mentions_keys import keys_of
from researcher.resources import Resources
from researcher.store import mentions


def private_terms_in(resources: Resources, text: str) -> list[str]:
    keys = keys_of(text, "name")
    found = {term for term in resources.settings.private_terms if keys & keys_of(term, "name")}
    for collection in resources.library.own():
        found |= {m.key for m in mentions.with_keys(collection, keys) if m.kind != "capitalised"}
    return sorted(found)
