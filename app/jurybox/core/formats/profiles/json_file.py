"""Reads one election in JSON: a whole request, a profile or a list of ballots."""

import json
import re
from collections.abc import Iterator

from jurybox.core.errors import InvalidInput, Loc
from jurybox.core.formats import strict_json
from jurybox.core.formats.lines import read_lines
from jurybox.core.formats.profiles.election_file import ElectionFile

_BETWEEN_VALUES = re.compile(r"[\s,:]*")
# This decoder only steps over values, so it leaves integers of any length unconverted.
_SKIPPER = json.JSONDecoder(parse_int=str)


def read_json(source: str) -> ElectionFile:
    """Read an election request from JSON. A bare profile or a list of ballots is wrapped in a request."""
    text = "".join(line.rstrip("\r\n") + "\n" for line in read_lines(source))
    try:
        document = strict_json.loads(text)
    except InvalidInput as error:
        raise error.relocated(lambda loc: _with_line(text, loc)) from None
    wrapping: Loc = ()
    if isinstance(document, list):
        document, wrapping = {"profile": {"ballots": document}}, ("profile", "ballots")
    elif "profile" not in document and "ballots" in document:
        document, wrapping = {"profile": document}, ("profile",)

    def find(loc: Loc) -> Loc:
        """Turn a location in the request into one in the file, which begins with its line."""
        return _with_line(text, loc[len(wrapping) :]) if loc[: len(wrapping)] == wrapping else loc

    return ElectionFile(document, (), find)


def _with_line(text: str, loc: Loc) -> Loc:
    """Prefix `loc` with the line of the deepest value on its path that the JSON text has, if the text has any."""
    start = position = _next_value_offset(text, 0)
    for step in loc:
        member = next((at for key, at in _members(text, position) if key == step), None)
        if member is None:
            break
        position = member
    return loc if position == start else ("line", text.count("\n", 0, position) + 1, *loc)


def _members(text: str, position: int) -> Iterator[tuple[str | int, int]]:
    """Yield the key or index, and the offset, of each member of the valid JSON value that begins at `position`."""
    opener = text[position]
    if opener not in "{[":
        return
    index, position = 0, _next_value_offset(text, position + 1)
    while text[position] not in "}]":
        key: str | int = index
        if opener == "{":
            key, end = _SKIPPER.raw_decode(text, position)
            position = _next_value_offset(text, end)
        yield key, position
        index, position = index + 1, _next_value_offset(text, _SKIPPER.raw_decode(text, position)[1])


def _next_value_offset(text: str, position: int) -> int:
    """Return the offset of the first character from `position` on that is no space, comma or colon."""
    gap = _BETWEEN_VALUES.match(text, position)
    return gap.end() if gap else position
