"""Converts results to the plain types that a server's reply would have."""

import json
from collections.abc import Mapping
from typing import Any


def as_reply(result: Mapping[str, object]) -> dict[str, Any]:
    """Convert a result into plain JSON data, as a server would send it. An interval becomes a list."""
    reply: dict[str, Any] = json.loads(json.dumps(result, allow_nan=False))
    return reply
