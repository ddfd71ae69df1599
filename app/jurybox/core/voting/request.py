"""Defines the request for an election."""

import json
import re
from datetime import UTC, datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, Union

from pydantic import Discriminator, Field, PlainValidator, Tag, WithJsonSchema, model_validator

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.voting.ballots import ProfileRequest
from jurybox.core.voting.exact import Number, Weight
from jurybox.core.voting.gates import Top, Veto
from jurybox.core.voting.item import ItemFields
from jurybox.core.voting.limits import Limits
from jurybox.core.voting.reading import Electorate
from jurybox.core.voting.reading.text import read_name, read_text
from jurybox.core.voting.registry import RULES
from jurybox.core.voting.result import TieBreak
from jurybox.core.voting.scale import Scale
from jurybox.core.voting.validation import StrictModel

if TYPE_CHECKING:
    RuleName = str
    _AnyOptions = Any
else:
    RuleName = Literal[tuple(RULES)]
    _AnyOptions = Union[tuple(rule.options for rule in RULES.values())]  # noqa: UP007

_RFC_3339 = re.compile(r"\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d:\d\d(\.\d+)?([Zz]|[+-]\d\d:\d\d)", re.ASCII)


def read_timestamp(value: object) -> datetime:
    """Convert RFC 3339 text, or a datetime that knows its offset, into a datetime in UTC."""
    text = value.isoformat() if isinstance(value, datetime) else value
    try:
        if isinstance(text, str) and _RFC_3339.fullmatch(text):
            return datetime.fromisoformat(text.upper()).astimezone(UTC)
    except (ValueError, OverflowError):
        pass
    raise InvalidInput.at((), f"A time with its offset is expected, like '2025-03-01T12:00:00Z', not {quote(value)}.")


def _read_options(value: object) -> dict[str, Any] | None:
    """Return a rule's options unchanged, after checking that they are an object or None."""
    if value is not None and not isinstance(value, dict):
        raise InvalidInput.at((), f"An object is expected, not {quote(value)}.")
    return value


Timestamp = Annotated[datetime, PlainValidator(read_timestamp, json_schema_input_type=datetime)]
PANEL_NAME_PATTERN = r"^[A-Za-z0-9._-]{1,64}$"
PanelName = Annotated[str, Field(pattern=PANEL_NAME_PATTERN)]
# Bounds past 2**53 are enforced but not published: some readers of JSON Schema refuse a schema that holds one.
Seed = Annotated[int, Field(ge=-(2**63), lt=2**64), WithJsonSchema({"type": "integer"})]
Quorum = Annotated[int, Field(ge=0, lt=2**63), WithJsonSchema({"type": "integer", "minimum": 0})]
RuleOptions = Annotated[dict[str, Any] | None, PlainValidator(_read_options, json_schema_input_type=_AnyOptions | None)]
"""A rule's options as plain data. `Rule.read_options` gives them their type."""
Voters = Annotated[
    Annotated[list[str], Field(min_length=1), Tag("<list>")]
    | Annotated[dict[str, Weight], Field(min_length=1), Tag("<map>")],
    Discriminator(lambda value: "<map>" if isinstance(value, dict) else "<list>"),
]


class CandidateInfo(StrictModel):
    """The facts about a candidate that a panel's report needs in order to check the judges for bias."""

    author: str | None = Field(
        default=None, description="The voter, or the family of models, that wrote this candidate."
    )
    label: str | None = Field(
        default=None,
        description="What the candidate stands for, if its name is only a letter. If every candidate has a label, "
        "a panel's record uses the labels instead of the names.",
    )
    length: Number | None = Field(
        default=None, description="The candidate's length, in any unit that all candidates share."
    )

    @model_validator(mode="after")
    def _length_is_not_negative(self) -> Self:
        """Refuse a candidate whose `length` is negative."""
        if self.length is not None and self.length < 0:
            raise InvalidInput.at(("length",), f"A length cannot be negative; got {quote(self.length)}.")
        return self


class ElectionSettings(ItemFields):
    """Everything about an election but its ballots."""

    rule: RuleName = Field(description="The voting rule. `GET /v1/rules` describes each rule.")
    options: RuleOptions = Field(default=None, description="The rule's own settings.")
    tie_break: TieBreak = Field(
        default="none",
        description="How to pick `winner` from tied `winners`. The status stays `tie`. `lexicographic` takes the "
        "name that sorts first, so it would pick 'approve' over 'reject'.",
    )
    seed: Seed | None = Field(
        default=None, description="The seed for breaking ties at random. If you omit it, a seed is drawn and returned."
    )
    electorate: Voters | None = Field(
        default=None,
        description="The voters who were asked, as a list of names or a map from names to weights. A voter with "
        "no ballot counts as failed.",
    )
    quorum: Quorum | None = Field(
        default=None, description="There is no winner unless at least this many ballots are counted."
    )
    veto: Veto | None = Field(
        default=None, description="A candidate that can win only if certain voters all vote for it."
    )
    top: Top | None = Field(
        default=None,
        description="Also return a short list of this many best candidates, with any tie for its last places.",
    )
    panel: PanelName | None = Field(default=None, description="The panel whose track record this election joins.")
    metadata: dict[str, Any] | None = Field(default=None, description="The caller's own data, stored and returned.")
    candidate_info: dict[str, CandidateInfo] | None = Field(
        default=None,
        description="Each candidate's author and length. The panel's report uses them to check the judges for bias.",
    )
    occurred_at: Timestamp | None = Field(
        default=None, description="When the question was asked. The default is the current time."
    )
    scale: Scale | None = Field(
        default=None,
        description="The range of a grade, as `[low, high]`. Each ballot must then be an `estimate` in that "
        "range, and so must the outcome.",
    )

    def check_limits(self, limits: Limits) -> None:
        """Raise InvalidInput if a name is invalid, or if a text, the metadata or `candidate_info` is over its limit."""
        if self.topic is not None:
            read_text(self.topic, limits.name_length, "A topic", ("topic",), setting="name_length")
        if self.item is not None:
            read_text(self.item, limits.name_length, "An item", ("item",), setting="name_length")
        for name in ("system", "group", "criterion"):
            if (value := getattr(self, name)) is not None:
                read_name(value, limits.name_length, f"A {name}", (name,))
        if self.veto is not None:
            read_name(self.veto.against, limits.text_length, "A candidate", ("veto", "against"), setting="text_length")
            for place, voter in enumerate(self.veto.voters):
                read_name(voter, limits.name_length, "A voter's name", ("veto", "voters", place))
        if self.metadata:
            _check_metadata(self.metadata, limits)
        if self.candidate_info:
            if len(self.candidate_info) > limits.candidates:
                raise InvalidInput.at(
                    ("candidate_info",),
                    f"`candidate_info` has more candidates than the limit of {limits.spelt('candidates')}.",
                )
            for name, info in self.candidate_info.items():
                read_text(name, limits.text_length, "A candidate's name", ("candidate_info",))
                for field, text in (("author", info.author), ("label", info.label)):
                    loc = ("candidate_info", name, field)
                    read_text(text or "", limits.name_length, f"The {field}", loc, setting="name_length")

    def read_electorate(self, limits: Limits) -> Electorate | None:
        """Validate the electorate and return each voter's weight, or None where anyone may vote."""
        if self.electorate is None:
            return None
        if len(self.electorate) > limits.ballots:
            message = f"The electorate has {len(self.electorate):,} voters; the limit is {limits.spelt('ballots')}."
            raise InvalidInput.at(("electorate",), message)
        seen = set()
        for voter in self.electorate:
            if read_name(voter, limits.name_length, "A voter's name", ("electorate",)) in seen:
                raise InvalidInput.at(("electorate",), f"The voter {quote(voter)} is listed twice.")
            seen.add(voter)
        return self.electorate if isinstance(self.electorate, dict) else dict.fromkeys(self.electorate, 1)


class ElectionRequest(ElectionSettings):
    """The ballots of an election, and the settings with which to count them."""

    profile: ProfileRequest


def _check_metadata(metadata: dict[str, Any], limits: Limits) -> None:
    """Raise InvalidInput unless the metadata is plain JSON within the size limit."""
    try:
        size = len(_encode_metadata(metadata).encode())
    except (ValueError, TypeError, RecursionError):
        message = "Metadata must be plain JSON, with finite numbers and no lone surrogate."
        raise InvalidInput.at(("metadata",), message) from None
    if size > limits.metadata_bytes:
        message = f"The metadata takes {size:,} bytes; the limit is {limits.spelt('metadata_bytes')}."
        raise InvalidInput.at(("metadata",), message)


def _decimal_as_text(value: object) -> str:
    """Return a finite Decimal as text for the JSON encoder, and raise TypeError for any other value."""
    if isinstance(value, Decimal) and abs(float(value)) < float("inf"):
        return str(value)
    raise TypeError(type(value))


_encode_metadata = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_decimal_as_text
).encode
