"""The pieces of evidence, a claim or a finding each, and what each demands once the answers so far are counted."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, NotRequired

from typing_extensions import TypedDict

from jurybox.core.evidence.actions import Action
from jurybox.core.evidence.report import FactCheck, Stakes, Verdict
from jurybox.core.evidence.source_check import ClaimAudit

Reply = Literal["confirmed", "denied", "inconclusive"]
Condition = Literal["contradicted", "critical", "not_enough_evidence", "no_usable_source", "sound"]


class Answer(TypedDict):
    """A person's answer about one claim or finding."""

    about: str
    answer: Reply
    by: str | None
    text: str | None
    withdrawn: NotRequired[bool]
    """Present where this entry takes back the latest answer that stood, which it repeats."""


class DecisionRow(NamedTuple):
    """The action that a piece of evidence demands at high and at low stakes, and the mildest that a panel may allow."""

    high: Action
    low: Action
    floor: Action | None


TABLE: dict[Condition, DecisionRow] = {
    "contradicted": DecisionRow("BLOCK", "REWRITE", floor="REWRITE"),
    "critical": DecisionRow("REWRITE", "REWRITE", floor="REWRITE"),
    "not_enough_evidence": DecisionRow("ESCALATE", "PULL_SOURCE", floor=None),
    "no_usable_source": DecisionRow("PULL_SOURCE", "PULL_SOURCE", floor=None),
    "sound": DecisionRow("APPROVE", "APPROVE", floor=None),
}


@dataclass(frozen=True, slots=True)
class Piece:
    """A piece of evidence, which is a claim or a finding, with the replies that people have given about it."""

    id: str
    text: str
    audit: ClaimAudit | None = None
    """The audit of a claim's sources, or None for a finding."""
    is_critical: bool = False
    replies: frozenset[Reply] = frozenset()

    @property
    def condition(self) -> Condition:
        """Return what is wrong with this claim or finding once the replies are counted, or `sound` if nothing is."""
        if self.audit is None:
            return "critical" if self.is_critical else "sound"
        verdict = verdict_after(self.audit["verdict"], self.replies)
        if verdict != "supported":
            return verdict
        # A confirmation is itself a source.
        return "sound" if self.audit["usable"] or "confirmed" in self.replies else "no_usable_source"

    @property
    def floor(self) -> Action | None:
        """Return the mildest action that a panel may choose given this evidence, or None if it sets no limit."""
        return TABLE[self.condition].floor

    def demands(self, stakes: Stakes) -> Action:
        """Return the action that this piece of evidence calls for at these stakes."""
        row = TABLE[self.condition]
        return row.high if stakes == "high" else row.low


def find_pieces(report: FactCheck, audits: Sequence[ClaimAudit]) -> list[Piece]:
    """Return a report's pieces of evidence: its claims, each with its audit, and then its findings."""
    claims = [Piece(claim.id, claim.text, audit) for claim, audit in zip(report.claims, audits, strict=True)]
    return claims + [
        Piece(finding.id, finding.text or finding.category or "", is_critical=finding.is_critical)
        for finding in report.findings
    ]


def with_answers(pieces: Sequence[Piece], answers: Sequence[Answer]) -> list[Piece]:
    """Return copies of the pieces of evidence, each with the replies that people gave about it."""
    replies = replies_by_piece(answers)
    return [replace(piece, replies=frozenset(replies[piece.id])) for piece in pieces]


def standing_answers(answers: Sequence[Answer]) -> dict[int, Answer]:
    """Return the answers that were not taken back, by position. A withdrawal takes back the latest that stands."""
    standing: dict[int, Answer] = {}
    for position, answer in enumerate(answers):
        if answer.get("withdrawn"):
            standing.popitem()
        else:
            standing[position] = answer
    return standing


def replies_by_piece(answers: Sequence[Answer]) -> defaultdict[str, set[Reply]]:
    """Group people's standing replies by the id of the claim or finding that they are about."""
    replies: defaultdict[str, set[Reply]] = defaultdict(set)
    for answer in standing_answers(answers).values():
        replies[answer["about"]].add(answer["answer"])
    return replies


def verdict_after(verdict: Verdict, replies: Collection[Reply]) -> Verdict:
    """Return a claim's verdict once people's replies are counted.

    A denial contradicts the claim, and a confirmation supports it unless it is contradicted. The order of the replies
    makes no difference.
    """
    if verdict == "contradicted" or "denied" in replies:
        return "contradicted"
    return "supported" if "confirmed" in replies else verdict
