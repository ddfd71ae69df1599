"""Checks that the caller could use a member's reply, and respells any listed value that it gives in the wrong case."""

from typing import Any

from jurybox.core.decisions.replies import ExpectedReply, JsonReply, MemberReply, ToolCall, ToolCalls
from jurybox.core.decisions.schemas import Schema, dotted
from jurybox.core.errors import quote
from jurybox.core.formats.strict_json import written
from jurybox.core.voting.answers.reasoning import Unreadable
from jurybox.core.voting.names import listed


def valid_reply(reply: MemberReply, expected: ExpectedReply) -> MemberReply:
    """Return a reply with its values spelt as its schemas list them, or raise `Unreadable` if it breaks the request."""
    if isinstance(reply, JsonReply):
        return JsonReply(valid_value(reply.value, Schema.of(expected.schema)))
    if isinstance(reply, str):
        return reply
    for name, _ in reply.calls:
        if not expected.may_call(name):
            raise Unreadable(f"the reply calls {quote(name)}, which the request does not allow")
    return ToolCalls(
        tuple(ToolCall(name, valid_value(given, Schema.of(expected.tools[name]), name)) for name, given in reply.calls)
    )


def valid_value(value: Any, schema: Schema, name: str = "", *, is_whole: bool = True) -> Any:
    """Return JSON with its enums and booleans spelt as the schema lists them. `name` is the value's dotted name.

    Raise `Unreadable` for a value of the wrong type, one that is not listed, or, if `is_whole`, a required property
    that is missing. A property that is left out and one that is null are treated alike.
    """
    subject = quote(name) if name else "the JSON"
    spellings = schema.spellings(value)
    if len(spellings) != 1:
        options = sorted(schema.options() or ())
        wanted = f"one of {listed(options)}" if options else "of the type that its schema gives"
        raise Unreadable(f"{subject} is {quote(written(value))}, which is not {wanted}")
    if isinstance(value, list):
        return [valid_value(item, schema.item(at), name, is_whole=is_whole) for at, item in enumerate(value)]
    if not isinstance(value, dict):
        return spellings[0]
    schema = schema.narrowed_to(value)
    if is_whole and (missing := schema.missing_from(value)):
        raise Unreadable(f"{subject} lacks {listed(missing)}")
    return {
        key: None if inner is None else valid_value(inner, schema.property(key), dotted(name, key), is_whole=is_whole)
        for key, inner in value.items()
    }
