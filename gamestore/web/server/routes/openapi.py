"""The OpenAPI document, made from the same table and types that serve the requests."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

from more_itertools import map_reduce
from msgspec import json

from gamestore.web.protocol.messages import API, FromClient, FromServer, Refused, Step
from gamestore.web.server.routes.routing import Operation

Schema: TypeAlias = dict[str, Any]

PATH_PARAMETERS = {
    "table": "A table's whole id.",
    "game": "A game's id, name, or a unique start of its id.",
    "seat": "A seat's number in a game, or its id at a table.",
}
ABOUT = (
    f"The WebSocket at {API}/games/{{game}}/live takes the messages Hello, LiveMove and LiveHint, "
    "and sends State, Chosen, Accepted, Advice and Refused. "
    f"The one at {API}/tables/{{table}}/live takes Hello, and sends Table and Refused."
)


def document(operations: Sequence[Operation]) -> Schema:
    used = (*map(lambda one: one.reply, operations), *map(lambda one: one.takes, operations))
    types = tuple(dict.fromkeys(filter(None, (*used, Refused, Step, FromClient, FromServer))))
    references, components = json.schema_components(types, ref_template="#/components/schemas/{name}")
    describe = partial(_operation, dict(zip(types, references, strict=True)), components)
    by_path = map_reduce(operations, lambda one: API + one.path, lambda one: (one.method.lower(), describe(one)))
    return {
        "openapi": "3.1.0",
        "info": {"title": "gamestore", "version": "1", "description": ABOUT},
        "paths": dict(zip(by_path, map(dict, by_path.values()), strict=True)),
        "components": {"schemas": components, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def _operation(references: Mapping[object, Schema], components: Schema, operation: Operation) -> Schema:
    takes = operation.takes
    query = components[takes.__name__] if takes and operation.method == "GET" else {"properties": {}}
    in_path = map(_path_parameter, re.findall(r"{(\w+)}", operation.path))
    content = _json(references[operation.reply]) if operation.reply else {"*/*": {}}
    cost = f"It counts as {1 + operation.cost} against the rate limit."
    described: Schema = {
        "operationId": operation.handler.__name__,
        "summary": operation.handler.__doc__,
        "description": cost,
        "parameters": [*in_path, *map(partial(_query_parameter, query), query["properties"])],
        "responses": {
            str(operation.status): {"description": "Done.", "content": content},
            "default": {"description": "Refused.", "content": _json(references[Refused])},
        },
    }
    if takes and operation.method == "POST":
        described["requestBody"] = {"required": True, "content": _json(references[takes])}
    if operation.bearer:
        described |= {"description": f"Bearer: {operation.bearer} {cost}", "security": [{"token": []}, {}]}
    return described


def _path_parameter(name: str) -> Schema:
    return {
        "name": name,
        "in": "path",
        "required": True,
        "description": PATH_PARAMETERS[name],
        "schema": {"type": "string"},
    }


def _query_parameter(query: Schema, name: str) -> Schema:
    return {"name": name, "in": "query", "required": name in query["required"], "schema": query["properties"][name]}


def _json(schema: Schema) -> Schema:
    return {"application/json": {"schema": schema}}
