"""Reads a list or an object that is written within one cell, in the syntax of JSON, Python, NumPy or R."""

import re
from typing import Any

from jurybox.core.errors import InvalidInput
from jurybox.core.formats import strict_json

_ESCAPE = r"""\\(?:[\\'"nrt]|x[0-9a-f]{2}|u[0-9a-f]{4}|U000[0-9a-f]{5})"""
_TOKEN = re.compile(
    rf"""\s*+(?:
        (?P<wrapped>np\.\w++\()?
        (?: (?P<text> '(?:[^'\\]|{_ESCAPE})*+' | "(?:[^"\\]|{_ESCAPE})*+" ) | (?P<word>[-+.\w]++) )
        (?(wrapped)\))
      | (?P<mark>[][(){{}}:,])
    )""",
    re.VERBOSE,
)
_WORDS = {"None": "null", "nan": "null", "True": "true", "False": "false"}
_OPENERS = ("[", "(", "{", "c(", "frozenset({", "array([")
_CALL = re.compile(r"(?:frozenset|array)\((?P<members>.*[]}])(?:, dtype=[^()]*+)?\)", re.DOTALL)


def is_bracketed(cell: str) -> bool:
    """Say whether a cell opens and closes as a list, a tuple, a set or an object does."""
    return cell.startswith(_OPENERS) and cell.endswith(("]", ")", "}"))


def read_literal(cell: str) -> list[Any] | dict[str, Any] | None:
    """Parse a cell as a list or an object. Tuples and sets become lists.

    The result is None for a cell that is no literal, such as `[A, B]` or `(A) Paris (B)`.
    """
    if not is_bracketed(cell):
        return None
    if call := _CALL.fullmatch(cell):
        cell = call["members"]
    for translate in (str, _translate_to_json):
        try:
            value: list[Any] | dict[str, Any] = strict_json.loads(translate(cell))
        except InvalidInput:
            continue
        return value
    return None


def _translate_to_json(cell: str) -> str:
    """Rewrite a literal of Python, NumPy or R as JSON text. Return "" where part of the cell cannot be read."""
    tokens, position = [], int(cell.startswith("c"))
    while token := _TOKEN.match(cell, position):
        tokens.append(token)
        position = token.end()
    if position < len(cell):
        return ""
    has_keys = any(token["mark"] == ":" for token in tokens)
    brackets = str.maketrans("()", "[]") if has_keys else str.maketrans("(){}", "[][]")
    parts: list[str] = []
    for token, following in zip(tokens, [*tokens[1:], None], strict=True):
        if token["mark"] == ",":
            continue
        part = token["mark"].translate(brackets) if token["mark"] else _scalar_as_json(token, following)
        if parts and parts[-1] not in "[{:" and part not in "]}:":
            parts.append(",")  # Commas are written afresh: NumPy has none, and `('A',)` has one too many.
        parts.append(part)
    return "".join(parts)


def _scalar_as_json(token: re.Match[str], following: re.Match[str] | None) -> str:
    """Return the JSON for one quoted text or bare word. A word that a colon follows is a key, and is quoted."""
    if token["text"]:
        text = token["text"][1:-1].encode("latin-1", "backslashreplace").decode("unicode_escape")
    elif following and following["mark"] == ":":
        text = token["word"]
    else:
        return _WORDS.get(token["word"], token["word"].removesuffix("."))
    return strict_json.dumps(text.encode(errors="replace").decode()).decode()
