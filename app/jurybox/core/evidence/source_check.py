"""The evidence audit: what is left of each claim's sources once the early ones and the copies are set aside."""

from datetime import date

from typing_extensions import TypedDict

from jurybox.core.evidence.dates import read_date
from jurybox.core.evidence.origins import Group, group_by_origin
from jurybox.core.evidence.periods import find_period
from jurybox.core.evidence.report import Claim, FactCheck, Verdict
from jurybox.core.evidence.verifier import remark_repeats_claim


class Dropped(TypedDict):
    """A source that was set aside as too early, with the reason."""

    id: str
    reason: str


class ClaimAudit(TypedDict):
    """The audit of one claim: its period, and how many of its sources are usable and independent."""

    id: str
    verdict: Verdict
    period_end: str | None
    forecast: bool
    listed: int
    usable: int
    origins: int
    groups: list[Group]
    dropped: list[Dropped]
    undated: list[str]
    verifier_flag: bool


def audit_report(report: FactCheck, today: date) -> list[ClaimAudit]:
    """Audit the sources of each claim in a report. `today` tells a period that has ended from one that has not."""
    return [audit_claim(claim, today) for claim in report.claims]


def audit_steps(report: FactCheck) -> int:
    """Estimate the steps of a request's work budget that auditing a report takes.

    Every pair of a claim's sources is compared, so the cost grows with the square of their number.
    """
    steps = 0
    for claim in report.claims:
        fields = (field for source in claim.sources for field in (source.title, source.outlet, source.url, source.date))
        characters = len(claim.text) + len(claim.verdict) + sum(len(field or "") for field in fields)
        digits = sum(map(str.isdigit, claim.text + claim.verdict))  # Any of them may begin a date.
        steps += 10 * characters + 800 * digits + len(claim.sources) * (2_500 + len(claim.sources))
    return steps


def audit_claim(claim: Claim, today: date) -> ClaimAudit:
    """Audit one claim: drop the sources published before its period ended, and group the rest by origin.

    The audit also flags a "Contradicted" verdict whose remark gives the claim's own figure.
    """
    period = find_period(claim.text, claim.period_end, today)
    cutoff = None if period.is_forecast else period.end
    usable, dropped, undated = [], [], []
    for source in claim.sources:
        published = read_date(source.date)
        if published and cutoff and published.no_later_than(today).latest_end < cutoff:
            reason = f"Published {source.date}, before the claim's period ended on {cutoff}."
            dropped.append(Dropped(id=source.id, reason=reason))
            continue
        usable.append(source)
        if published is None:
            undated.append(source.id)
    groups = group_by_origin(usable)
    return ClaimAudit(
        id=claim.id,
        verdict=claim.ruling,
        period_end=period.end.isoformat() if period.end else None,
        forecast=period.is_forecast,
        listed=len(claim.sources),
        usable=len(usable),
        origins=len(groups),
        groups=groups,
        dropped=dropped,
        undated=undated,
        verifier_flag=claim.ruling == "contradicted" and remark_repeats_claim(claim.text, claim.remark),
    )
