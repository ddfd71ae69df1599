"""Limits calls across processes: how many run at once, how many start in a minute, and none during a pause."""

import asyncio
import logging
import math
import random
import time
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from jurybox.features.ensembles.failures import CallFailed
from jurybox.features.ensembles.members import Member
from jurybox.features.ensembles.shared_state import SharedState

logger = logging.getLogger(__name__)

MINUTE = 60.5  # with a margin, since the endpoint's minute starts when a request arrives
LEASE_SECONDS = 15.0  # how long a killed process keeps its places
RATE_LIMITED = "rate limited"
_LONGEST_PAUSE = 3600.0
_FIRST_POLL, _SLOWEST_POLL = 0.02, 0.25


@asynccontextmanager
async def place(
    state: SharedState, pool: str, places: int = 1, deadline: float = math.inf, *, reading: str | None = None
) -> AsyncIterator[bytes | None]:
    """Wait for one of a shared pool's places, and hold it for the block. `deadline` is on the monotonic clock.

    The block gets the shared value under the key `reading` as it was once the place was taken, which saves a round
    trip.
    """
    holder = uuid.uuid4().hex
    poll = _FIRST_POLL
    while True:
        lease = state.lease(pool, holder, places, LEASE_SECONDS)
        is_full, value = await asyncio.gather(lease, state.get(reading)) if reading else (await lease, None)
        if not is_full:
            break
        await _wait(poll * random.uniform(0.5, 1), deadline)
        poll = min(poll * 1.5, _SLOWEST_POLL)
    keeper = asyncio.create_task(_renew_lease(state, pool, holder, places))
    try:
        yield value
    finally:
        keeper.cancel()
        state.release(pool, holder)


@asynccontextmanager
async def queued(queue: asyncio.Semaphore, deadline: float) -> AsyncIterator[None]:
    """Hold a place in one of this process's queues for the block, or raise `CallFailed` if none comes by `deadline`."""
    try:
        async with asyncio.timeout(None if deadline == math.inf else deadline - time.monotonic()):
            await queue.acquire()
    except TimeoutError:
        raise _turn_too_late() from None
    try:
        yield
    finally:
        queue.release()


@asynccontextmanager
async def turn(
    state: SharedState, member: Member, deadline: float, is_wanted: Callable[[], bool]
) -> AsyncIterator[None]:
    """Wait until the member's limits allow one more request, and count that request as in flight for the block.

    Raise `CallFailed` if the turn would come after the deadline, or if nobody wants the reply when it comes.
    """
    while True:
        # The minute's place is taken last, so that it is dated when the request really leaves.
        in_flight = f"in-flight:{member.quota}"
        async with place(state, in_flight, member.max_in_flight, deadline, reading=_pause_key(member)) as paused:
            if not is_wanted():
                raise CallFailed("abandoned")
            delay = _seconds_until(paused)
            if not delay and member.requests_per_minute:
                pool = f"minute:{member.quota}"
                delay = await state.lease(pool, uuid.uuid4().hex, member.requests_per_minute, MINUTE)
            if not delay:
                yield
                return
        await _wait(delay, deadline)


async def pause(state: SharedState, member: Member, seconds: float) -> None:
    """Hold back every process's requests under the member's quota for a time, as a `Retry-After` asks."""
    seconds = min(seconds, _LONGEST_PAUSE)
    if seconds > _seconds_until(await state.get(_pause_key(member))):
        state.put(_pause_key(member), str(time.time() + seconds).encode(), seconds)


def _pause_key(member: Member) -> str:
    """Return the key in the shared state that marks a pause in the calls under this member's quota."""
    return f"pause:{member.quota}"


def _seconds_until(moment: bytes | None) -> float:
    """Return the seconds left until a stored time, or 0 if it has passed or there is none."""
    return max(0.0, float(moment) - time.time()) if moment else 0.0


async def _wait(seconds: float, deadline: float) -> None:
    """Sleep for the seconds, or raise `CallFailed` at once if that would pass the deadline."""
    if time.monotonic() + seconds > deadline:
        raise _turn_too_late()
    await asyncio.sleep(seconds)


def _turn_too_late() -> CallFailed:
    """Return the "rate limited" failure for a call that would have to wait longer than `max_wait_seconds`."""
    return CallFailed(RATE_LIMITED, "its turn would come after max_wait_seconds")


async def _renew_lease(state: SharedState, pool: str, holder: str, places: int) -> None:
    """Renew a lease until cancelled. A failure is only logged, since it must not undo work that was paid for."""
    try:
        while True:
            await asyncio.sleep(LEASE_SECONDS / 3)
            await state.lease(pool, holder, places, LEASE_SECONDS)
    except Exception as error:
        logger.warning(
            "A call's place under max_in_flight could not be freed, and will expire (%s).", type(error).__name__
        )
