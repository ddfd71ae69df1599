"""Queries on a review's records. Reviews have no table of their own."""

from sqlalchemy import Connection, func, select

from jurybox.core.errors import quote
from jurybox.features.reviews.records import REVIEW, ReviewHistory
from jurybox.infra.errors import NotFound
from jurybox.infra.storage import chain
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.records import LogRecord
from jurybox.infra.storage.tables import audit_log


def read_history(connection: Connection, review_id: str, until: int | None = None) -> ReviewHistory:
    """The review as it stands, or as it stood once the record `until` was stored."""
    records = chain.records_about(connection, review_id)
    if not records or records[0].kind != REVIEW:
        raise NotFound(f"There is no review with the id {quote(review_id)}.")
    return ReviewHistory.of([record for record in records if until is None or record.sequence <= until])


def extend_history(connection: Connection, history: ReviewHistory, write: Write) -> list[LogRecord] | None:
    """Append to a review, unless it has been answered or erased since `history` was read: then None.

    Its first record is the lock on which replicas take turns.
    """
    log = audit_log.c
    lock = select(log.redacted_by).where(log.sequence == history.records[0].sequence).with_for_update()
    is_erased = connection.scalar(lock) is not None
    latest = connection.scalar(select(func.max(log.sequence)).where(log.subject == history.id))
    return None if is_erased or latest != history.records[-1].sequence else chain.extend(connection, write)
