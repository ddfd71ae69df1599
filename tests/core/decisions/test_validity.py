import pytest

from jurybox.core.decisions import ExpectedReply, JsonReply, valid_reply
from jurybox.core.voting.answers.reasoning import Unreadable
from tests.core.decisions.test_decisions import FLAG, HOLD, LEVEL, NUMBER, REFUND, TEXT, array, calls, exact, record

EITHER = {"anyOf": [REFUND | {"required": ["do", "amount"]}, HOLD | {"required": ["do", "level"]}]}


def valid(schema, value):
    return valid_reply(JsonReply(exact(value)), ExpectedReply(True, schema)).value


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        (record(it=LEVEL), {"it": None, "more": 1}),
        (record(it={"anyOf": [LEVEL, {"type": "null"}]}) | {"required": ["it"]}, {}),
        (record(it=TEXT | {"nullable": True}) | {"required": ["it"]}, {"it": None}),
        ({"enum": ["data", "Data"]}, "Data"),
        ({"anyOf": [LEVEL, TEXT]}, "LOW"),
        ({"anyOf": [record(v=TEXT), record(v=NUMBER)]}, {"v": 1}),
        (array({"enum": [0.1, 2]}), [0.1, 2.0]),
        ({"type": "integer"}, 2.0),
        ({"type": "STRING", "required": 7}, "malformed"),
        ({"$ref": "#"}, {"a": [1]}),
    ],
)
def test_a_usable_value_is_kept(schema, value):
    assert valid(schema, value) == exact(value)


@pytest.mark.parametrize(
    ("schema", "value", "respelt"),
    [
        (array(record(it=LEVEL)), [{"it": "High "}], [{"it": "high"}]),
        (FLAG, "True", True),
        (EITHER, {"do": "HOLD", "level": "Low"}, {"do": "hold", "level": "low"}),
    ],
)
def test_a_miscased_value_is_respelt(schema, value, respelt):
    assert valid(schema, value) == respelt


@pytest.mark.parametrize(
    ("schema", "value", "cause"),
    [
        (record(it=LEVEL) | {"required": ["it"]}, {"why": "So."}, "lacks .*it"),
        (record(it=LEVEL) | {"required": ["it"]}, {"it": None}, "lacks .*it"),
        (record(a=record(it=LEVEL)), {"a": {"it": "hihg"}}, "'a.it' is 'hihg'"),
        (record(it=LEVEL), [], "type"),
        (record(n=NUMBER), {"n": True}, "type"),
        ({"enum": ["data", "Data"]}, "DATA", "not one of"),
        (EITHER, {"do": "hold"}, "lacks .*level"),
    ],
)
def test_an_unusable_value_is_refused_with_its_cause(schema, value, cause):
    with pytest.raises(Unreadable, match=cause):
        valid(schema, value)


F, G = ({"type": "function", "function": {"name": name}} for name in "fg")


@pytest.mark.parametrize(
    "request_fields",
    [
        {},
        {"tools": [G]},
        {"tools": [F, G], "tool_choice": "none"},
        {"tools": [F, G], "tool_choice": G},
        {"tools": [F, G], "tool_choice": {"type": "allowed_tools", "allowed_tools": {"mode": "auto", "tools": [G]}}},
    ],
)
def test_a_call_that_the_request_does_not_allow_is_refused(request_fields):
    with pytest.raises(Unreadable, match="calls 'f'"):
        valid_reply(calls(("f", {})), ExpectedReply.of(request_fields))
