"""Gets one completion from a member, within its limits, trying again where that may help."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import httpx
from tenacity import AsyncRetrying, retry_if_exception, stop_after_attempt, wait_random_exponential

from jurybox.features.ensembles import limits, metrics
from jurybox.features.ensembles.endpoint import (
    CallFailed,
    Completion,
    api_key,
    refused_parameter,
    send,
    without_parameters,
)
from jurybox.features.ensembles.members import Member
from jurybox.features.ensembles.shared_state import SharedState
from jurybox.features.ensembles.spending import Usage, usage_of

BACKOFF = wait_random_exponential(multiplier=0.5, min=0.1, max=20)


class Upstream:
    def __init__(self, client: httpx.AsyncClient, state: SharedState) -> None:
        self._client, self._state = client, state
        self._refused: defaultdict[tuple[str, str], set[str]] = defaultdict(set)

    async def complete(
        self, member: Member, body: dict[str, Any], deadline: float
    ) -> tuple[Completion | CallFailed, Usage]:
        """`deadline`, on the monotonic clock, bounds the waiting for a turn."""
        known = self._refused[member.url, member.name]
        refused = set(known)
        usage = Usage()

        async def attempt() -> Completion:
            nonlocal usage
            key = api_key(member)
            while True:
                sent = without_parameters(body, refused)
                async with limits.turn(self._state, member, deadline):
                    usage += Usage(calls=1)
                    try:
                        with metrics.latency(member).time():
                            return await send(self._client, member, sent, key)
                    except CallFailed as failure:
                        if failure.retry_after:
                            await limits.pause(self._state, member, failure.retry_after)
                        if (parameter := refused_parameter(member, failure, sent)) is None:
                            raise
                        refused.add(parameter)

        retrying = AsyncRetrying(
            retry=retry_if_exception(lambda error: isinstance(error, CallFailed) and error.retry),
            stop=stop_after_attempt(member.retries + 1),
            wait=BACKOFF,
            reraise=True,
        )
        try:
            completion: Completion = await retrying(attempt)
        except CallFailed as failure:
            # A model that we stopped waiting for may still have been paid.
            return failure, replace(usage, cost=None) if failure.reason == "timeout" else usage
        known |= refused
        return completion, usage + usage_of(member, completion)
