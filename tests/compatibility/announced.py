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
    Change(
        r"0\.2\.0 /v1/panels/(verdicts|grades)/estimate\S*\.(estimate|difference|\w*interval\.\d|outcomes_worth): "
        r"(-?\d\.\d)\d+ -> \3\d+|0\.2\.0 /v1/panels/verdicts/estimate\S*(: 0\.80\d+ -> 0\.79\d+|_worth: 33 -> 35)",
        "Estimates of partly labelled panels change",
    ),
    Change(
        r"0\.2\.0 /v1/panels/judges\.(label_shares|judges\.\d\.labels): None -> "
        r"\{'Lyon': \{'\w+': 0\.0,.*'Paris': \{'\w+': 1\.0,.*",
        "A panel whose `ask` questions offer the same `choices` has its labels' figures",
    ),
]


def assert_announced(differences, changes=None):
    """Fail the test if any line matches none of the intended changes, and print each such line in full."""
    patterns = [change.difference for change in changes or CHANGES]
    lines = [line for line in differences if not any(re.fullmatch(pattern, line) for pattern in patterns)]
    assert not lines, "\n".join(["These differences are not in announced.py:", *lines])
