"""Identifies an item's content, which is what was asked and all its text metadata. Outcomes belong to a content."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal
from hashlib import blake2b
from typing import Any
from unicodedata import normalize

from jurybox.core.errors import quote
from jurybox.core.tasks.task import SHOWN_BY_DEFAULT
from jurybox.core.voting import Item
from jurybox.core.voting.names import fold

_ASKED = ("question", "choices", "response", "responses", "rubric", "messages", "tools")
"""The parts of a request to an ensemble that say what it was asked, and not how to ask."""

_COMPARED_CHARACTERS = 15_000

_NOT_CONTENT = frozenset(
    (*Item.__struct_fields__, "scale", "occurred_at", "truth", "ground_truth", "reasons", "annotations")
)
"""Keys that an import may have left in the metadata, but that describe the votes or the outcome and not the item."""

_Headings = frozenset[str]
_Gists = frozenset[tuple[str, str]]
"""Pairs of a heading and the `_gist` of the text under it."""


def content_digest(metadata: Mapping[str, Any] | None, asked: Mapping[str, Any] | None = None) -> str | None:
    """Return a digest that is equal for items of identical content, or None for an item that has no text at all.

    Numbers in the metadata, such as a latency, are not content, unless they stand under a key such as `response`.
    """
    if not metadata and not asked:
        return None
    content = {
        key: text
        for key, value in (metadata or {}).items()
        if key not in _NOT_CONTENT and (text := _text_in(value, with_numbers=key in SHOWN_BY_DEFAULT))
    }
    for key in _ASKED if asked else ():
        if asked and (text := _text_in(asked.get(key), with_numbers=True)):
            content[key if content.get(key, text) == text else f"asked {key}"] = text
    return digest(ascii(sorted(content.items()))) if content else None


def text_mismatch(cells: Iterable[tuple[str, str]], judged: Mapping[str, Any]) -> str | None:
    """Return a message where a sheet's row shows other text than was judged, so that its outcome is for another
    version.

    Only letters and digits are compared, and a cell may be cut short, since spreadsheets change the rest.
    """
    texts = _texts_by_heading(judged)
    for heading, cell in cells:
        if heading in texts and _gist(cell) != _gist(texts[heading]):
            return (
                f"The row's {heading} is {quote(cell)}, but the item's latest version has {quote(texts[heading])}. An "
                "outcome belongs to the text that was judged. If it is the same text, leave that column out."
            )
    return None


class RowsByText:
    """An index of a sheet's rows by their text, for where only that tells apart the many items of one id."""

    def __init__(self, rows: Mapping[int, Iterable[tuple[str, str]]]) -> None:
        """Index the rows, each of which is given by its number as pairs of a heading and a cell."""
        self._gists: defaultdict[_Headings, dict[int, _Gists]] = defaultdict(dict)
        for number, cells in rows.items():
            gists = frozenset((heading, _gist(cell)) for heading, cell in cells)
            self._gists[frozenset(heading for heading, _ in gists)][number] = gists
        self._indexes: dict[tuple[_Headings, _Headings], defaultdict[_Gists, list[int]]] = {}

    def fitting(self, judged: Mapping[str, Any]) -> list[int]:
        """Return the numbers of the rows in which `text_mismatch` would find no other text than was judged."""
        texts, found = _texts_by_heading(judged), []
        for headings in self._gists:
            compared = headings.intersection(texts)
            gists = frozenset((heading, _gist(texts[heading])) for heading in compared)
            found += self._index(headings, compared).get(gists, [])
        return found

    def _index(self, headings: _Headings, compared: _Headings) -> Mapping[_Gists, list[int]]:
        """Return the rows that have these headings, by their gists under those that are compared."""
        if (headings, compared) not in self._indexes:
            index = self._indexes[headings, compared] = defaultdict(list)
            for number, gists in self._gists[headings].items():
                index[frozenset(each for each in gists if each[0] in compared)].append(number)
        return self._indexes[headings, compared]


def _texts_by_heading(judged: Mapping[str, Any]) -> dict[str, str]:
    """Return the values that are text, by their case-folded keys, as a sheet's headings are read."""
    return {fold(key): value for key, value in judged.items() if isinstance(value, str)}


def _gist(text: str) -> str:
    """Return the first letters and digits of a text, in lower case."""
    return "".join(filter(str.isalnum, fold(text[: 2 * _COMPARED_CHARACTERS])))[:_COMPARED_CHARACTERS]


def question_digest(metadata: Mapping[str, Any] | None, asked: Mapping[str, Any] | None = None) -> str | None:
    """Return a digest of the item's `question` or `prompt`, by which the answers to one question are grouped."""
    for source in (metadata, asked):
        if source and (text := _text_in(source.get("question") or source.get("prompt"), with_numbers=True)):
            return digest(ascii(text))[:16]
    return None


def digest(text: str) -> str:
    """Return a 128-bit BLAKE2b hash of a text, as 32 hexadecimal digits."""
    return blake2b(text.encode(), digest_size=16).hexdigest()


def _text_in(value: object, *, with_numbers: bool) -> object:
    """Return the text within a JSON value, normalised so that it does not depend on how a file was saved.

    The result is falsy where the value holds no text.
    """
    match value:
        case str():
            return normalize("NFC", value.replace("\r\n", "\n").strip())
        case dict():
            members = ((key, _text_in(member, with_numbers=with_numbers)) for key, member in sorted(value.items()))
            return [(key, text) for key, text in members if text]
        case list():
            return [text for member in value if (text := _text_in(member, with_numbers=with_numbers))]
        case int() if with_numbers:
            return str(value).lower()
        case float() | Decimal() if with_numbers:
            return repr(float(value))
    return None
