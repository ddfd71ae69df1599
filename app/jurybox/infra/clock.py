"""The current time, its text form, and ids that sort by time."""

import time
from datetime import UTC, datetime
from functools import lru_cache

from jurybox.infra.entropy import random_hex


def now() -> datetime:
    """Return the current time in UTC."""
    return datetime.now(UTC)


@lru_cache(maxsize=8)  # The records of one commit share their time.
def rfc3339(moment: datetime) -> str:
    """Format a time as RFC 3339, in UTC and with all six decimals, so that one moment has one spelling."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds").removesuffix("+00:00") + "Z"


def new_id() -> str:
    """Return a new version 7 UUID. Such ids begin with the time, which keeps an index of them compact."""
    stamp, noise = f"{time.time_ns() // 1_000_000:012x}", random_hex()
    variant = "89ab"[int(noise[3], 16) % 4]
    return f"{stamp[:8]}-{stamp[8:]}-7{noise[:3]}-{variant}{noise[4:7]}-{noise[7:19]}"


def is_id(text: str) -> bool:
    """Return whether text has the shape of an id from `new_id`. Other text may hold NUL, and must not reach a query."""
    return len(text) == 36 and not text.strip("0123456789abcdef-")
