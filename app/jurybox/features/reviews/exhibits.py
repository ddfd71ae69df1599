"""The evidence that a judge may be shown: only a report's fields that jurybox knows, with the audit's results."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from jurybox.core.evidence.report import Claim, FactCheck
from jurybox.core.evidence.source_check import ClaimAudit

MOST_SOURCES_SHOWN = 20


class Exhibit(NamedTuple):
    """One piece of evidence, and the ids that whoever sees it may cite."""

    contents: dict[str, Any]
    ids: frozenset[str]


def exhibits_of(report: FactCheck, audits: Sequence[ClaimAudit]) -> dict[str, Exhibit]:
    """Return what a judge may be shown of each claim and finding in a report, by its id."""
    exhibits = {claim.id: _claim_exhibit(claim, audit) for claim, audit in zip(report.claims, audits, strict=True)}
    for finding in report.findings:
        contents = finding.model_dump(include={"id", "severity", "category", "text"}, exclude_none=True)
        exhibits[finding.id] = Exhibit({"kind": "finding"} | contents, frozenset([finding.id]))
    return exhibits


def _claim_exhibit(claim: Claim, audit: ClaimAudit) -> Exhibit:
    """Return what a judge is shown of one claim: its text, its verdict, its audit and some of its sources.

    One source from each origin is shown before any copy, and before any source that was dropped.
    """
    notes: dict[str, dict[str, object]] = {source["id"]: {"dropped": source["reason"]} for source in audit["dropped"]}
    for number, group in enumerate(audit["groups"], start=1):
        notes |= {source: {"origin": number} for source in group["sources"]}
    leaders = {group["sources"][0] for group in audit["groups"]}
    shown = sorted(claim.sources, key=lambda source: source.id not in leaders)[:MOST_SOURCES_SHOWN]
    contents = {
        "kind": "claim",
        "id": claim.id,
        "text": claim.text,
        "verdict": claim.verdict,
        "verdict_repeats_the_claims_figure": audit["verifier_flag"],
        "sources_listed": audit["listed"],
        "sources_usable": audit["usable"],
        "independent_origins": audit["origins"],
        "sources": [
            source.model_dump(include=set(type(source).model_fields), exclude_none=True) | notes[source.id]
            for source in shown
        ],
    }
    return Exhibit(contents, frozenset([claim.id, *(source.id for source in shown)]))
