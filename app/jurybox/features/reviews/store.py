"""Queries on a review's records, and the index table that gives each review's panel."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import Column, Connection, Index, Table, Text, delete, func, literal, select

from jurybox.core.errors import quote
from jurybox.core.evidence.actions import Action
from jurybox.features.reviews.records import ANSWER, REVIEW, ReviewHistory
from jurybox.infra.errors import Gone, NotFound
from jurybox.infra.reach import Reach
from jurybox.infra.storage import chain
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.readable import readable
from jurybox.infra.storage.records import IndexRow, LogRecord
from jurybox.infra.storage.tables import Moment, SequenceNumber, audit_log, metadata

_MOST_EXAMINED = 2_000
# Written into the statement, since a partial index serves only a query that repeats its condition.
_IS_REVIEW = audit_log.c.kind == literal(REVIEW, literal_execute=True)

reviews = Table(
    "reviews",
    metadata,
    Column("sequence", SequenceNumber, primary_key=True, autoincrement=False),
    Column("created_at", Moment, nullable=False),
    Column("panel", Text),
    Index("reviews_by_panel", "panel", "sequence"),
)


def review_row(panel: str | None) -> IndexRow:
    """Return a review's row for the index table `reviews`."""
    return IndexRow(reviews.name, {"panel": panel})


def erase(connection: Connection, subjects: Sequence[str]) -> None:
    """Delete the index rows of the reviews with these ids."""
    sequences = select(audit_log.c.sequence).where(audit_log.c.subject.in_(subjects))
    connection.execute(delete(reviews).where(reviews.c.sequence.in_(sequences)))


class ReviewPage(NamedTuple):
    """One page of a list of reviews."""

    histories: list[ReviewHistory]
    next_before: int | None
    """The sequence number below which the next page starts, or None on the last page."""


def newest(
    connection: Connection, reach: Reach, action: Action | None, is_open: bool | None, limit: int, before: int | None
) -> ReviewPage:
    """Return a page of the reviews in reach, newest first, filtered by their latest action and their openness.

    One call examines a bounded number of reviews, so a page may be short or empty.
    """
    log = audit_log.c
    filed = chain.select_records().where(_IS_REVIEW, log.payload.is_not(None)).order_by(log.sequence.desc())
    if reach.is_limited:
        filed = filed.where(
            log.sequence.in_(select(reviews.c.sequence).where(readable(connection, reviews.c.panel, reach)))
        )
    found: list[ReviewHistory] = []
    examined = size = 0
    while True:
        records, has_more = chain.page(
            connection, filed if before is None else filed.where(log.sequence < before), limit
        )
        for record, answers in zip(records, _answers_to(connection, records), strict=True):
            before, examined, size = record.sequence, examined + 1, size + record.size
            with suppress(Gone):
                history = ReviewHistory.of([record, *answers])
                if action in (None, history.decision["action"]) and is_open in (None, history.is_open):
                    found.append(history)
            if len(found) == limit:
                return ReviewPage(found, before if has_more or record is not records[-1] else None)
        if not has_more or examined >= _MOST_EXAMINED or size >= chain.PAGE_BYTES:
            return ReviewPage(found, before if has_more else None)


def open_among(connection: Connection, subjects: Sequence[str]) -> list[LogRecord]:
    """Return the first record of each of these subjects that is a review whose question waits for an answer."""
    log = audit_log.c
    filed = chain.select_records().where(log.subject.in_(subjects), log.kind == REVIEW, log.textless.is_not(None))
    return [
        record
        for page in chain.scan(connection, filed)
        for record, answers in zip(page, _answers_to(connection, page), strict=True)
        if ReviewHistory.of([record, *answers]).is_open
    ]


def _answers_to(connection: Connection, reviews: list[LogRecord]) -> list[list[LogRecord]]:
    """Return, for each of these reviews in turn, the audit records of its answers."""
    log = audit_log.c
    answers: dict[str, list[LogRecord]] = {review.subject: [] for review in reviews}
    for page in chain.scan(connection, chain.select_records().where(log.subject.in_(answers), log.kind == ANSWER)):
        for record in page:
            answers[record.subject].append(record)
    return list(answers.values())


def read_history(connection: Connection, review_id: str, until: int | None = None) -> ReviewHistory:
    """Read a review's records, all of them or up to the sequence number `until`. Raise NotFound for an unknown id."""
    records = chain.records_about(connection, review_id)
    if not records or records[0].kind != REVIEW:
        raise NotFound(f"There is no review with the id {quote(review_id)}.")
    return ReviewHistory.of([record for record in records if until is None or record.sequence <= until])


def read_history_to_extend(connection: Connection, review_id: str) -> ReviewHistory:
    """Read all of a review's records in order to add an answer. Raise Gone if its text has been erased."""
    history = read_history(connection, review_id)
    if history.is_text_erased:
        raise Gone(f"The text of review {review_id} was erased, so it cannot be decided again.")
    return history


def extend_history(connection: Connection, history: ReviewHistory, write: Write) -> list[LogRecord] | None:
    """Append records to a review and return them, or None if it was answered or erased since `history` was read.

    The row of the review's first record is locked, so that replicas take turns.
    """
    log = audit_log.c
    lock = (
        select(func.coalesce(log.redacted_by, log.text_erased_by))
        .where(log.sequence == history.records[0].sequence)
        .with_for_update()
    )
    is_erased = connection.scalar(lock) is not None
    latest = connection.scalar(select(func.max(log.sequence)).where(log.subject == history.id))
    return None if is_erased or latest != history.records[-1].sequence else chain.extend(connection, write)
