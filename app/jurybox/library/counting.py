"""Counting in the caller's own process."""

import secrets
from collections.abc import Mapping
from typing import Any

from jurybox.core import voting
from jurybox.core.voting import Result


def tally(request: Mapping[str, Any]) -> Result:
    """Count an election with no server and no storage.

    The request is the body of `POST /v1/elections`. Raises `InvalidInput`, a `ValueError` whose `faults` say
    where and why, for anything that the server would answer with a 422.
    """
    return voting.tally(request, draw_seed=draw_seed)


def draw_seed() -> int:
    """Small enough to come back unchanged from any language's JSON parser."""
    return secrets.randbits(53)
