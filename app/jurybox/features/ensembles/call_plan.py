"""Holds the calls that a request will make, seat by seat, and turns the members' replies into an election."""

import asyncio
import hashlib
import json
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, TypeVar

from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.pricing.schedule import Schedule
from jurybox.core.tasks import Task
from jurybox.core.tasks.requests import complete
from jurybox.core.voting.limits import Limits
from jurybox.features.elections.entries import Provenance
from jurybox.features.ensembles.asking import ASK_EVERYONE
from jurybox.features.ensembles.caller import Asks, ModelCall, Reply
from jurybox.features.ensembles.completion import Completion
from jurybox.features.ensembles.members import Member
from jurybox.features.ensembles.schemas import EnsembleRequest, Exchange
from jurybox.features.ensembles.spending import CostEstimate, Usage, estimate
from jurybox.features.polls.closing import ClosedBy
from jurybox.features.polls.scheduling import Asking
from jurybox.infra import tracing
from jurybox.infra.storage.idempotency import Caller

T = TypeVar("T")
Ballot = dict[str, Any]

_SAMPLING_TEMPERATURE = 0.8
_SHARE_OF_TIME_TO_STORE, _MOST_SECONDS_TO_STORE = 0.1, 1.0
_REASON_LENGTH = 1000  # the whole of it is in the raw reply


@dataclass(frozen=True, slots=True)
class PlannedCall:
    """One call to a member. `shown` names the candidates in the order in which its prompt shows them."""

    call: ModelCall[Any]
    shown: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class MemberResponse:
    """One seat's ballot, the replies from which it was read, and what they cost."""

    ballot: Ballot
    exchanges: list[Exchange]
    usage: Usage
    completions: list[Completion]


@dataclass(frozen=True, slots=True)
class PlannedSeat:
    """One seat, the calls that it needs, and the function `cast` that makes its ballot from their replies."""

    voter: str
    member: Member
    calls: Sequence[PlannedCall]
    cast: Callable[[Sequence[PlannedCall], Sequence[Reply[Any]]], Ballot]

    async def hear(self, asks: Asks) -> MemberResponse:
        """Make the seat's calls concurrently, and return its ballot with the replies."""
        replies = await ask_seat(self.voter, [planned.call for planned in self.calls], asks)
        return MemberResponse(
            {"voter": self.voter} | self.cast(self.calls, replies),
            [self._exchange(planned, reply) for planned, reply in zip(self.calls, replies, strict=True)],
            sum((reply.usage for reply in replies), Usage()),
            [reply.completion for reply in replies if reply.completion],
        )

    def _exchange(self, planned: PlannedCall, reply: Reply[Any]) -> Exchange:
        """Describe one call and its reply, for the election's `replies`."""
        return Exchange(
            voter=self.voter,
            model_id=self.member.model_id,
            served_model=reply.served_model,
            shown=planned.shown or None,
            raw=reply.raw,
            cached=bool(reply.usage.cached),
            failed=reply.failed,
            detail=reply.detail,
            notes=list(reply.value.notes) if reply.value else [],
        )


@dataclass(frozen=True, slots=True)
class CallPlan:
    """A request made ready to put to an ensemble."""

    request: EnsembleRequest
    election_fields: Mapping[str, Any]
    """The fields of the election's request, other than its ballots and electorate."""
    asked: Mapping[str, Any]
    """The question as it was sent, which is stored beside the election."""
    seats: Sequence[PlannedSeat]
    example_ballot: Ballot
    """A ballot of the kind that the seats will cast."""
    candidates: list[str] | None = None
    asking: Asking = ASK_EVERYONE
    lot: float = 0.0
    """The question's `audit_lot`, which decides whether it runs in full though it might close early."""
    shown: Mapping[str, Any] = field(default_factory=dict)
    """Fields to add to the election's reply."""
    is_free_text: bool = False
    """True where the members answer in their own words, which the panel's vocabulary then turns into labels."""
    has_labels: bool = False
    """True where the answers hold only what the request offered, and so stay when the election's text is erased."""
    task: Task | None = None
    cast_together: "Callable[[EnsembleRun], EnsembleRun]" = lambda run: run
    """A function that completes a run's ballots, where what one reply votes for depends on the others."""
    began: float = field(default_factory=time.monotonic)
    """When the request arrived, on the monotonic clock. Its deadline counts from then."""
    schedule: Schedule | None = None
    """The order and batches in which to ask the seats. With none, they are all asked at once."""
    calibration: Calibration | None = None
    """The calibration that the schedule was made with."""

    def seconds_until(self, share: float) -> float | None:
        """Return the seconds left until this share of the members' time has gone by, or None with no deadline.

        The members' time ends a little before the deadline, which must also cover counting and storing the election.
        """
        if (allowed := self.request.deadline_seconds) is None:
            return None
        allowed -= min(_SHARE_OF_TIME_TO_STORE * allowed, _MOST_SECONDS_TO_STORE)
        return self.began + share * allowed - time.monotonic()

    def with_options(self, added: Mapping[str, object]) -> "CallPlan":
        """Return the plan with these options added to those of its election's rule."""
        options = {**(self.election_fields.get("options") or {}), **added}
        return replace(self, election_fields={**self.election_fields, "options": options}) if added else self

    def election(self, ballots: Iterable[Ballot]) -> dict[str, Any]:
        """Return the request of an election over these ballots.

        Where more than half of all the seats failed and the request sets no quorum, the quorum is half of the seats.
        """
        ballots, seats = list(ballots), len(self.seats)
        has_failed = 2 * sum("failed" in ballot for ballot in ballots) > seats
        quorum = {"quorum": (seats + 1) // 2} if has_failed and self.election_fields.get("quorum") is None else {}
        declared = {"candidates": self.candidates} if self.candidates else {}
        electorate = {seat.voter: seat.member.weight for seat in self.seats}
        request = {
            **self.election_fields,
            **quorum,
            "electorate": electorate,
            "profile": declared | {"ballots": ballots},
        }
        return complete(request, self.task).request if self.is_free_text else request

    def trial_request(self) -> dict[str, Any]:
        """Return an election with an example ballot for every seat, to find out what its count would refuse."""
        return self.election({"voter": seat.voter} | self.example_ballot for seat in self.seats)

    @property
    def calls(self) -> list[ModelCall[Any]]:
        """Return the calls of all the plan's seats."""
        return [planned.call for seat in self.seats for planned in seat.calls]

    def estimate(self) -> CostEstimate:
        """Return what the plan's calls would cost with an empty cache."""
        return estimate((call.member, call.prompt) for call in self.calls)


@dataclass(frozen=True, slots=True)
class EnsembleRun:
    """A call plan, and the responses of the seats that were asked.

    A run that might have closed early is not `on_record`, even if it ran to the end.
    """

    plan: CallPlan
    responses: Sequence[MemberResponse]
    on_record: bool = True
    closed_by: ClosedBy = "full"
    saved: float | None = 0.0
    """What the seats that were not asked would have cost."""

    @property
    def election(self) -> dict[str, Any]:
        """Return the request of the election over the ballots so far."""
        return self.plan.election(response.ballot for response in self.responses)

    @property
    def unheard(self) -> list[str]:
        """Return the voters that were not asked."""
        heard = {response.ballot["voter"] for response in self.responses}
        return [seat.voter for seat in self.plan.seats if seat.voter not in heard]

    @property
    def exchanges(self) -> list[Exchange]:
        """Return the exchanges of all the seats that were asked, seat by seat."""
        return [exchange for response in self.responses for exchange in response.exchanges]

    @property
    def usage(self) -> Usage:
        """Return the total that the seats' calls used, together with what the run `saved`."""
        return sum((response.usage for response in self.responses), Usage(saved=self.saved))

    def provenance(self, caller: Caller, **kept: object) -> Provenance:
        """Return what is stored beside the election: the replies, the usage, the question, and anything in `kept`."""
        shown = {"closed_by": self.closed_by, "usage": asdict(self.usage), "replies": self.exchanges}
        return Provenance(
            on_record=self.on_record,
            needs_same_content=not caller.may_label,
            takes_task=False,
            has_labels=self.plan.has_labels,
            unheard=self.unheard,
            shown={**self.plan.shown, **shown},
            kept={"asked": self.plan.asked, **kept},
        )


async def ask_seat(voter: str, calls: Sequence[ModelCall[T]], asks: Asks) -> list[Reply[T]]:
    """Make one seat's calls concurrently, in a span for that seat, and return the replies in order."""
    with tracing.span("seat", {"jurybox.seat.voter": voter}) as span:
        replies = await together(map(asks, calls))
        if span:
            cached = sum(reply.usage.cached for reply in replies)
            span.add({"jurybox.seat.calls": len(calls), "jurybox.seat.cached": cached})
            if failed := next((reply for reply in replies if reply.failed), None):
                # The reason why a reply was unusable is left out, since it may quote the reply.
                span.fail(failed.error.kind if failed.error else "unusable reply")
        return replies


def temperature_for(samples: int) -> float:
    """Return the default temperature: 0, unless each member has several seats whose replies should differ."""
    return _SAMPLING_TEMPERATURE if samples > 1 else 0.0


def audit_lot(*question: object) -> float:
    """Return a number from [0, 1). A question runs in full where its number is below the `audit_share`.

    The lot is drawn from a digest of the question, so it is blind to its difficulty, and the same for a repeat.
    """
    return int(digest("audit", *question)[:12], 16) / 16**12


def with_reason(vote: Ballot, reason: str | None, limits: Limits) -> Ballot:
    """Return the ballot with the member's reason added, if it gave one, cut to the longest that is allowed."""
    return vote | {"reason": reason[: min(_REASON_LENGTH, limits.text_length)]} if reason else vote


def digest(*parts: object) -> str:
    """Return 32 hexadecimal digits of the SHA-256 of the parts as JSON, whatever the order of their keys."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:32]


async def together(work: Iterable[Awaitable[T]]) -> list[T]:
    """Await all of the work concurrently, and return the results in order.

    Unlike `asyncio.gather`, an error waits for the rest, so that no call that is paid for is abandoned or left running.
    """
    results: list[T] = []
    for result in await asyncio.gather(*work, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
        results.append(result)
    return results
