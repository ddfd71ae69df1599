"""Counts the work that was waiting for a person when an erasure took it away, so that the operator can be told."""

import logging
from collections import Counter
from collections.abc import Collection, Sequence

from sqlalchemy import Connection, select

from jurybox.infra.storage.audit_log import AuditLog, WaitingWork
from jurybox.infra.storage.bulk import in_parts, rows_among
from jurybox.infra.storage.tables import audit_log

_LOG = audit_log.c

logger = logging.getLogger(__name__)


class DroppedWork:
    """The work that waited for a person before one run of erasure, from which the dropped work is counted afterwards.

    The caller keeps this object, so it can still report what was dropped when the run ends in an error.
    """

    def __init__(self, log: AuditLog) -> None:
        self._log = log
        self._waiting: list[WaitingWork] = []
        self._seen: set[str] = set()
        self._is_complete = True

    async def note_waiting(self, subjects: Collection[str]) -> None:
        """Note the waiting work that depends on these subjects. Call this before erasing them."""
        for part in in_parts(subjects):
            for find in self._log.waiting_finders:
                try:
                    self._waiting += await find(part, self._seen)
                except Exception:  # A record that is too damaged to be read must still be erased.
                    logger.exception("Could not list the work that waits for a person.")
                    self._is_complete = False

    async def describe(self) -> list[str]:
        """Return the sentences that say how much of each kind of work was dropped, or none if nothing was."""
        counts = await self._log.database.read(_count_erased, self._waiting) if self._waiting else {}
        listed = "; ".join(f"{kind}: {count:,}" for kind, count in sorted(counts.items()))
        sentences = [f"The erasure dropped work that was waiting for a person ({listed})."] if counts else []
        if not self._is_complete:
            sentences.append("Some waiting work could not be read, so the erasure may have dropped it uncounted.")
        return sentences


def _count_erased(connection: Connection, waiting: Sequence[WaitingWork]) -> Counter[str]:
    """Count, by kind, the pieces of work that need a record which has been erased or has lost its text."""
    query = select(_LOG.sequence).where(_LOG.redacted_by.is_not(None) | _LOG.text_erased_by.is_not(None))
    needed = {sequence for work in waiting for sequence in work.needs}
    erased = {sequence for (sequence,) in rows_among(connection, query, _LOG.sequence, needed)}
    return Counter(work.kind for work in waiting if not erased.isdisjoint(work.needs))
