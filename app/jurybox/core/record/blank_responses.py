"""Finds the items that a system failed to answer, which a comparison must not count as the judges voted."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from jurybox.core.voting import Item


def has_response(metadata: Mapping[str, Any] | None) -> bool | None:
    """Tell whether an item's `response` holds anything but white space. Return None where it has no such key."""
    if not metadata or "response" not in metadata:
        return None
    return metadata["response"] is not None and bool(str(metadata["response"]).strip())


def blank_responses(items: Sequence[Item], responded: Sequence[bool | None]) -> list[int]:
    """Return the positions of the items with a blank response, given what `has_response` says of each.

    A table keeps no blank cells, so an item without the key is blank too, where most of its system's items have it.
    """
    lead: Counter[str | None] = Counter()
    for item, has in zip(items, responded, strict=True):
        lead[item.system] += -1 if has is None else 1
    return [at for at, has in enumerate(responded) if not has and (has is False or lead[items[at].system] > 0)]
