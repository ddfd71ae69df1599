"""Which of an item's elections a panel's record holds, and with which outcome."""

from collections.abc import Sequence
from typing import NamedTuple


class Asking(NamedTuple):
    """One election about an item. They sort by when they were asked, and then by their place in the log."""

    time: float
    sequence: int
    inherits_outcome: bool
    """Whether its ballots may be held against an outcome that was given to another election."""
    outcome: int | None
    """The place in the log of its own latest outcome, unless that was withdrawn."""
    replaces: bool = False
    """Whether it supersedes those that were logged before it, whenever they were asked."""


def on_record(askings: Sequence[Asking]) -> tuple[int, int | None]:
    """The places in the log of the election that counts, and of the item's latest outcome.

    The latest election counts. But whoever may only vote could otherwise attach any ballots to a known outcome, and so
    choose the weights: such an election replaces a labelled one only once it has an outcome of its own.
    """
    outcome = max((asking.outcome for asking in askings if asking.outcome), default=None)
    eligible = (asking for asking in askings if outcome is None or asking.inherits_outcome or asking.outcome)
    begins = max((asking.sequence for asking in askings if asking.replaces), default=0)
    return max(asking for asking in eligible if asking.sequence >= begins).sequence, outcome
