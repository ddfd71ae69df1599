"""Gathers all that a panel's statistics take from an item's text, which the audit log keeps when that is erased."""

from collections.abc import Mapping
from typing import Any, Self

from msgspec import Struct

from jurybox.core.record.blank_responses import has_response
from jurybox.core.record.content import content_digest, question_digest


class TextFacts(Struct, omit_defaults=True, gc=False):
    """The facts about an item's text that statistics need.

    They are stored for good and cannot be worked out again, so how their digests are made must never change.
    """

    content: str | None = None
    """The `content_digest`, which sorts an item's elections into versions. An item with no id has none."""
    question: str | None = None
    """The `question_digest`, which groups the answers to one question."""
    has_response: bool | None = None
    """False where the item's `response` is blank, and None where it has none."""

    @classmethod
    def of(cls, metadata: Mapping[str, Any] | None, asked: Mapping[str, Any] | None, *, has_id: bool) -> Self:
        """Work out the facts from an item's metadata, and from what an ensemble was asked."""
        content = content_digest(metadata, asked) if has_id else None
        return cls(content, question_digest(metadata, asked), has_response(metadata))
