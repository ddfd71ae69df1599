"""A review in the audit log, which is its only copy: one record as it is filed, and one for each answer."""

from dataclasses import dataclass
from datetime import date
from typing import Self

from msgspec import Raw, Struct
from msgspec.json import Decoder

from jurybox.core.evidence.decision import Decision
from jurybox.core.evidence.panel import ReviewSeat
from jurybox.core.evidence.pieces import Answer, standing_answers
from jurybox.features.ensembles.spending import Usage
from jurybox.infra.storage.records import LogRecord

REVIEW = "review"
ANSWER = "review_answer"


class PanelVote(Struct, frozen=True):
    """The stored summary of the judges' vote on a review. The judges' own words are only in the election."""

    election: str
    seats: list[ReviewSeat]
    assignment: dict[str, list[str]] | None
    effective_size: float | None


class ReviewRound(Struct, frozen=True, kw_only=True):
    """One stored decision of a review. `sitting` is the judges' vote, and where it is None the previous vote stands."""

    format: int = 1
    engine: str
    decision: Decision
    sitting: PanelVote | None = None
    usage: Usage | None = None
    note: str | None = None


class Filed(ReviewRound, frozen=True, kw_only=True):
    """A review's first record: its request, the day of its audit, its claims' audits and its first decision."""

    request: Raw
    today: date
    claims: Raw


class Answered(ReviewRound, frozen=True, kw_only=True):
    """The record of a person's answer to a review, with the decision that followed."""

    answer: Answer


_FILED, _ANSWERED = Decoder(Filed), Decoder(Answered)


@dataclass(frozen=True, slots=True)
class ReviewHistory:
    """A review's records, oldest first, and their contents."""

    records: list[LogRecord]
    filed: Filed
    answered: list[Answered]

    @classmethod
    def of(cls, records: list[LogRecord]) -> Self:
        """Decode a review's records, given oldest first. Raise `Gone` if the review has been redacted."""
        filed = _FILED.decode(records[0].raw_contents())
        return cls(records, filed, [_ANSWERED.decode(record.raw_contents()) for record in records[1:]])

    @property
    def id(self) -> str:
        """Return the review's id."""
        return self.records[0].subject

    @property
    def is_text_erased(self) -> bool:
        """Return whether the review has lost its report, so that it can be read but no longer decided again."""
        return self.records[0].text_erased_by is not None

    @property
    def rounds(self) -> list[ReviewRound]:
        """Return the review's stored decisions in order: the first, and then one for each answer."""
        return [self.filed, *self.answered]

    @property
    def decision(self) -> Decision:
        """Return the review's latest decision."""
        return self.rounds[-1].decision

    @property
    def is_open(self) -> bool:
        """Return whether the latest decision has a question that waits for an answer."""
        return self.decision["question"] is not None

    @property
    def answers(self) -> list[Answer]:
        """Return the answers that people have given, oldest first."""
        return [answered.answer for answered in self.answered]

    @property
    def last_standing(self) -> int | None:
        """Return the position in `answers` of the latest one that was not taken back, or None if there is none."""
        return max(standing_answers(self.answers), default=None)

    def before_answer(self, position: int) -> "ReviewHistory":
        """Return the review's history as it stood before the answer at this position."""
        return ReviewHistory(self.records[: position + 1], self.filed, self.answered[:position])

    @property
    def sitting(self) -> PanelVote | None:
        """Return the judges' latest vote, or None if the review has no judges."""
        return next((round.sitting for round in reversed(self.rounds) if round.sitting), None)

    @property
    def seats(self) -> list[ReviewSeat]:
        """Return the seats of the judges' latest vote, which is an empty list if the review has no judges."""
        return self.sitting.seats if self.sitting else []

    @property
    def last_asked_about(self) -> str | None:
        """Return the id of the claim or finding in the review's latest question, or None if it has never asked one."""
        questions = (round.decision["question"] for round in reversed(self.rounds))
        return next((question["about"] for question in questions if question), None)
