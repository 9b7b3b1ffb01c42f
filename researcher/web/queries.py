"""Make search queries from the public half of a question."""

from dataclasses import dataclass

from researcher.core.results import Route
from researcher.resources import Resources
from researcher.web.guard import private_terms_in


@dataclass(frozen=True, slots=True)
class Outgoing:
    queries: tuple[str, ...]  # empty when nothing useful is left
    removed: tuple[str, ...]


def outgoing(resources: Resources, typed: str, route: Route) -> Outgoing:
    query = " ".join(word for word in typed.split() if not private_terms_in(resources, word))
    return Outgoing((query,) if query else (), tuple(private_terms_in(resources, typed)))
