"""A review in the audit log, which is its only copy: one record as it is filed, and one for each answer."""

from dataclasses import dataclass
from datetime import date
from typing import Self

from msgspec import Raw, Struct
from msgspec.json import Decoder

from jurybox.core.evidence.decision import Decision
from jurybox.core.evidence.panel import ReviewSeat
from jurybox.core.evidence.pieces import Answer
from jurybox.features.ensembles.spending import Usage
from jurybox.infra.storage.records import LogRecord

REVIEW = "review"
ANSWER = "review_answer"


class PanelVote(Struct, frozen=True):
    """A panel's vote. It holds none of the judges' words, which are in the election."""

    election: str
    seats: list[ReviewSeat]
    assignment: dict[str, list[str]] | None
    effective_size: float | None


class ReviewRound(Struct, frozen=True, kw_only=True):
    """One decision. Without a `sitting` of its own, the last one stands."""

    format: int = 1
    engine: str
    decision: Decision
    sitting: PanelVote | None = None
    usage: Usage | None = None
    note: str | None = None


class Filed(ReviewRound, frozen=True, kw_only=True):
    request: Raw
    today: date
    claims: Raw


class Answered(ReviewRound, frozen=True, kw_only=True):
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
        """Raises `Gone` where the review has been redacted."""
        filed = _FILED.decode(records[0].raw_contents())
        return cls(records, filed, [_ANSWERED.decode(record.raw_contents()) for record in records[1:]])

    @property
    def id(self) -> str:
        return self.records[0].subject

    @property
    def rounds(self) -> list[ReviewRound]:
        return [self.filed, *self.answered]

    @property
    def decision(self) -> Decision:
        return self.rounds[-1].decision

    @property
    def is_open(self) -> bool:
        """Whether a question waits for its answer."""
        return self.decision["question"] is not None

    @property
    def answers(self) -> list[Answer]:
        return [answered.answer for answered in self.answered]

    @property
    def sitting(self) -> PanelVote | None:
        return next((round.sitting for round in reversed(self.rounds) if round.sitting), None)

    @property
    def seats(self) -> list[ReviewSeat]:
        return self.sitting.seats if self.sitting else []

    @property
    def last_asked_about(self) -> str | None:
        questions = (round.decision["question"] for round in reversed(self.rounds))
        return next((question["about"] for question in questions if question), None)
