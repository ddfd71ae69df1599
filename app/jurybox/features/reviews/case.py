"""A review's request, read and audited. It is all plain computation, so it can run in any process."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from jurybox.core.evidence.decision import Decision, decide
from jurybox.core.evidence.panel import ReviewSeat
from jurybox.core.evidence.pieces import Answer, Piece, find_pieces, with_answers
from jurybox.core.evidence.report import ReportLimits
from jurybox.core.evidence.source_check import ClaimAudit, audit_report, audit_steps
from jurybox.core.formats.strict_json import dumps, loads, loads_stored
from jurybox.core.voting import InvalidInput, RequestBudget
from jurybox.core.voting.validation import validate
from jurybox.features.reviews.exhibits import Exhibit, exhibits_of
from jurybox.features.reviews.panel import CountedVote, hold_vote
from jurybox.features.reviews.schemas import ReviewRequest, ReviewRequestSettings
from jurybox.infra.settings import Settings


@dataclass(frozen=True, slots=True)
class ReviewCase:
    """All that deciding needs. `exhibits` are made only where an ensemble judges."""

    id: str
    settings: ReviewRequestSettings
    analyzed_text: str | None
    pieces: list[Piece]
    exhibits: dict[str, Exhibit]

    @property
    def audits(self) -> list[ClaimAudit]:
        return [piece.audit for piece in self.pieces if piece.audit]

    def decide(self, seats: Sequence[ReviewSeat], answers: Sequence[Answer] = ()) -> Decision:
        return decide(with_answers(self.pieces, answers), self.settings.context, seats, relax=self.settings.relax)


@dataclass(frozen=True, slots=True)
class Filing:
    """A new case, with its request as it is to be stored, and the vote of the caller's own judges."""

    case: ReviewCase
    request: bytes
    vote: CountedVote | None


def file_case(review_id: str, body: bytes, today: date, settings: Settings, limits: ReportLimits) -> Filing:
    data = loads(body, settings.max_json_depth)
    request = validate(ReviewRequest, data)
    try:
        request.report.check_size(limits)
    except InvalidInput as error:
        raise error.under("report") from None
    RequestBudget(settings.limits.work).spend(audit_steps(request.report))
    vote = hold_vote(review_id, request, request.ballots, settings.limits) if request.ballots else None
    return Filing(_build_case(review_id, request, audit_report(request.report, today)), dumps(data), vote)


def reopen_case(review_id: str, request: bytes, audits: bytes) -> ReviewCase:
    """A stored case. Its audit is not run again: an answer adds to what was found, under any later release."""
    return _build_case(review_id, validate(ReviewRequest, loads_stored(request)), loads_stored(audits))


def reaudit_case(review_id: str, request: bytes, today: date) -> ReviewCase:
    """A stored case as this release would have audited it on that day."""
    read = validate(ReviewRequest, loads_stored(request))
    return _build_case(review_id, read, audit_report(read.report, today))


def _build_case(review_id: str, request: ReviewRequest, audits: list[ClaimAudit]) -> ReviewCase:
    report = request.report
    exhibits = {} if request.ensemble is None else exhibits_of(report, audits)
    return ReviewCase(review_id, request.settings(), report.analyzed_text, find_pieces(report, audits), exhibits)
