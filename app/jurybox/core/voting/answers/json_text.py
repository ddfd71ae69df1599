"""JSON as models write it: fenced, inside prose, as Python or JavaScript, or with LaTeX's single backslashes."""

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
    """The text with U+FFFD for each lone surrogate, which JSON can spell but UTF-8 cannot hold."""
    return _SURROGATE.sub("\ufffd", text)


def whole_json(text: str) -> dict[str, Any] | list[Any] | None:
    """The object or array that all of a trimmed text spells, perhaps in a fence."""
    whole = _WHOLE.fullmatch(text)
    return decode(whole["value"]) if whole else None


def object_spans(text: str) -> Iterator[tuple[int, int | None]]:
    """Where each outermost object starts and ends. One that never ends is the last."""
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
    """The value, with fractions as `Decimal`; None where it is malformed or gives one key two values."""
    try:
        source = _LOOSE_TOKEN.sub(_repair_token, span)
        value = json.loads(source, strict=False, parse_float=Decimal, object_pairs_hook=_without_conflicts)
    except (ValueError, ArithmeticError, RecursionError):
        return None
    return value if _is_shallow(value) else None


def canonical(value: Any) -> str:
    """One text for equal values, whatever their order of keys, spacing, escapes and notation of numbers."""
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
    """A decoded value as an answer."""
    if isinstance(value, str | Decimal):
        return str(value)
    return well_formed(json.dumps(value, ensure_ascii=False, default=float))


def _repair_token(token: re.Match[str]) -> str:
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
    """`json` keeps the last of two values for one key, which would turn a contradiction into a vote."""
    fields: dict[str, Any] = {}
    for key, written in pairs:
        value = well_formed(written) if isinstance(written, str) else written
        if fields.setdefault(key, value) is not value and fields[key] != value:
            raise ValueError("one key has two values")
    return fields


def _is_shallow(value: Any) -> bool:
    """A fixed bound, since how deep the interpreter can go depends on its caller, and a key must not."""
    level = [value]
    for _ in range(_DEEPEST):
        members = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if not (level := [member for group in members for member in group]):
            return True
    return False
