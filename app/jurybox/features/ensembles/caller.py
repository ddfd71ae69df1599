"""Calls a member once for each distinct prompt: replies are cached, and concurrent askers share one call."""

import asyncio
import hashlib
import json
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Generic, Protocol, TypeVar

from jurybox.features.ensembles import limits, metrics
from jurybox.features.ensembles.completion import Completion
from jurybox.features.ensembles.connections import Connections
from jurybox.features.ensembles.failures import DETAIL_LENGTH, CallFailed
from jurybox.features.ensembles.members import Member
from jurybox.features.ensembles.prompts import Query
from jurybox.features.ensembles.replies import Unreadable
from jurybox.features.ensembles.shared_state import SharedState
from jurybox.features.ensembles.spans import CallResult, in_model_span
from jurybox.features.ensembles.spending import Budget, OverBudget, Usage, estimate
from jurybox.features.ensembles.upstream import Attempts, Upstream

T = TypeVar("T")

DEADLINE = "deadline"
"""The failure of a call that had no reply by its request's deadline."""

_CACHE_FORMAT = 2
_CACHE_PREFIX = "reply:"


@dataclass(frozen=True)
class ModelCall(Generic[T]):
    """One prompt for one member, and how to read its reply.

    `read` turns the reply into a value, or raises `Unreadable`. A member's own temperature overrides `temperature`.
    """

    member: Member
    prompt: Query
    read: Callable[[str], T]
    sample: int = 0
    temperature: float = 0.0
    may_be_cut_off: bool = False
    """True where a reply that reaches the limit on tokens is read as it stands, and is not a failure."""
    may_be_cached: bool = True
    """False where the reply must not be written to the cache."""
    key_name: str = ""
    """The name of the API key that is asking. Keys with different names share no reply."""
    seconds_left: float | None = None
    """The time until the request's deadline, after which the call has failed."""

    @property
    def body(self) -> dict[str, Any]:
        """Return the JSON body of the request to the member's endpoint."""
        return self.prompt.body(self.member, self.temperature)

    @cached_property
    def digest(self) -> str:
        """Return a digest of all that shapes the reply. It includes the member's name, so that no two seats share a
        reply, and the order of the body's keys, since a model writes a schema's properties in their order.
        """
        identity = [_CACHE_FORMAT, self.key_name, self.member.name, self.member.url, self.sample, self.body]
        return hashlib.sha256(json.dumps(identity, default=str).encode()).hexdigest()

    @property
    def cache_key(self) -> str:
        """Return the key under which this call's reply is cached."""
        return _CACHE_PREFIX + self.digest


@dataclass(frozen=True, slots=True)
class Reply(Generic[T]):
    """The result of a call: either a `value`, or the reason why it `failed`. `completion` is what came back, if
    anything.
    """

    value: T | None = None
    failed: str | None = None
    detail: str | None = None
    completion: Completion | None = None
    usage: Usage = field(default_factory=Usage)
    error: CallFailed | None = None
    """The failure of a call that gave no completion."""

    @property
    def raw(self) -> str | None:
        """Return all that the model wrote, or None if nothing came back."""
        return self.completion.raw if self.completion else None

    @property
    def served_model(self) -> str | None:
        """Return the model that the endpoint says answered, or None if it named none or gave no completion."""
        return self.completion.served_model if self.completion else None


class Asks(Protocol):
    """A function that answers model calls: a `ModelCaller`, or a stand-in for a dry run."""

    async def __call__(self, call: ModelCall[T], /) -> Reply[T]: ...


class _Abandoned(Exception):
    """Every asker left before the call's turn came, so it was not sent."""


class ModelCaller:
    """Makes calls to members through the cache. A `cache_seconds` of 0 turns the cache off.

    There is one for each process and event loop. A *flight* is a call under way, which identical calls wait for and
    share.
    """

    def __init__(self, state: SharedState, cache_seconds: float) -> None:
        self._state, self.cache_seconds = state, cache_seconds
        self._connections = Connections()
        self._upstream = Upstream(self._connections, state)
        self._flights: dict[str, asyncio.Task[CallResult]] = {}
        self._askers: Counter[str] = Counter()
        self._queues: dict[tuple[str, int, int], asyncio.Semaphore] = {}

    async def aclose(self) -> None:
        """Cancel the calls under way, close the connections, and finish writing to the cache."""
        flights = list(self._flights.values())
        for flight in flights:
            flight.cancel()
        await asyncio.gather(*flights, return_exceptions=True)
        await self._connections.aclose()
        await self._state.flush()

    async def __call__(
        self, call: ModelCall[T], /, *, key_name: str = "", cache: bool = True, budgets: Sequence[Budget] = ()
    ) -> Reply[T]:
        """Return the member's reply to the call. A member's failure is a failed reply, never an exception.

        With `cache` false the member is asked afresh, and the new reply replaces the cached one. `key_name` names
        the API key whose part of the cache is used. Each request that is sent must first find room in all of the
        `budgets`, or else `OverBudget` is raised.
        """
        call = replace(call, key_name=key_name)
        is_shared, is_waiting = bool(cache and self.cache_seconds), True
        attempts = Attempts(
            time.monotonic() + call.member.max_wait_seconds,
            lambda: call.digest in self._askers if is_shared else is_waiting,
            budgets,
            estimate([(call.member, call.prompt)]).most if budgets else 0,
        )
        result: Completion | CallFailed
        try:
            async with asyncio.timeout(call.seconds_left):
                result, usage = await (self._join_or_start if is_shared else self._fetch_afresh)(call, attempts)
        except CallFailed as no_turn:
            result, usage = no_turn, Usage()
        except TimeoutError:
            result = CallFailed(DEADLINE, "it had not answered within deadline_seconds")
            # A model that we stopped waiting for may still be paid.
            usage = replace(attempts.usage, cost=None) if attempts.usage.calls else Usage()
        finally:
            is_waiting = False
        if is_shared:
            metrics.looked_up(usage)
        reply = _read_reply(call, result, usage)
        if reply.failed:
            metrics.failed(call.member)
        return reply

    def forget(self, call: ModelCall[Any], *, key_name: str) -> None:
        """Remove the call's reply from an API key's part of the cache, by writing an empty entry over it."""
        if self.cache_seconds:
            self._state.put(replace(call, key_name=key_name).cache_key, b"", self.cache_seconds)

    async def recall(self, name: str) -> bytes | None:
        """Return the part of a reply that `remember` stored under this name, or None if it is gone."""
        return await self._state.get(_CACHE_PREFIX + name) if self.cache_seconds else None

    def remember(self, name: str, value: bytes) -> None:
        """Store a part of a reply under a name. It expires, and a redaction erases it, as a cached reply does."""
        if self.cache_seconds:
            self._state.put(_CACHE_PREFIX + name, value, self.cache_seconds)

    async def _fetch_afresh(self, call: ModelCall[Any], attempts: Attempts) -> CallResult:
        """Fetch a reply without reading the cache. A call that was sent runs on, so that its cost is counted."""
        async with self._queued(call.member, attempts):
            return await asyncio.shield(self._fetch(call, attempts))

    async def _join_or_start(self, call: ModelCall[Any], attempts: Attempts) -> CallResult:
        """Wait for this process's identical call if one is under way, or else start the call.

        Once a call is sent, its reply is cached even if everyone stops waiting for it.
        """
        digest = call.digest
        while (flight := self._flights.get(digest)) and not flight.done():
            try:
                result, _ = await self._wait_for(digest, flight)
            except (OverBudget, _Abandoned):
                continue  # It failed for another asker's reasons.
            return result, Usage(cached=int(isinstance(result, Completion)))
        flight = self._flights[digest] = asyncio.create_task(self._cached_or_fetched(call, attempts))
        flight.add_done_callback(lambda _: self._forget_flight(digest, flight))
        return await self._wait_for(digest, flight)

    async def _wait_for(self, digest: str, flight: asyncio.Task[CallResult]) -> CallResult:
        """Wait for a call under way, counted as one of its askers. Cancelling the wait does not cancel the call."""
        self._askers[digest] += 1
        try:
            return await asyncio.shield(flight)
        finally:
            self._askers[digest] -= 1
            if not self._askers[digest]:
                del self._askers[digest]

    def _forget_flight(self, digest: str, flight: asyncio.Task[CallResult]) -> None:
        """Remove a finished call from those under way."""
        if self._flights.get(digest) is flight:
            del self._flights[digest]
        if not flight.cancelled():
            flight.exception()  # it is its askers' to raise, and not worth a log line once they have left

    async def _cached_or_fetched(self, call: ModelCall[Any], attempts: Attempts) -> CallResult:
        """Return the cached reply, or else fetch one under a lock that stops other processes from doing so too."""
        if hit := _cache_hit(call, await self._state.get(call.cache_key)):
            return hit
        alone = limits.place(self._state, f"flight:{call.digest}", reading=call.cache_key)
        # The next calls take their locks while they wait, so that a free place does not stand idle for a round trip.
        async with (
            self._queued(call.member, attempts, rounds=2),
            alone as stored_meanwhile,
            self._queued(call.member, attempts),
        ):
            if not attempts.is_wanted():
                raise _Abandoned
            return _cache_hit(call, stored_meanwhile) or await self._fetch(call, attempts)

    def _queued(self, member: Member, attempts: Attempts, rounds: int = 1) -> AbstractAsyncContextManager[None]:
        """Return a place in the queue of this process's calls to the member, which lets only a few poll the limits.

        The queue admits `rounds` times as many calls as the member may have in flight.
        """
        places = member.max_in_flight
        queue = self._queues.setdefault((member.quota, places, rounds), asyncio.Semaphore(rounds * places))
        return limits.queued(queue, attempts.deadline)

    async def _fetch(self, call: ModelCall[Any], attempts: Attempts) -> CallResult:
        """Send the call, and cache its reply if that is a vote."""
        member, body = call.member, call.body
        sending = partial(self._upstream.complete, member, body, call.prompt.negotiable(member), attempts)
        result, usage = await in_model_span(member, body, sending)
        is_cached = call.may_be_cached and self.cache_seconds
        if isinstance(result, Completion) and is_cached and not _read_reply(call, result, usage).failed:
            self._state.put(call.cache_key, result.for_cache(), self.cache_seconds)
        return result, usage


def _cache_hit(call: ModelCall[Any], stored: bytes | None) -> CallResult | None:
    """Return a cache entry as the call's result, or None if there is no entry or it does not read as a vote."""
    if stored is None or (completion := Completion.from_cache(stored)) is None:
        return None
    hit = completion, Usage(cached=1)
    return None if _read_reply(call, *hit).failed else hit


def _read_reply(call: ModelCall[T], result: Completion | CallFailed, usage: Usage) -> Reply[T]:
    """Read a completion into the call's value, or into a failed reply if it is an error, unfinished or unreadable."""
    if isinstance(result, CallFailed):
        return Reply(failed=result.reason, detail=result.detail, usage=usage, error=result)
    if result.unfinished and not (call.may_be_cut_off and result.is_cut_off):
        detail = result.refusal and result.refusal[:DETAIL_LENGTH]
        return Reply(failed=result.unfinished, detail=detail, completion=result, usage=usage)
    try:
        return Reply(call.read(call.prompt.answer_in(result)), completion=result, usage=usage)
    except Unreadable as error:
        return Reply(failed=str(error) or "unreadable", completion=result, usage=usage)
