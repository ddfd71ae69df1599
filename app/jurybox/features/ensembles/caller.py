"""Calls a member once for each distinct prompt: replies are cached, and concurrent askers share one call."""

import asyncio
import hashlib
import json
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Protocol, TypeVar

from jurybox.features.ensembles import limits, metrics
from jurybox.features.ensembles.completion import Completion
from jurybox.features.ensembles.connections import Connections
from jurybox.features.ensembles.failures import DETAIL_LENGTH, CallFailed
from jurybox.features.ensembles.members import Member
from jurybox.features.ensembles.prompts import Query
from jurybox.features.ensembles.replies import Unreadable
from jurybox.features.ensembles.shared_state import SharedState
from jurybox.features.ensembles.spending import CostBudget, OverBudget, Usage, estimate
from jurybox.features.ensembles.upstream import Upstream

T = TypeVar("T")

_CACHE_FORMAT = 1

_Outcome = tuple[Completion | CallFailed, Usage]


@dataclass(frozen=True)
class ModelCall(Generic[T]):
    """`read` turns the reply into a value, or raises `Unreadable`. `temperature` yields to the member's own."""

    member: Member
    prompt: Query
    read: Callable[[str], T]
    sample: int = 0
    temperature: float = 0.0

    @property
    def body(self) -> dict[str, Any]:
        return self.prompt.body(self.member, self.temperature)

    @cached_property
    def digest(self) -> str:
        """Of all that shapes the reply. The name is in it so that two seats never count one reply twice."""
        identity = [_CACHE_FORMAT, self.member.name, self.member.url, self.sample, self.body]
        return hashlib.sha256(json.dumps(identity, sort_keys=True, default=str).encode()).hexdigest()

    @property
    def cache_key(self) -> str:
        return f"reply:{self.digest}"


@dataclass(frozen=True, slots=True)
class Reply(Generic[T]):
    """Either `value`, or `failed` with the reason. `completion` is what came back, if anything did."""

    value: T | None = None
    failed: str | None = None
    detail: str | None = None
    completion: Completion | None = None
    usage: Usage = field(default_factory=Usage)

    @property
    def raw(self) -> str | None:
        return self.completion.raw if self.completion else None

    @property
    def served_model(self) -> str | None:
        return self.completion.served_model if self.completion else None


class Asks(Protocol):
    """Whatever answers calls: a `ModelCaller`, or a stand-in for a dry run."""

    async def __call__(self, call: ModelCall[T], /) -> Reply[T]: ...


class _Abandoned(Exception):
    """Every asker left before the call's turn came, so it was not sent."""


class ModelCaller:
    """One for each process and event loop. A `cache_seconds` of 0 turns the cache off."""

    def __init__(self, state: SharedState, cache_seconds: float) -> None:
        self._state, self._cache_seconds = state, cache_seconds
        self._connections = Connections()
        self._upstream = Upstream(self._connections, state)
        self._flights: dict[str, asyncio.Task[_Outcome]] = {}
        self._askers: Counter[str] = Counter()
        self._queues: dict[tuple[str, int], asyncio.Semaphore] = {}

    async def aclose(self) -> None:
        flights = list(self._flights.values())
        for flight in flights:
            flight.cancel()
        await asyncio.gather(*flights, return_exceptions=True)
        await self._connections.aclose()
        await self._state.flush()

    async def __call__(
        self, call: ModelCall[T], /, *, cache: bool = True, budget: CostBudget | None = None
    ) -> Reply[T]:
        """A member's failure is a failed reply, never an exception. Without `cache`, a new reply replaces the old."""
        if cache and self._cache_seconds:
            outcome, usage = await self._share(call, budget)
            metrics.looked_up(usage)
        else:
            deadline = time.monotonic() + call.member.max_wait_seconds
            async with self._queue(call.member):
                outcome, usage = await asyncio.shield(self._fetch(call, budget, deadline))  # Its cost must be counted.
        reply = _reply(call, outcome, usage)
        if reply.failed:
            metrics.failed(call.member)
        return reply

    async def _share(self, call: ModelCall[Any], budget: CostBudget | None) -> _Outcome:
        """Joins this process's flight for the call, or starts one. Once sent, it ends in the cache whoever leaves."""
        digest = call.digest
        while (flight := self._flights.get(digest)) and not flight.done():
            try:
                outcome, _ = await self._wait_for(digest, flight)
            except (OverBudget, _Abandoned):
                continue  # It failed for another asker's reasons.
            return outcome, Usage(cached=int(isinstance(outcome, Completion)))
        flight = self._flights[digest] = asyncio.create_task(self._fly(call, budget))
        flight.add_done_callback(lambda _: self._land(digest, flight))
        return await self._wait_for(digest, flight)

    async def _wait_for(self, digest: str, flight: asyncio.Task[_Outcome]) -> _Outcome:
        self._askers[digest] += 1
        try:
            return await asyncio.shield(flight)
        finally:
            self._askers[digest] -= 1
            if not self._askers[digest]:
                del self._askers[digest]

    def _land(self, digest: str, flight: asyncio.Task[_Outcome]) -> None:
        if self._flights.get(digest) is flight:
            del self._flights[digest]
        if not flight.cancelled():
            flight.exception()  # it is its askers' to raise, and not worth a log line once they have left

    async def _fly(self, call: ModelCall[Any], budget: CostBudget | None) -> _Outcome:
        if hit := _cache_hit(call, await self._state.get(call.cache_key)):
            return hit
        deadline = time.monotonic() + call.member.max_wait_seconds
        alone = limits.place(self._state, f"flight:{call.digest}", reading=call.cache_key)
        async with self._queue(call.member), alone as stored_meanwhile:
            if call.digest not in self._askers:
                raise _Abandoned
            return _cache_hit(call, stored_meanwhile) or await self._fetch(call, budget, deadline)

    def _queue(self, member: Member) -> asyncio.Semaphore:
        """Calls that could not be sent yet wait here, in order, and leave the shared state alone."""
        return self._queues.setdefault((member.quota, member.max_in_flight), asyncio.Semaphore(member.max_in_flight))

    async def _fetch(self, call: ModelCall[Any], budget: CostBudget | None, deadline: float) -> _Outcome:
        reserved, cost = estimate([(call.member, call.prompt)]).most if budget else 0, None
        if budget:
            await budget.reserve(reserved)
        try:
            negotiable = call.prompt.negotiable(call.member)
            outcome, usage = await self._upstream.complete(call.member, call.body, negotiable, deadline)
            cost = usage.cost
            metrics.spent(call.member, usage)
        finally:
            if budget:
                budget.settle(reserved, cost)
        if isinstance(outcome, Completion) and self._cache_seconds and not _reply(call, outcome, usage).failed:
            self._state.put(call.cache_key, outcome.for_cache(), self._cache_seconds)
        return outcome, usage


def _cache_hit(call: ModelCall[Any], stored: bytes | None) -> _Outcome | None:
    if stored is None or (completion := Completion.from_cache(stored)) is None:
        return None
    hit = completion, Usage(cached=1)
    return None if _reply(call, *hit).failed else hit


def _reply(call: ModelCall[T], outcome: Completion | CallFailed, usage: Usage) -> Reply[T]:
    if isinstance(outcome, CallFailed):
        return Reply(failed=outcome.reason, detail=outcome.detail, usage=usage)
    if outcome.unfinished:
        detail = outcome.refusal and outcome.refusal[:DETAIL_LENGTH]
        return Reply(failed=outcome.unfinished, detail=detail, completion=outcome, usage=usage)
    try:
        return Reply(call.read(call.prompt.answer_in(outcome)), completion=outcome, usage=usage)
    except Unreadable as error:
        return Reply(failed=str(error) or "unreadable", completion=outcome, usage=usage)
