"""Finds the items that a system failed to answer, which a comparison must not count as the judges voted."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from jurybox.core.voting import Item


class AnsweredItem(NamedTuple):
    """An item, and whether its system gave a response."""

    item: Item
    has_response: bool | None = None
    """False where the response is blank, and None where the source holds no responses."""


def has_response(metadata: Mapping[str, Any] | None) -> bool | None:
    """Tell whether an item's `response` holds anything but white space. Return None where it has no such key."""
    if not metadata or "response" not in metadata:
        return None
    return metadata["response"] is not None and bool(str(metadata["response"]).strip())


def answered_items(items: Sequence[Item], responded: Sequence[bool | None]) -> list[AnsweredItem]:
    """Return each item with whether it has a response, given what `has_response` says of each.

    A table keeps no blank cells, so an item without the key is blank too, where most of its system's items have it.
    """
    lead: Counter[str | None] = Counter()
    for item, has in zip(items, responded, strict=True):
        lead[item.system] += -1 if has is None else 1
    return [
        AnsweredItem(item, False if has is None and lead[item.system] > 0 else has)
        for item, has in zip(items, responded, strict=True)
    ]
