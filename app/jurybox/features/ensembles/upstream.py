"""Gets one completion from a member, within its limits, trying again where that may help."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import Any

from tenacity import AsyncRetrying, retry_if_exception, stop_after_attempt, wait_random_exponential

from jurybox.features.ensembles import limits, metrics
from jurybox.features.ensembles.accommodations import ACCOMMODATIONS, accommodated, called_for
from jurybox.features.ensembles.completion import Completion
from jurybox.features.ensembles.connections import Connections
from jurybox.features.ensembles.endpoint import TIMEOUT, TOO_LARGE, api_key, send
from jurybox.features.ensembles.failures import CallFailed
from jurybox.features.ensembles.members import Member
from jurybox.features.ensembles.shared_state import SharedState
from jurybox.features.ensembles.spending import Usage, usage_of

BACKOFF = wait_random_exponential(multiplier=0.5, min=0.1, max=20)


@dataclass(slots=True)
class Attempts:
    """The state of one call's requests to an endpoint, which its asker can read if it stops waiting."""

    deadline: float
    """The end of any waiting for a turn, on the monotonic clock."""
    is_wanted: Callable[[], bool]
    """Tells whether anyone still waits for the reply. No request is sent, or sent again, once nobody does."""
    usage: Usage = field(default_factory=Usage)


class Upstream:
    """Sends requests to members' endpoints, and remembers which accommodations each member has needed."""

    def __init__(self, connections: Connections, state: SharedState) -> None:
        self._connections, self._state = connections, state
        self._needed: defaultdict[tuple[str, str], set[str]] = defaultdict(set)

    async def complete(
        self, member: Member, body: dict[str, Any], negotiable: Collection[str], attempts: Attempts
    ) -> tuple[Completion | CallFailed, Usage]:
        """Get a completion within the member's limits and retries. Return it or the last failure, with the usage.

        `negotiable` names the accommodations that may be made if the endpoint refuses the body.
        """
        known = self._needed[member.url, member.name]
        needed = known.intersection(negotiable)

        async def attempt() -> Completion:
            key = api_key(member)
            while True:
                sent = accommodated(body, needed)
                async with limits.turn(self._state, member, attempts.deadline, attempts.is_wanted):
                    try:
                        with self._connections.lend(member.base_url) as client, metrics.latency(member).time():
                            attempts.usage += Usage(calls=1)
                            return await send(client, member, sent, key)
                    except CallFailed as failure:
                        if failure.billed:
                            attempts.usage += usage_of(member, failure.billed)
                        if failure.retry_after:
                            await limits.pause(self._state, member, failure.retry_after)
                        untried = [name for name in negotiable if name not in needed]
                        if (accommodation := called_for(failure, sent, untried)) is None:
                            raise
                        needed.add(accommodation)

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
            is_cost_unknown = failure.reason in (TIMEOUT, TOO_LARGE)
            return failure, replace(attempts.usage, cost=None) if is_cost_unknown else attempts.usage
        known.update(name for name in needed if ACCOMMODATIONS[name].is_remembered)
        return completion, attempts.usage + usage_of(member, completion)
