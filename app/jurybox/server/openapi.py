"""The OpenAPI schema: FastAPI's account of paths and parameters, completed from each operation's declaration."""

from collections.abc import Callable, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode
from pydantic_core import core_schema
from starlette.routing import compile_path

from jurybox.infra.web.call import LONGEST_IDEMPOTENCY_KEY
from jurybox.infra.web.routes import JSON, Operation
from jurybox.server import problems
from jurybox.server.chat_errors import describe_errors

Json = dict[str, Any]
SchemaOf = Callable[[Any, JsonSchemaMode], Json]

_MEANINGS = {
    400: "The Host is not one that this server answers to.",
    401: "No valid API key was sent.",
    402: "The key has too little of its monthly budget left. `GET /v1/usage` shows what it has spent.",
    403: "The API key lacks the scope that this route needs.",
    404: "Something that the request names does not exist.",
    409: "The request conflicts with what is stored.",
    410: "What the request refers to has been erased from the audit log.",
    413: "The body is larger than the limit.",
    415: "The Content-Type is not accepted.",
    422: "The request is invalid. `errors` says where and why.",
    429: "The key has passed its rate limit. See `Retry-After`.",
    503: "The server is overloaded, or the database is unavailable. See `Retry-After`.",
}
_BINARY = {"schema": {"type": "string", "format": "binary"}}
_IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "A repeat with the same key and body gets the first reply, and stores nothing.",
    "schema": {"type": "string", "minLength": 1, "maxLength": LONGEST_IDEMPOTENCY_KEY},
}


class _PortableSchema(GenerateJsonSchema):
    """Writes JSON Schemas from which generators of typed clients, at their defaults, make the right types."""

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> Json:
        """Give a field's default as `x-default`, since openapi-typescript makes one with `default` required."""
        written = super().default_schema(schema)
        if "default" in written:
            written["x-default"] = written.pop("default")
        return written

    def dict_schema(self, schema: core_schema.DictSchema) -> Json:
        """Put a pattern for a mapping's keys in `propertyNames`, since generators pass over `patternProperties`."""
        written = super().dict_schema(schema)
        for pattern, values in written.pop("patternProperties", {}).items():
            written["additionalProperties"] = values
            written["propertyNames"] = written.get("propertyNames", {}) | {"pattern": pattern}
        return written


def describe(app: FastAPI, operations: Sequence[Operation]) -> Json:
    """Build the app's OpenAPI document, with the bodies, replies and errors that its operations declare."""
    document = get_openapi(
        title=app.title, version=app.version, description=app.description, routes=app.routes, tags=app.openapi_tags
    )
    documented = [operation for operation in operations if operation.documented]
    shapes: list[tuple[Any, JsonSchemaMode]] = [(problems.ProblemDetails, "serialization")]
    shapes += [(operation.body, "validation") for operation in documented if operation.body]
    shapes += [(operation.reply, "serialization") for operation in documented if operation.reply]
    schemas, shared = TypeAdapter.json_schemas(
        [(id(shape), mode, shape if isinstance(shape, TypeAdapter) else TypeAdapter(shape)) for shape, mode in shapes],
        ref_template="#/components/schemas/{model}",
        schema_generator=_PortableSchema,
    )
    for operation in documented:
        entry = document["paths"][compile_path(operation.path)[1]][operation.method.lower()]
        _complete_entry(entry, operation, lambda shape, mode: schemas[id(shape), mode])
    document["components"] = {
        "schemas": shared["$defs"],
        "securitySchemes": {"apiKey": {"type": "http", "scheme": "bearer", "description": "From JURYBOX_API_KEYS."}},
    }
    describe_errors(document)
    return document


def _complete_entry(entry: Json, operation: Operation, schema_of: SchemaOf) -> None:
    """Add an operation's scope, Idempotency-Key, request body and responses to its entry in the OpenAPI document."""
    errors = {422, 503, *operation.problems}
    if operation.scope:
        errors |= {400, 401, 403, 429}
        entry["security"] = [{"apiKey": []}]
        scopes = " or ".join(f"`{scope}`" for scope in operation.scopes)
        entry["description"] = f"{entry.get('description', '')}\n\nScope: {scopes}.".strip()
    if "{" in operation.path:
        errors.add(404)
    for parameter in entry.get("parameters", ()):
        if parameter["required"] and (examples := parameter["schema"].get("examples")):
            parameter["example"] = examples[0]  # Swagger UI fills a field from this, and not from the schema.
    if operation.idempotent:
        entry.setdefault("parameters", []).append(_IDEMPOTENCY_KEY)
    if operation.accepts:
        errors |= {413, 415}
        entry["requestBody"] = {"required": True, "content": _request_content(operation, schema_of)}

    reply = schema_of(operation.reply, "serialization") if operation.reply else {"type": "string"}
    problem = {problems.MEDIA_TYPE: {"schema": schema_of(problems.ProblemDetails, "serialization")}}
    entry["responses"] = {
        **{
            str(status): {"description": HTTPStatus(status).phrase, "content": {operation.produces: {"schema": reply}}}
            for status in (operation.status, *operation.other_statuses)
        },
        **{str(status): {"description": _MEANINGS[status], "content": problem} for status in sorted(errors)},
    }


def _request_content(operation: Operation, schema_of: SchemaOf) -> Json:
    """Return the `content` of an operation's request body in OpenAPI: each media type with its schema and examples."""
    if operation.uploads:
        return {
            media: _BINARY if text is None else {"schema": {"type": "string"}, "example": text}
            for media, text in operation.uploads.items()
        }
    examples = {title: {"summary": title, "value": value} for title, value in operation.examples.items()}
    return {JSON: {"schema": schema_of(operation.body, "validation"), "examples": examples}}
