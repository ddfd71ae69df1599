"""The clients against the OpenAPI schema."""

import ast
import inspect
import re
import subprocess
import sys
from collections.abc import Mapping
from typing import Any, Unpack, get_type_hints, is_typeddict
from unittest.mock import create_autospec

import httpx
import pytest

import jurybox
from jurybox.client import types
from jurybox.client.operations import Operations
from jurybox.client.request import Request
from jurybox.core.formats.recorded import ReadOptions
from tests.support.client_types import TYPES_FILE, Types, openapi

DOCUMENT = openapi()
TYPES = Types(DOCUMENT)
OPERATIONS = {
    operation["operationId"]: (method.upper(), path, operation)
    for path, methods in DOCUMENT["paths"].items()
    for method, operation in methods.items()
}


def parameters_in(place, operation):
    return [parameter["name"] for parameter in operation.get("parameters", ()) if parameter["in"] == place]


def type_of(content, is_sent):
    return eval(TYPES.annotation(content["schema"], is_sent), vars(types))


def test_the_types_are_those_of_the_schema():
    written, due = (ast.dump(ast.parse(source)) for source in (TYPES_FILE.read_text(), TYPES.source()))
    is_current = written == due
    assert is_current, "Run `python -m tests.support.client_types`."


def test_there_is_one_method_for_each_operation():
    assert {name for name in vars(Operations) if not name.startswith("_")} == OPERATIONS.keys()


@pytest.mark.parametrize("name", OPERATIONS)
@pytest.mark.parametrize("kind", [jurybox.Client, jurybox.AsyncClient])
async def test_a_method_sends_its_operation_with_every_parameter(scripted, kind, name):
    method, path, operation = OPERATIONS[name]
    names = [f"a-{name}" for name in re.findall(r"{(\w+)}", path)]
    query = {name: number + 1 for number, name in enumerate(parameters_in("query", operation))}
    media_types = operation.get("requestBody", {}).get("content", {})
    client = scripted(httpx.Response(200, json={}), kind=kind)

    reply = getattr(client, name)(*names, *[b"{}"] * ("text/csv" in media_types), **query)
    if kind is jurybox.AsyncClient:
        await reply

    (sent,) = client.sent
    assert (sent.method, sent.url.path) == (method, re.sub(r"{(\w+)}", r"a-\1", path))
    assert dict(sent.url.params) == {name: str(value) for name, value in query.items()}
    assert sent.headers.get("content-type") in (media_types or [None])
    assert ("idempotency-key" in sent.headers) == ("Idempotency-Key" in parameters_in("header", operation))


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_method_has_the_types_of_its_operation(name):
    operation, method = OPERATIONS[name][2], getattr(jurybox.Client, name)
    hints = get_type_hints(method)
    replies = (reply["content"] for _, reply in sorted(operation["responses"].items()))
    media_type, reply = next(iter(next(replies).items()))
    assert hints["return"] == Request[bytes if media_type.startswith("image/") else type_of(reply, False)]

    body = operation.get("requestBody", {}).get("content", {}).get("application/json")
    fields = [
        hints[each.name] for each in inspect.signature(method).parameters.values() if each.kind == each.VAR_KEYWORD
    ]
    sent = type_of(body, True) if body else None
    if sent == Mapping[str, Any]:
        assert fields == [Any]
    else:
        assert fields == ([Unpack[sent]] if is_typeddict(sent) and get_type_hints(sent) else [])


def test_the_client_imports_nothing_of_the_server_or_the_engine():
    program = "import sys, jurybox; jurybox.Client(); print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert not {"pydantic", "numpy", "fastapi", "sqlalchemy", "jurybox.core.voting"} & set(imported.split())


def test_the_package_exports_what_it_lists_and_no_more():
    assert all(getattr(jurybox, name) for name in jurybox.__all__)
    assert set(jurybox.__all__) <= set(dir(jurybox))
    assert not hasattr(jurybox, "Operations")


def test_lists_and_mappings_are_sent_as_the_server_reads_them(scripted):
    client = scripted(httpx.Response(201, json={}))
    given = {"columns": {"item": "Question, in full"}, "voters": ['the "best"', "a,b"], "scale": (1, 5.5)}
    client.import_history("p", b"", **given)
    assert ReadOptions.of(**client.sent[0].url.params) == ReadOptions.of(**given)


def test_a_feed_is_iterated_to_its_present_end(scripted):
    pages = ({"items": items, "next_cursor": "2"} for items in (["first", "second"], []))
    client = scripted(*(httpx.Response(200, json=page) for page in pages))
    assert list(client.iterate(client.list_outcomes)) == ["first", "second"]


def test_a_chats_error_gives_its_message_and_is_not_retried_against_advice(scripted):
    client = scripted(
        httpx.Response(502, json={"error": {"message": "All failed."}}, headers={"X-Should-Retry": "false"})
    )
    with pytest.raises(jurybox.ApiError, match="All failed"):
        client.create_chat_completion(model="judges", messages=[])
    assert len(client.sent) == 1


def test_a_users_test_can_mock_the_client():
    client = create_autospec(jurybox.Client, instance=True)
    client.get_election("some-id")
    client.get_election.assert_called_once_with("some-id")
    with pytest.raises(TypeError):
        client.get_election()
