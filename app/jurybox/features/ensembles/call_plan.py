"""A question as seats to be heard, and what they said as an election to be counted."""

import asyncio
import hashlib
import json
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, TypeVar

from jurybox.core.voting.limits import Limits
from jurybox.features.elections.entries import Provenance
from jurybox.features.ensembles.caller import Asks, ModelCall, Reply
from jurybox.features.ensembles.completion import Completion
from jurybox.features.ensembles.members import Member
from jurybox.features.ensembles.schemas import EnsembleRequest, Exchange
from jurybox.features.ensembles.spending import CostEstimate, Usage, estimate
from jurybox.features.polls.closing import Close, ClosedBy, close_in_force

T = TypeVar("T")
Ballot = dict[str, Any]

_SAMPLING_TEMPERATURE = 0.8
_REASON_LENGTH = 1000  # the whole of it is in the raw reply


@dataclass(frozen=True, slots=True)
class PlannedCall:
    """One call. `shown` names the candidates in the order in which its prompt shows them."""

    call: ModelCall[Any]
    shown: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class MemberResponse:
    """What a seat said: its ballot, and the replies from which that was read."""

    ballot: Ballot
    exchanges: list[Exchange]
    usage: Usage
    completions: list[Completion]


@dataclass(frozen=True, slots=True)
class PlannedSeat:
    """`cast` makes the ballot from the sittings' replies."""

    voter: str
    member: Member
    sittings: Sequence[PlannedCall]
    cast: Callable[[Sequence[PlannedCall], Sequence[Reply[Any]]], Ballot]

    async def hear(self, asks: Asks) -> MemberResponse:
        replies = await together(asks(sitting.call) for sitting in self.sittings)
        return MemberResponse(
            {"voter": self.voter} | self.cast(self.sittings, replies),
            [self._exchange(sitting, reply) for sitting, reply in zip(self.sittings, replies, strict=True)],
            sum((reply.usage for reply in replies), Usage()),
            [reply.completion for reply in replies if reply.completion],
        )

    def _exchange(self, sitting: PlannedCall, reply: Reply[Any]) -> Exchange:
        return Exchange(
            voter=self.voter,
            model_id=self.member.model_id,
            served_model=reply.served_model,
            shown=sitting.shown or None,
            raw=reply.raw,
            cached=bool(reply.usage.cached),
            failed=reply.failed,
            detail=reply.detail,
            notes=list(reply.value.notes) if reply.value else [],
        )


@dataclass(frozen=True, slots=True)
class CallPlan:
    """A request made ready to put to an ensemble.

    `terms` are the election's fields, and `specimen` is a ballot of the kind that its seats will cast. `asked` is kept
    beside the election, and `shown` is added to its reply.
    """

    request: EnsembleRequest
    terms: Mapping[str, Any]
    asked: Mapping[str, Any]
    seats: Sequence[PlannedSeat]
    specimen: Ballot
    candidates: list[str] | None = None
    close: Close = "when_full"
    shown: Mapping[str, Any] = field(default_factory=dict)

    def election(self, ballots: Iterable[Ballot]) -> dict[str, Any]:
        """The request of an election over these ballots."""
        declared = {"candidates": self.candidates} if self.candidates else {}
        electorate = {seat.voter: seat.member.weight for seat in self.seats}
        return {**self.terms, "electorate": electorate, "profile": declared | {"ballots": list(ballots)}}

    def trial_request(self) -> dict[str, Any]:
        """An election like the one to come, to find what its count would refuse."""
        return self.election({"voter": seat.voter} | self.specimen for seat in self.seats)

    def estimate(self) -> CostEstimate:
        return estimate((seat.member, sitting.call.prompt) for seat in self.seats for sitting in seat.sittings)


@dataclass(frozen=True, slots=True)
class EnsembleRun:
    """What came of a call plan. One that might have closed early is not `on_record`, even if it ran to the end."""

    plan: CallPlan
    responses: Sequence[MemberResponse]
    on_record: bool = True
    closed_by: ClosedBy = "full"

    @property
    def election(self) -> dict[str, Any]:
        return self.plan.election(response.ballot for response in self.responses)

    @property
    def unheard(self) -> list[str]:
        heard = {response.ballot["voter"] for response in self.responses}
        return [seat.voter for seat in self.plan.seats if seat.voter not in heard]

    @property
    def exchanges(self) -> list[Exchange]:
        return [exchange for response in self.responses for exchange in response.exchanges]

    @property
    def usage(self) -> Usage:
        return sum((response.usage for response in self.responses), Usage())

    def provenance(self, **kept: object) -> Provenance:
        shown = {"closed_by": self.closed_by, "usage": asdict(self.usage), "replies": self.exchanges}
        return Provenance(
            on_record=self.on_record,
            unheard=self.unheard,
            shown={**self.plan.shown, **shown},
            kept={"asked": self.plan.asked, **kept},
        )


def temperature_for(samples: int) -> float:
    return _SAMPLING_TEMPERATURE if samples > 1 else 0.0


def closing_of(close: Close, audit_share: float, *question: object) -> Close:
    """The audit's lot is a digest of the question: blind to its difficulty, and the same for a repeat."""
    return close_in_force(close, audit_share, int(digest("audit", *question)[:12], 16) / 16**12)


def with_reason(vote: Ballot, reason: str | None, limits: Limits) -> Ballot:
    return vote | {"reason": reason[: min(_REASON_LENGTH, limits.text_length)]} if reason else vote


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:32]


async def together(work: Iterable[Awaitable[T]]) -> list[T]:
    """Like `gather`, but an error waits for the rest, so that no call that is paid for is abandoned or left running."""
    results: list[T] = []
    for outcome in await asyncio.gather(*work, return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome
        results.append(outcome)
    return results
