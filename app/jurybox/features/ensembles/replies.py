"""Finds the final text, and the JSON objects in it, in whatever a model wrote. Time is linear in the reply."""

import json
import re
from collections.abc import Iterator
from typing import Any

_REASONING_TAG = re.compile(r"<(/?)(?:think|thinking|thought|reasoning)>|\[(/?)THINK\]", re.IGNORECASE)
_OBJECT_START = re.compile(r'\{\s*+"')
_STRING_OR_BRACE = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[{}]', re.DOTALL)
# Models write LaTeX in JSON strings without doubling the backslash. `\(` is then invalid, and `\frac` a form feed.
_ESCAPE_OR_LATEX = re.compile(r'(\\(?!frac|boxed|beta|begin|text|times|theta|right)(?:["\\/bfnrt]|u[0-9a-fA-F]{4}))|\\')
_SURROGATE = re.compile("[\ud800-\udfff]")


class Unreadable(ValueError):
    """A reply that is not a vote. Its message becomes the reason of the failed seat."""


def well_formed(text: str) -> str:
    """The text with U+FFFD for each lone surrogate, which JSON can spell but UTF-8 cannot hold."""
    return _SURROGATE.sub("\ufffd", text)


def final_text(reply: str) -> str:
    """The reply without its reasoning.

    Some chat templates open the reasoning themselves, so a closing tag with no opening one drops all before it.
    """
    reply = reply.strip()
    if reply.startswith("{") and _decode(reply) is not None:
        return reply  # any tag in it is quoted
    kept: list[str] = []
    position, reasoning = 0, False
    for tag in _REASONING_TAG.finditer(reply):
        closes = bool(tag[1] or tag[2])
        if not reasoning:
            if closes:
                kept.clear()
            else:
                kept.append(reply[position : tag.start()])
        position, reasoning = tag.end(), not closes
    if reasoning:
        raise Unreadable("the reasoning never closed")
    text = "\n".join([*kept, reply[position:]]).strip()
    if not text:
        raise Unreadable("empty reply")
    return text


def json_objects(text: str) -> list[dict[str, Any]]:
    """The outermost JSON objects in the text, in order, with lower-case keys at their top level.

    The last one must be whole and valid: an earlier draft never stands in for it.
    """
    decoded = [_decode(span) for span in _object_spans(text)]
    if decoded and decoded[-1] is None:
        raise Unreadable("malformed JSON")
    return [{key.lower(): value for key, value in found.items()} for found in decoded if found is not None]


def json_object(reply: str) -> dict[str, Any]:
    """The last JSON object after a reply's reasoning, however it is fenced or prefaced."""
    if objects := json_objects(final_text(reply)):
        return objects[-1]
    raise Unreadable("no JSON object in the reply")


def _object_spans(text: str) -> Iterator[str]:
    position = 0
    while start := _OBJECT_START.search(text, position):
        depth = 0
        for token in _STRING_OR_BRACE.finditer(text, start.start()):
            depth += (token[0] == "{") - (token[0] == "}")
            if depth == 0:
                position = token.end()
                break
        else:
            raise Unreadable("truncated")
        yield text[start.start() : position]


def _decode(span: str) -> dict[str, Any] | None:
    escaped = _ESCAPE_OR_LATEX.sub(lambda match: match[1] or "\\\\", span)
    try:
        decoded: dict[str, Any] = json.loads(escaped, strict=False, object_pairs_hook=_without_conflicts)
    except (ValueError, RecursionError):
        return None
    return decoded


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """`json` keeps the last of two values for one key, which would turn a contradiction into a vote."""
    fields: dict[str, Any] = {}
    for key, written in pairs:
        value = well_formed(written) if isinstance(written, str) else written
        if fields.setdefault(key, value) is not value and fields[key] != value:
            raise ValueError("one key has two values")
    return fields
