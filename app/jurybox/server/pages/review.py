"""The page of one review."""

from jurybox.core.evidence.actions import ACTIONS, MEANINGS
from jurybox.core.evidence.report import Claim, Finding
from jurybox.core.formats.strict_json import dumps, loads_stored
from jurybox.features.reviews.replies import StoredReview, full_reply
from jurybox.server.pages.rendering import Links, render
from jurybox.view.paging import Window

_PIECES = 10


def review_page(links: Links, stored: StoredReview, page: int, findings_page: int) -> str:
    review = loads_stored(dumps(full_reply(stored)))
    report = review["request"]["report"]
    claims = Window.of(list(zip(report["claims"], review["claims"], strict=True)), page, _PIECES)
    findings = [Finding.model_validate(finding) for finding in report.get("findings") or ()]
    return render(
        "review",
        links,
        review=review,
        context=review["request"]["context"],
        window=claims,
        claims=[(Claim.model_validate(claim), audit) for claim, audit in claims.rows],
        findings=Window.of(sorted(findings, key=lambda finding: not finding.is_critical), findings_page, _PIECES),
        actions=ACTIONS,
        meanings=MEANINGS,
    )
