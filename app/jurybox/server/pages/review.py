"""Builds the page of one review."""

from jurybox.core.evidence.actions import ACTIONS, MEANINGS
from jurybox.core.evidence.pieces import Answer
from jurybox.core.evidence.report import Claim, Finding
from jurybox.core.formats.strict_json import dumps, loads_stored
from jurybox.features.reviews.records import ReviewHistory
from jurybox.features.reviews.replies import StoredReview, full_reply
from jurybox.infra.auth import ANONYMOUS
from jurybox.server.pages.rendering import Links, render
from jurybox.view.paging import Paged

_ROWS_A_PAGE = 10


def review_page(links: Links, stored: StoredReview, page: int, findings_page: int) -> str:
    """Return a review's page, as HTML, showing one page of its claims and one of its findings, critical ones first."""
    review = loads_stored(dumps(full_reply(stored)))
    report = review["request"].get("report", {"claims": []})
    claims = Paged.of(list(zip(report["claims"], review["claims"], strict=True)), page, _ROWS_A_PAGE)
    findings = [Finding.model_validate(finding) for finding in report.get("findings") or ()]
    return render(
        "review",
        links,
        review=review,
        context=review["request"].get("context", {}),
        window=claims,
        claims=[(Claim.model_validate(claim), audit) for claim, audit in claims.rows],
        findings=Paged.of(sorted(findings, key=lambda finding: not finding.is_critical), findings_page, _ROWS_A_PAGE),
        undoable=_undoable_answer(links, stored.history),
        actions=ACTIONS,
        meanings=MEANINGS,
    )


def _undoable_answer(links: Links, history: ReviewHistory) -> Answer | None:
    """Return the review's latest standing answer if the reader's key gave it, and so may take it back."""
    position = history.last_standing
    if history.is_text_erased:
        return None
    if position is None or not links.may_label or history.records[position + 1].actor != (links.key or ANONYMOUS.name):
        return None
    return history.answers[position]
