"""The reading and auditing of a review's request. It is all plain computation, so it can run in any process."""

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
from jurybox.infra.reach import UNLIMITED, Reach
from jurybox.infra.settings import Settings


@dataclass(frozen=True, slots=True)
class ReviewCase:
    """Everything that is needed to decide a review. `exhibits` is filled only where an ensemble judges it."""

    id: str
    settings: ReviewRequestSettings
    analyzed_text: str | None
    pieces: list[Piece]
    exhibits: dict[str, Exhibit]

    @property
    def audits(self) -> list[ClaimAudit]:
        """Return the audit of each claim's sources, in the order of the report."""
        return [piece.audit for piece in self.pieces if piece.audit]

    def decide(self, seats: Sequence[ReviewSeat], answers: Sequence[Answer] = ()) -> Decision:
        """Decide the review from its evidence, the judges' seats, and the answers that people have given."""
        return decide(with_answers(self.pieces, answers), self.settings.context, seats, relax=self.settings.relax)


@dataclass(frozen=True, slots=True)
class Filing:
    """A new case, with its request as it is to be stored, and the vote of the caller's own judges."""

    case: ReviewCase
    request: bytes
    vote: CountedVote | None


def file_case(
    review_id: str, body: bytes, today: date, settings: Settings, limits: ReportLimits, reach: Reach = UNLIMITED
) -> Filing:
    """Validate a new review's JSON body, audit its report, and count any ballots that the caller sent.

    Nothing is stored. A body that is invalid or too large raises InvalidInput.
    """
    data = loads(body, settings.max_json_depth)
    request = validate(ReviewRequest, data)
    if reach.is_limited and request.ensemble and not request.panel:
        # The stored request must say so too, since any key's answer may ask the ensemble again.
        request.panel = data["panel"] = reach.default_panel(request.ensemble)
    try:
        request.report.check_size(limits)
    except InvalidInput as error:
        raise error.under("report") from None
    RequestBudget(settings.limits.work).spend(audit_steps(request.report))
    vote = hold_vote(review_id, request, request.ballots, settings.limits) if request.ballots else None
    return Filing(_build_case(review_id, request, audit_report(request.report, today)), dumps(data), vote)


def reopen_case(review_id: str, request: bytes, audits: bytes) -> ReviewCase:
    """Rebuild the case of a stored review from its request and its stored audits.

    The audit is not run again, so that under any later release an answer adds to what was found at first.
    """
    return _build_case(review_id, validate(ReviewRequest, loads_stored(request)), loads_stored(audits))


def reaudit_case(review_id: str, request: bytes, today: date) -> ReviewCase:
    """Rebuild the case of a stored review, auditing its report afresh as this release would have on the day `today`."""
    read = validate(ReviewRequest, loads_stored(request))
    return _build_case(review_id, read, audit_report(read.report, today))


def _build_case(review_id: str, request: ReviewRequest, audits: list[ClaimAudit]) -> ReviewCase:
    """Assemble a review's case from its validated request and the audits of its claims."""
    report = request.report
    exhibits = {} if request.ensemble is None else exhibits_of(report, audits)
    return ReviewCase(review_id, request.settings(), report.analyzed_text, find_pieces(report, audits), exhibits)
