"""Gets one completion from a member, within its limits, trying again where that may help."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from tenacity import AsyncRetrying, retry_if_exception, stop_after_attempt, wait_random_exponential

from jurybox.features.ensembles import limits, metrics
from jurybox.features.ensembles.completion import Completion
from jurybox.features.ensembles.connections import Connections
from jurybox.features.ensembles.endpoint import TIMEOUT, TOO_LARGE, api_key, refused_parameter, send, without_parameters
from jurybox.features.ensembles.failures import CallFailed
from jurybox.features.ensembles.members import Member
from jurybox.features.ensembles.shared_state import SharedState
from jurybox.features.ensembles.spending import Usage, usage_of

BACKOFF = wait_random_exponential(multiplier=0.5, min=0.1, max=20)


class Upstream:
    """Sends requests to members' endpoints, and remembers which parameters each endpoint has refused."""

    def __init__(self, connections: Connections, state: SharedState) -> None:
        self._connections, self._state = connections, state
        self._refused: defaultdict[tuple[str, str], set[str]] = defaultdict(set)

    async def complete(
        self, member: Member, body: dict[str, Any], negotiable: Collection[str], deadline: float
    ) -> tuple[Completion | CallFailed, Usage]:
        """Get a completion within the member's limits and retries. Return it or the last failure, with the usage.

        A `negotiable` parameter that the endpoint refuses is dropped or renamed. `deadline`, on the monotonic clock,
        bounds the waiting for a turn.
        """
        known = self._refused[member.url, member.name]
        refused = known.intersection(negotiable)
        usage = Usage()

        async def attempt() -> Completion:
            nonlocal usage
            key, client = api_key(member), self._connections.to(member.base_url)
            while True:
                sent = without_parameters(body, refused)
                async with limits.turn(self._state, member, deadline):
                    usage += Usage(calls=1)
                    try:
                        with metrics.latency(member).time():
                            return await send(client, member, sent, key)
                    except CallFailed as failure:
                        if failure.billed:
                            usage += usage_of(member, failure.billed)
                        if failure.retry_after:
                            await limits.pause(self._state, member, failure.retry_after)
                        if (parameter := refused_parameter(failure, sent, negotiable)) is None:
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
            return failure, replace(usage, cost=None) if failure.reason in (TIMEOUT, TOO_LARGE) else usage
        known |= refused
        return completion, usage + usage_of(member, completion)
