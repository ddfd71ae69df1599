"""A reader of JSON as models write it: fenced, amid prose, as Python or JavaScript, or with LaTeX's backslashes."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

_STRING = r""""(?:[^"\\]++|\\.)*+"?|'(?:[^'\\]++|\\.)*+'?"""
_OBJECT_START = re.compile(r"""\{\s*+(?:"|'[\w ]++'\s*+:)""")
_STRING_OR_BRACE = re.compile(rf"{_STRING}|[{{}}]", re.DOTALL)
_LOOSE_TOKEN = re.compile(
    rf"{_STRING}|(?P<key>\b[a-zA-Z_]\w++(?=\s*+:))|True|False|None|(?P<last_comma>,(?=\s*+\}}))", re.DOTALL
)
_CONSTANTS = {"True": "true", "False": "false", "None": "null"}
_WHOLE = re.compile(r"(?:```(?:json5?|python)?\s*+)?(?P<value>[\[{].*[\]}])\s*+(?:```)?", re.DOTALL | re.IGNORECASE)

# Nobody means a backspace, a form feed or a carriage return before a letter. A tab or a new line may well be meant,
# so those give way only to the name of a command.
_LATEX = (
    r"[bfr][a-z]|(?:text[a-z]*+|t(?:anh?|au|heta|imes|frac|binom|ilde|o|op|riangle[a-z]*+|herefore)"
    r"|n(?:abla|e[gq]|ot|otin|mid|[lg]eq|exists|icefrac|ewline|[eu](?![).]| ?=)))(?![a-zA-Z])"
)
_ESCAPE = re.compile(rf"""(?P<valid>\\(?!{_LATEX})(?:["\\/bfnrt]|u[0-9a-fA-F]{{4}}))|\\'|\\|\"""")
_SURROGATE = re.compile("[\ud800-\udfff]")
_LONGEST_PLAIN_NUMBER = 50
_DEEPEST = 64


def well_formed(text: str) -> str:
    """Return the text with U+FFFD in place of each lone surrogate, which JSON can spell but UTF-8 cannot hold."""
    return _SURROGATE.sub("\ufffd", text)


def whole_json(text: str) -> dict[str, Any] | list[Any] | None:
    """Decode a trimmed text that is wholly one JSON object or array, perhaps in a code fence. Otherwise return None."""
    whole = _WHOLE.fullmatch(text)
    return decode(whole["value"]) if whole else None


def object_spans(text: str) -> Iterator[tuple[int, int | None]]:
    """Yield the start and end of each outermost JSON object in a text. An unclosed one is last, and its end is None."""
    position = 0
    while start := _OBJECT_START.search(text, position):
        depth = 0
        for token in _STRING_OR_BRACE.finditer(text, start.start()):
            depth += (token[0] == "{") - (token[0] == "}")
            if depth == 0:
                position = token.end()
                break
        else:
            yield start.start(), None
            return
        yield start.start(), position


def decode(span: str) -> Any:
    """Decode loosely written JSON, with fractions as `Decimal`.

    Return None if it is malformed, nests too deeply, or gives one key two values.
    """
    try:
        source = _LOOSE_TOKEN.sub(_repair_token, span)
        value = json.loads(source, strict=False, parse_float=Decimal, object_pairs_hook=_without_conflicts)
    except (ValueError, ArithmeticError, RecursionError):
        return None
    return value if _is_shallow(value) else None


def canonical(value: Any) -> str:
    """Serialise a decoded JSON value so that equal values give the same text.

    Their order of keys, spacing, escapes and notation of numbers make no difference.
    """
    match value:
        case dict():
            return "{" + ",".join(f"{canonical(key)}:{canonical(value[key])}" for key in sorted(value)) + "}"
        case list():
            return "[" + ",".join(map(canonical, value)) + "]"
        case Decimal() if abs(value.adjusted()) < _LONGEST_PLAIN_NUMBER:
            whole, _, fraction = f"{value or 0:f}".partition(".")
            return f"{whole}.{fraction}".rstrip("0").removesuffix(".")
        case Decimal():
            return str(value)
        case _:
            return well_formed(json.dumps(value, ensure_ascii=False))


def as_text(value: Any) -> str:
    """Return a decoded JSON value as the text of an answer: a string as it is, and anything else in JSON's notation."""
    if isinstance(value, str | Decimal):
        return str(value)
    return well_formed(json.dumps(value, ensure_ascii=False, default=float))


def _repair_token(token: re.Match[str]) -> str:
    """Rewrite one token of loose JSON as strict JSON: a bare key, a trailing comma, a Python constant or a string."""
    written = token[0]
    if token["key"]:
        return f'"{written}"'
    if token["last_comma"]:
        return ""
    if written in _CONSTANTS:
        return _CONSTANTS[written]
    if len(written) < 2 or written[-1] != written[0]:
        raise ValueError("a string never ends")
    repairs = {"\\": "\\\\", "\\'": "'", '"': '\\"'}
    return '"' + _ESCAPE.sub(lambda escape: escape["valid"] or repairs[escape[0]], written[1:-1]) + '"'


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build a JSON object from its pairs, and raise ValueError if one key has two different values.

    By itself `json` keeps the last of the two, which would turn a contradiction into a vote.
    """
    fields: dict[str, Any] = {}
    for key, written in pairs:
        value = well_formed(written) if isinstance(written, str) else written
        if fields.setdefault(key, value) is not value and fields[key] != value:
            raise ValueError("one key has two values")
    return fields


def _is_shallow(value: Any) -> bool:
    """Return whether a decoded JSON value nests less than `_DEEPEST` levels deep.

    The bound is fixed because the interpreter's own limit depends on the caller's stack, and an answer's key must not.
    """
    level = [value]
    for _ in range(_DEEPEST):
        members = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if not (level := [member for group in members for member in group]):
            return True
    return False
