"""Gets one completion from a member, within its limits, trying again where that may help."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from typing import Any

from tenacity import AsyncRetrying, retry_if_exception, stop_after_attempt, wait_random_exponential

from jurybox.features.ensembles import limits, metrics
from jurybox.features.ensembles.accommodations import ACCOMMODATIONS, accommodated, called_for
from jurybox.features.ensembles.completion import Completion
from jurybox.features.ensembles.connections import Connections
from jurybox.features.ensembles.endpoint import api_key, send
from jurybox.features.ensembles.failures import CallFailed
from jurybox.features.ensembles.members import Member
from jurybox.features.ensembles.shared_state import SharedState
from jurybox.features.ensembles.spending import Budget, Charge, OverBudget, Usage, usage_of

BACKOFF = wait_random_exponential(multiplier=0.5, min=0.1, max=20)

_ONE_REQUEST, _UNKNOWN = Usage(calls=1), Usage(cost=None)


@dataclass(slots=True)
class Attempts:
    """The state of one call's requests to an endpoint, which its asker can read if it stops waiting."""

    deadline: float
    """The end of any waiting for a turn, on the monotonic clock."""
    is_wanted: Callable[[], bool]
    """Tells whether anyone still waits for the reply. No request is sent, or sent again, once nobody does."""
    budgets: Sequence[Budget] = ()
    """The budgets in each of which every request must find room."""
    most: float = 0.0
    """The most that one request could cost."""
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

        `negotiable` names the accommodations that may be made if the endpoint refuses the body. Raise
        `OverBudget` where a request, the first or a later one, finds no room in a budget.
        """
        known = self._needed[member.url, member.name]
        needed = known.intersection(negotiable)

        async def attempt() -> Completion:
            key = api_key(member)
            while True:
                sent = accommodated(body, needed)
                try:
                    return await self._send_within_limits(member, sent, key, attempts)
                except CallFailed as failure:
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
            return failure, attempts.usage
        except OverBudget as refusal:
            refusal.usage = attempts.usage
            raise
        known.update(name for name in needed if ACCOMMODATIONS[name].is_remembered)
        return completion, attempts.usage

    async def _send_within_limits(
        self, member: Member, body: dict[str, Any], key: str | None, attempts: Attempts
    ) -> Completion:
        """Send one request once it has room in the budgets and a turn in the member's limits, and count its cost."""
        charge = Charge(member, attempts.most, attempts.deadline)
        async with AsyncExitStack() as held:
            for budget in attempts.budgets:
                await held.enter_async_context(budget.reserve(charge))
            await held.enter_async_context(limits.turn(self._state, member, attempts.deadline, attempts.is_wanted))
            client = held.enter_context(self._connections.lend(member.base_url))
            attempts.usage += _ONE_REQUEST
            used = _UNKNOWN  # A request that is cancelled may still be billed.
            try:
                with metrics.latency(member).time():
                    completion = await send(client, member, body, key)
                used = usage_of(member, completion)
            except CallFailed as failure:
                used = _usage_of_failure(member, failure)
                if failure.retry_after:
                    await limits.pause(self._state, member, failure.retry_after)
                raise
            finally:
                attempts.usage += used
                charge.usage = _ONE_REQUEST + used
                metrics.spent(member, charge.usage)
            return completion


def _usage_of_failure(member: Member, failure: CallFailed) -> Usage:
    """Return what a failed request used: what it reported, or else an unknown cost if it may be billed, or nothing."""
    if failure.billed:
        return usage_of(member, failure.billed)
    return _UNKNOWN if failure.may_be_billed else Usage()
