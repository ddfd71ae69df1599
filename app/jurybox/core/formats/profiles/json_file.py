"""An election request, a profile or a list of ballots, as JSON."""

import json
import re
from collections.abc import Iterator

from jurybox.core.errors import InvalidInput, Loc
from jurybox.core.formats import strict_json
from jurybox.core.formats.lines import read_lines
from jurybox.core.formats.profiles.election_file import ElectionFile

_BETWEEN_VALUES = re.compile(r"[\s,:]*")
# It only steps over values, so it leaves integers of any length unconverted.
_SKIPPER = json.JSONDecoder(parse_int=str)


def read_json(source: str) -> ElectionFile:
    """Read a whole request, or wrap a profile or a list of ballots as one."""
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
        return _with_line(text, loc[len(wrapping) :]) if loc[: len(wrapping)] == wrapping else loc

    return ElectionFile(document, (), find)


def _with_line(text: str, loc: Loc) -> Loc:
    """`loc` after the line of the deepest value along it; unchanged where the document has none of it."""
    start = position = _next_value(text, 0)
    for step in loc:
        member = next((at for key, at in _members(text, position) if key == step), None)
        if member is None:
            break
        position = member
    return loc if position == start else ("line", text.count("\n", 0, position) + 1, *loc)


def _members(text: str, position: int) -> Iterator[tuple[str | int, int]]:
    """The key or index, and the offset, of each member of the valid JSON value at `position`."""
    opener = text[position]
    if opener not in "{[":
        return
    index, position = 0, _next_value(text, position + 1)
    while text[position] not in "}]":
        key: str | int = index
        if opener == "{":
            key, end = _SKIPPER.raw_decode(text, position)
            position = _next_value(text, end)
        yield key, position
        index, position = index + 1, _next_value(text, _SKIPPER.raw_decode(text, position)[1])


def _next_value(text: str, position: int) -> int:
    gap = _BETWEEN_VALUES.match(text, position)
    return gap.end() if gap else position
