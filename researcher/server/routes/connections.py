"""The entity graph, and the insights."""

from researcher.server.endpoints import Routes, Visit, Words
from researcher.server.replies import Download
from researcher.service.desk.connections import Amendment, Around, Insight, Named

route = Routes("/page")


@route("GET /collections/{name}/entities")
def best_linked_entities(on: Visit, name: str) -> list[Named]:
    return on.desk.connections.best_linked(name)


@route("GET /collections/{name}/links")
def links_of_an_entity(on: Visit, name: str, entity: Words, to: Words = "") -> Around:
    return on.desk.connections.around(name, entity, to)


@route("GET /collections/{name}/amendments")
def list_amendments(on: Visit, name: str) -> list[Amendment]:
    return on.desk.connections.amendments(name)


@route("POST /collections/{name}/insights", works=True)
def find_insights(on: Visit, name: str) -> list[Insight]:
    return on.service.insights(on.call, name)


@route("POST /calendar")
def export_dates(on: Visit, insights: list[Insight]) -> Download:
    return Download("Dates ahead", ".ics", on.desk.connections.calendar(insights))
