"""Results in the types that a server's reply would have."""

import json
from collections.abc import Mapping
from typing import Any


def as_reply(result: Mapping[str, object]) -> dict[str, Any]:
    """Plain JSON data, in which an interval is a list."""
    reply: dict[str, Any] = json.loads(json.dumps(result, allow_nan=False))
    return reply
