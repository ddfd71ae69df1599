"""The differences from earlier releases that are intended. The changelog must announce each one.

When a compatibility test fails, it prints one line for each difference. If the old figure was wrong or the break is
deliberate, tell users in CHANGELOG.md, and add a `Change` here that is as narrow as you can make it.
"""

import re
from typing import NamedTuple


class Change(NamedTuple):
    """An intended difference from an earlier release."""

    difference: str
    """A regular expression for the whole line that a test prints. Where a figure changed, include the right value."""
    changelog: str
    """Some words of the entry in CHANGELOG.md that tells users of the difference."""


CHANGES = [
    Change(r"GET /v1/benchmarks/\{id\} 200 .* report resamples: may now be absent", "Stop reading `resamples`"),
]


def unannounced(differences, changes=CHANGES):
    """Return the lines that match none of the intended changes."""
    return [line for line in differences if not any(re.fullmatch(change.difference, line) for change in changes)]
