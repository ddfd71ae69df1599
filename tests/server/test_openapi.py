import json

import pytest
from jsonschema import Draft202012Validator

from jurybox.infra.settings import Settings
from jurybox.server.app import create_app


@pytest.fixture(scope="module")
def schema():
    return create_app(Settings()).openapi()


def operations(schema):
    return [operation for methods in schema["paths"].values() for operation in methods.values()]


def test_every_operation_has_a_summary_and_an_id_of_its_own(schema):
    assert all(operation["summary"] and "\n" not in operation["summary"] for operation in operations(schema))
    assert len({operation["operationId"] for operation in operations(schema)}) == len(operations(schema))


def test_every_json_body_has_an_example_that_its_schema_accepts(schema):
    for operation in operations(schema):
        body = operation.get("requestBody", {}).get("content", {}).get("application/json")
        if body and body["schema"].get("type") != "string":  # An uploaded log is a file, and no JSON body of ours.
            assert body["examples"], operation["operationId"]
            validator = Draft202012Validator(body["schema"] | {"components": schema["components"]})
            for example in body["examples"].values():
                validator.validate(example["value"])


def test_the_schema_is_json(schema):
    assert json.loads(json.dumps(schema, allow_nan=False)) == schema
