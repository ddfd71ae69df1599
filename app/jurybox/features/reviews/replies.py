"""Builds a review's replies from its stored records alone, so the first reply, a retry and a later read all agree."""

from typing import NamedTuple

from jurybox.core.evidence.pieces import replies_by_piece, verdict_after
from jurybox.core.formats.strict_json import loads_stored
from jurybox.features.elections.replies import Reply, election_reply, receipt_of
from jurybox.features.reviews.records import ReviewHistory
from jurybox.infra.storage.records import LogRecord


class StoredReview(NamedTuple):
    """A review's stored history, with the record of its judges' election."""

    history: ReviewHistory
    election: LogRecord | None
    """The audit record of the judges' latest election, or None if the review has no judges."""


def review_reply(review: StoredReview) -> Reply:
    """Build the API's reply for a review: its latest decision, claims' audits, election, answers and receipt."""
    history, election = review
    rounds, sitting, replies = history.rounds, history.sitting, replies_by_piece(history.answers)
    return {
        "id": history.id,
        "created_at": history.records[0].created_at,
        **rounds[-1].decision,
        "claims": [
            claim | {"verdict": verdict_after(claim["verdict"], replies[claim["id"]])}
            for claim in loads_stored(history.filed.claims)
        ],
        "election": election_reply(election) if election and election.payload else None,
        "effective_size": sitting.effective_size if sitting else None,
        "assignment": sitting.assignment if sitting else None,
        "usage": rounds[-1].usage,
        "note": rounds[-1].note,
        "answers": [
            {**answer, "created_at": record.created_at, "actor": record.actor}
            for answer, record in zip(history.answers, history.records[1:], strict=True)
        ],
        "before": rounds[-2].decision if history.answers else None,
        "decisions": [round.decision for round in rounds],
        "text_erased": history.is_text_erased,
        "receipt": receipt_of(history.records[-1]),
    }


def full_reply(review: StoredReview) -> Reply:
    """Build the API's reply for a review, with the request that it was made from."""
    return review_reply(review) | {"request": review.history.filed.request}


def listed_reply(history: ReviewHistory) -> Reply:
    """Build a review's entry in a list: its latest decision, whether it is open, and how many answers it has."""
    return {
        "id": history.id,
        "created_at": history.records[0].created_at,
        **history.decision,
        "open": history.is_open,
        "answered": len(history.answered),
        "text_erased": history.is_text_erased,
    }
