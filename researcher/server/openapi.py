"""The description of every route, made from the routes themselves."""

import inspect
from collections.abc import Sequence
from typing import Any

import msgspec

from researcher.core.json_forms import Json
from researcher.server.endpoints import Endpoint
from researcher.server.replies import Download, Jpeg

PUBLIC = "/api/v1"
_FILES = {Download: "application/octet-stream", Jpeg: "image/jpeg"}
_TEXT = {"type": "string"}
_ERROR = {"type": "object", "properties": {"schema": {"type": "integer"}, "status": _TEXT, "error": _TEXT}}
_TAGS = [
    {"name": "api", "description": "For scripts. These keep working in later releases."},
    {"name": "page", "description": "The page's own. They change with it, so scripts must not rely on them."},
]


def described(endpoints: Sequence[Endpoint], version: str) -> Json:
    types = [kind for each in endpoints for kind in (each.in_address, each.in_body, _result_of(each))]
    schemas, components = msgspec.json.schema_components(
        types, schema_hook=lambda _: dict(_TEXT), ref_template="#/components/schemas/{name}"
    )
    paths: dict[str, Json] = {}
    for n, endpoint in enumerate(endpoints):
        address, body, result = schemas[3 * n : 3 * n + 3]
        address = components.pop(address["$ref"].rpartition("/")[2])
        paths.setdefault(endpoint.path, {})[endpoint.method.lower()] = _operation(
            endpoint, address, body, result
        )
    return {
        "openapi": "3.1.0",
        "info": {"title": "researcher", "version": version},
        "tags": _TAGS,
        "paths": paths,
        "security": [{"token": []}],
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _result_of(endpoint: Endpoint) -> Any:
    return endpoint.shape or (None if endpoint.hints["return"] in _FILES else endpoint.hints["return"])


def _operation(endpoint: Endpoint, address: Json, body: Json, result: Json) -> Json:
    file = _FILES.get(endpoint.hints["return"])
    content: Json = {file: {}} if file else {"application/json": {"schema": result}}
    content |= {"text/event-stream": {"schema": _TEXT}} if endpoint.works else {}
    operation = {
        "operationId": endpoint.handler.__name__,
        "description": inspect.getdoc(endpoint.handler)
        or endpoint.handler.__name__.replace("_", " ").capitalize(),
        "tags": ["api" if endpoint.path.startswith(PUBLIC) else "page"],
        "parameters": [
            {
                "name": name,
                "in": "path" if f"{{{name}}}" in endpoint.path else "query",
                "required": name in address["required"],
                "schema": schema,
            }
            for name, schema in address["properties"].items()
        ],
        "responses": {
            "200": {"description": "Done.", "content": content},
            "default": {
                "description": "The cause, and the fix.",
                "content": {"application/json": {"schema": _ERROR}},
            },
        },
    }
    if endpoint.upload_bytes:
        return operation | {"requestBody": {"content": {"application/octet-stream": {}}}}
    if endpoint.takes_json:
        return operation | {"requestBody": {"content": {"application/json": {"schema": body}}}}
    return operation
