"""A question as seats to be heard, and what they said as an election to be counted."""

import asyncio
import hashlib
import json
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from jurybox.features.ensembles.caller import Asks, ModelCall, Reply
from jurybox.features.ensembles.members import Member
from jurybox.features.ensembles.schemas import AskRequest, CompareRequest, Exchange
from jurybox.features.ensembles.spending import CostEstimate, Usage, estimate
from jurybox.features.polls.closing import ClosedBy

T = TypeVar("T")
Ballot = dict[str, Any]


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
        )

    def _exchange(self, sitting: PlannedCall, reply: Reply[Any]) -> Exchange:
        return Exchange(
            voter=self.voter,
            model_id=self.member.model_id,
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

    `terms` are the election's fields, and `specimen` is a ballot of the kind that its seats will cast.
    """

    request: AskRequest | CompareRequest
    terms: Mapping[str, Any]
    candidates: list[str] | None
    seats: Sequence[PlannedSeat]
    specimen: Ballot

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


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


async def together(work: Iterable[Awaitable[T]]) -> list[T]:
    """Like `gather`, but an error waits for the rest, so that no call that is paid for is abandoned or left running."""
    results: list[T] = []
    for outcome in await asyncio.gather(*work, return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome
        results.append(outcome)
    return results
