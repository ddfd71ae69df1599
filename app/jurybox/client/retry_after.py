"""A parser for HTTP's `Retry-After` header."""

import math
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime


def seconds_to_wait(header: str, now: datetime) -> float | None:
    """Return the seconds that a `Retry-After` header asks the caller to wait.

    The header holds a number of seconds or a date. Return None if it holds neither, or asks for no wait.
    """
    try:
        seconds = float(header)
    except ValueError:
        try:
            moment = parsedate_to_datetime(header)
        except (ValueError, OverflowError):
            return None
        seconds = (moment.replace(tzinfo=moment.tzinfo or UTC) - now).total_seconds()
    return seconds if math.isfinite(seconds) and seconds > 0 else None
