"""A fact-checker's report on an answer, and the use to which a person means to put that answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from jurybox.core.errors import Fault, InvalidInput, quote
from jurybox.core.evidence.dates import read_date
from jurybox.core.voting.limits import spelt_limit
from jurybox.core.voting.validation import MOST_FAULTS, STRICT, StrictModel

Verdict = Literal["supported", "contradicted", "not_enough_evidence"]
Severity = Literal["NOTE", "WARNING", "CRITICAL"]
Stakes = Literal["high", "low"]

_VERDICT = re.compile(r"\s*(supported|contradicted|not[\s_-]+enough[\s_-]+evidence)(?![a-z])", re.IGNORECASE | re.ASCII)


def _digits_as_text(value: object) -> object:
    """Convert an integer to its text, so that an id or a year may be sent as a number. Leave other values alone."""
    return str(value) if type(value) is int and value.bit_length() < 64 else value


_MAY_BE_A_NUMBER = BeforeValidator(_digits_as_text, json_schema_input_type=str | int)
Id = Annotated[str, Field(min_length=1, max_length=256), _MAY_BE_A_NUMBER]
WrittenDate = Annotated[str, _MAY_BE_A_NUMBER]
Text = Annotated[str, Field(max_length=20_000)]


@dataclass(frozen=True, slots=True)
class ReportLimits:
    """The sizes past which a fact-checker's report is refused."""

    claims: int = 500
    """The most claims that a report may have, and also the most findings."""
    sources: int = 500
    """The most sources that one claim may have."""


class _ExternalModel(BaseModel):
    """The base of the models for another tool's output, which keep the keys that are not known here."""

    model_config = STRICT | ConfigDict(extra="allow")

    @field_validator("sources", "findings", mode="before", check_fields=False)
    @classmethod
    def _null_is_empty(cls, value: Any) -> Any:
        """Read a null list of sources or findings as an empty list."""
        return [] if value is None else value


class Source(_ExternalModel):
    """A publication that the fact-checker lists as evidence on a claim."""

    id: Id
    title: Text | None = None
    outlet: Annotated[str, Field(max_length=1000)] | None = None
    date: WrittenDate | None = Field(None, description="The date of publication, in any common form.")
    url: Text | None = None
    type: Text | None = None


class Claim(_ExternalModel):
    """A statement in the checked answer, with the fact-checker's verdict on it and its sources."""

    id: Id
    text: Text
    verdict: Text = Field(
        description="The fact-checker's verdict. It must begin with Supported, Contradicted or Not enough "
        "evidence, in upper or lower case.",
        examples=["Supported"],
    )
    sources: list[Source] = []
    period_end: WrittenDate | None = Field(
        None,
        description="The last day of the period that the claim is about. Earlier sources are dropped. By default, the "
        "day is worked out from the claim's text.",
    )

    @model_validator(mode="after")
    def _check_verdict_and_period(self) -> Self:
        """Refuse a claim whose verdict is not a known one, or whose `period_end` is not a date."""
        if not _VERDICT.match(self.verdict):
            raise InvalidInput.at(
                ["verdict"],
                f"Claim {quote(self.id)} has the unknown verdict {quote(self.verdict)}. "
                "A verdict begins with 'Supported', 'Contradicted' or 'Not enough evidence'.",
            )
        if self.period_end and self.period_end.strip() and read_date(self.period_end) is None:
            raise InvalidInput.at(
                ["period_end"],
                f"Claim {quote(self.id)} ends on {quote(self.period_end)}, which is not a date like 2024-12-31.",
            )
        return self

    @property
    def ruling(self) -> Verdict:
        """Return the verdict as `supported`, `contradicted` or `not_enough_evidence`, without its remark."""
        by_initial: dict[str, Verdict] = {verdict[0]: verdict for verdict in get_args(Verdict)}
        return by_initial[self.verdict.lstrip()[0].lower()]

    @property
    def remark(self) -> str:
        """Return whatever the fact-checker wrote after the verdict's opening words, such as "Contradicted"."""
        return _VERDICT.sub("", self.verdict, count=1)


class Finding(_ExternalModel):
    """A problem that the fact-checker noted in the answer, with its severity."""

    id: Id
    severity: str = Field(
        description="How serious the finding is: NOTE, WARNING or CRITICAL, in upper or lower case.",
        examples=["WARNING"],
    )
    category: Text | None = None
    text: Text | None = None

    @model_validator(mode="after")
    def _check_severity(self) -> Self:
        """Refuse a finding whose severity is not NOTE, WARNING or CRITICAL."""
        if self.severity.strip().upper() not in get_args(Severity):
            raise InvalidInput.at(
                ["severity"],
                f"Finding {quote(self.id)} has the unknown severity {quote(self.severity)}. "
                "The severities are NOTE, WARNING and CRITICAL.",
            )
        return self

    @property
    def is_critical(self) -> bool:
        """Return whether the finding's severity is CRITICAL."""
        return self.severity.strip().upper() == "CRITICAL"


class FactCheck(_ExternalModel):
    """A fact-checker's report on an answer: its claims and its findings."""

    analyzed_text: str | None = None
    claims: list[Claim]
    findings: list[Finding] = []

    @model_validator(mode="after")
    def _check_unique_ids(self) -> Self:
        """Refuse a report in which two claims or findings share an id, since judges and answers name them by it."""
        seen: set[str] = set()
        faults = []
        pieces: dict[str, Sequence[Claim | Finding]] = {"claims": self.claims, "findings": self.findings}
        for field, listed in pieces.items():
            for position, piece in enumerate(listed):
                if piece.id in seen:
                    faults.append(
                        Fault(
                            (field, position, "id"), f"Another claim or finding already has the id {quote(piece.id)}."
                        )
                    )
                seen.add(piece.id)
        if faults:
            raise InvalidInput(faults[:MOST_FAULTS])
        return self

    def check_size(self, limits: ReportLimits) -> None:
        """Raise InvalidInput if the report has too many claims or findings, or a claim has too many sources."""
        for field, count in (("claims", len(self.claims)), ("findings", len(self.findings))):
            if count > limits.claims:
                message = f"The report has {count:,} {field}; the limit is {spelt_limit(limits.claims, 'claims')}."
                raise InvalidInput.at([field], message)
        for position, claim in enumerate(self.claims):
            if len(claim.sources) > limits.sources:
                raise InvalidInput.at(
                    ["claims", position, "sources"],
                    f"Claim {quote(claim.id)} has {len(claim.sources):,} sources; "
                    f"the limit is {spelt_limit(limits.sources, 'sources')}.",
                )


class Context(StrictModel):
    """Who means to use the answer, and for what."""

    role: Text | None = None
    use: Text | None = None
    stakes: Stakes
    accountable: Text | None = Field(None, description="The person to whom the review's question is put.")
