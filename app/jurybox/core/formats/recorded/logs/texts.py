"""Fits a log's questions, responses, reasons and metadata into the limits of an election."""

import json
from collections.abc import Mapping
from typing import Any

from jurybox.core.errors import quote
from jurybox.core.formats.notes import Notes
from jurybox.core.voting.limits import DEFAULT_LIMITS

_LONGEST_TEXT = 5_000
"""Two texts of this many characters fit an election's metadata, whatever the characters are."""
_DEEPEST = 16


def item_metadata(texts: Mapping[str, str], own: Mapping[str, Any], notes: Notes) -> dict[str, Any]:
    """Return an item's metadata: its question and response in `texts`, then as much of the sample's `own` as fits.

    A key of the sample's own that `texts` uses for something else is kept as `sample_KEY`.
    """
    metadata: dict[str, Any] = {name: shortened(text, notes) for name, text in texts.items() if text}
    room = DEFAULT_LIMITS.metadata_bytes - len(_encode(metadata))
    for key, value in own.items():
        if texts.get(key) == value:
            continue
        name = f"sample_{key}" if key in ("question", "response") else key
        member = {name: shortened(value, notes) if isinstance(value, str) else value}
        if _is_shallow(value, _DEEPEST) and len(encoded := _encode(member)) <= room:
            room -= len(encoded)
            metadata |= json.loads(encoded, parse_constant=lambda _: None)
        else:
            notes.warn(f"A sample's metadata {quote(key)} was too large to keep.")
    return metadata


def shortened(text: str, notes: Notes) -> str:
    """Return a text that can be stored, without its middle if it is too long."""
    if len(text) > _LONGEST_TEXT:
        notes.warn(
            f"A question, a response or another text of over {_LONGEST_TEXT:,} characters was shortened by cutting "
            "out its middle."
        )
        text = f"{text[: _LONGEST_TEXT // 2]} […] {text[-_LONGEST_TEXT // 2 :]}"
    return encodable(text)


def encodable(text: str) -> str:
    """Replace each lone surrogate by `?`. A response that was cut short may end in half a character."""
    return text.encode(errors="replace").decode()


def _encode(value: object) -> bytes:
    """Encode a value as JSON in UTF-8, with `?` for each lone surrogate."""
    return json.dumps(value, ensure_ascii=False).encode(errors="replace")


def _is_shallow(value: object, levels: int) -> bool:
    """Say whether a JSON value has at most so many levels of lists and objects."""
    members = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    return members is None or (levels > 0 and all(_is_shallow(member, levels - 1) for member in members))
