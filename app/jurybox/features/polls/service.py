"""The service that opens polls, takes their ballots and closes them."""

import asyncio
import logging
import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

from prometheus_client import Counter

from jurybox.core.errors import InvalidInput, quote
from jurybox.features.elections.entries import TasksWanted
from jurybox.features.elections.service import report_stored
from jurybox.features.panels.calibrations.lookup import CalibrationFinder
from jurybox.features.panels.monitoring.drift import DriftWatch
from jurybox.features.panels.observations.inheritance import ObservedInheritance
from jurybox.features.panels.tasks.service import Tasks
from jurybox.features.polls import counting, store, text_erasure
from jurybox.features.polls.counting import Box, Cast, Closing, Proposal, TooHeavy
from jurybox.features.polls.scheduler import Scheduler
from jurybox.features.polls.store import Overtaken, State
from jurybox.features.polls.watch import Watch
from jurybox.infra import clock
from jurybox.infra.compute import HEAVY
from jurybox.infra.errors import Conflict, Gone, Unavailable
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage import chain
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller, Repeat
from jurybox.infra.storage.records import AuditFinding, LogRecord, RecordKind

T = TypeVar("T")

SWEEP_EVERY_SECONDS = 0.5

_CLOSED = Counter("jurybox_polls_closed", "Polls closed.", ["closed_by"])
_UNHEARD = Counter("jurybox_poll_seats_unheard", "Seats that were not asked, since their poll closed early.")
_LATE = Counter("jurybox_poll_late_ballots", "Ballots that came after their poll had closed.")

logger = logging.getLogger(__name__)


class Polls:
    """Opens polls, takes their ballots, and closes each once: when a ballot lets it close, or at its deadline."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._database = runtime.database
        self._calibration = runtime.service(CalibrationFinder).find
        self._drifting = runtime.service(DriftWatch).voters
        self._scheduler = runtime.service(Scheduler)
        self._tasks = runtime.service(Tasks)
        self._inheritance = runtime.service(ObservedInheritance)
        self._closing: dict[str, asyncio.Task[bool]] = {}
        self._random: random.Random = random.SystemRandom()
        # Waiters get half of the room, so that they never shut out the ballots that they wait for.
        self._watch = Watch(runtime.database, max(runtime.settings.max_requests_in_flight // 2, 1), runtime.stopping)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        runtime.on_close(self._watch.stop)
        runtime.on_close(self._stop_closing)
        runtime.every(SWEEP_EVERY_SECONDS, self.close_overdue)
        runtime.log.declare(
            RecordKind(store.POLL, self._check_rows, store.erase, lambda contents: contents["request"]),
            RecordKind(store.LATE_BALLOT),
        )
        runtime.log.find_text_outside(text_erasure.open_since_before)
        runtime.log.guard_text(text_erasure.needing_their_text)
        runtime.log.on_erase_text(text_erasure.erase_text)

    async def open(self, body: bytes, caller: Caller) -> State:
        """Open a poll and return it. A repeated request gets the first one's poll, as it was when it opened."""
        read = partial(self._compute, len(body), counting.read_proposal, body, caller.may_label, self._runtime.settings)
        try:
            proposal: Proposal = await read({})
        except TasksWanted as wanted:
            proposal = await read({panel: await self._tasks.get(panel) for panel in wanted.args})
        asking = proposal.pending.asking
        inherited = (await self._inheritance.preview([asking]))[asking] if asking else None
        name = proposal.pending.calibration_name
        calibration = await self._calibration(*name) if name else None
        cascades = await self._scheduler.cascades(proposal.pending.contest, calibration, proposal.request.asking)
        config = await self._compute(
            len(body), counting.configure, proposal, calibration, cascades, inherited, self._random.random()
        )
        deadline = clock.now() + timedelta(seconds=proposal.request.deadline_seconds)
        try:
            (record,) = await self._runtime.log.append(Write(caller, [store.opening_entry(config, deadline)]))
        except Repeat as repeat:
            (record,) = await self._database.read(chain.records_at, repeat.memo)
        return State.at_opening(record)

    async def get(self, poll_id: str, wait: float = 0) -> State:
        """Return a poll, after waiting up to `wait` seconds for it to close."""
        state = await self._current(poll_id)
        if state.closed_by or not wait:
            return state
        await self._watch.until_closed(poll_id, wait)
        return await self._current(poll_id)

    async def cast(self, poll_id: str, voter: str, body: bytes, caller: Caller) -> tuple[State, bool]:
        """Take a ballot. Return the poll, and whether this voter's ballot came in time to be counted."""
        async with self._lock_of(poll_id):
            while True:
                with suppress(Overtaken):
                    return await self._try_to_cast(poll_id, voter, body, caller)

    async def close_overdue(self) -> None:
        """Close the polls that are past their deadline, each in its own task so that a heavy one holds up no other."""
        while due := await self._database.read(store.overdue, clock.now(), list(self._closing)):
            started = {poll_id: asyncio.create_task(self._close(poll_id)) for poll_id in due}
            self._closing |= started
            closed, _ = await asyncio.wait(started.values(), timeout=SWEEP_EVERY_SECONDS)
            if not any(task.result() for task in closed):
                return

    async def _close(self, poll_id: str) -> bool:
        """Close one overdue poll in the background, and tell whether that succeeded."""
        try:
            await self._current(poll_id)
        except (Gone, Unavailable):
            return False  # An outage is in the log already, and the next sweep tries again.
        except Exception:
            logger.exception("The poll %s could not be closed.", poll_id)
            return False
        finally:
            del self._closing[poll_id]
        return True

    async def _stop_closing(self) -> None:
        """Cancel the tasks that are closing overdue polls, and wait for them to end."""
        for task in self._closing.values():
            task.cancel()
        await asyncio.gather(*self._closing.values(), return_exceptions=True)

    def _lock_of(self, poll_id: str) -> asyncio.Lock:
        """Return the lock that this process holds to change a poll, so that only another replica can race with it."""
        return self._locks.setdefault(poll_id, asyncio.Lock())

    async def _current(self, poll_id: str) -> State:
        """Read a poll's state, closing the poll first if it is past its deadline."""
        state = await self._database.read(store.read, poll_id)
        while state.is_overdue:
            async with self._lock_of(poll_id):
                state = await self._database.read(store.read, poll_id)
                with suppress(Overtaken):
                    state = await self._closed_if_overdue(state)
        return state

    async def _closed_if_overdue(self, state: State) -> State:
        """Close the poll if it is past its deadline, and return its state. This may raise Overtaken."""
        if not state.is_overdue:
            return state
        box = await self._load_box(state)
        closing = await self._compute(state.config_size + state.size, box.close_at_deadline)
        state = await self._database.write(store.close, state, closing)
        self._announce(state, closing)
        return state

    async def _try_to_cast(self, poll_id: str, voter: str, body: bytes, caller: Caller) -> tuple[State, bool]:
        """Make one attempt at `cast`, raising Overtaken if the poll changed between being read and being written."""
        settings = self._runtime.settings
        state, earlier = await self._database.read(store.read_with_voter, poll_id, voter)
        state = await self._closed_if_overdue(state)
        if state.config.has_lost_names:
            raise Gone("The poll has closed and its text was erased, so a ballot can no longer be read.")
        ballot = await self._compute(len(body), counting.read_ballot, state.config, voter, body, settings)
        if earlier:
            if not counting.is_same_ballot(earlier.ballot, ballot, state.config):
                raise Conflict(f"The voter {quote(voter)} has already cast a different ballot in this poll.")
            return state, earlier.position < state.received
        self._check_room(state, ballot)
        newest = Cast(ballot, caller.name, caller.may_label)
        if state.closed_by:
            state = await self._database.write(store.keep_late, state, voter, newest)
            _LATE.inc()
            return state, False
        closing = None
        if state.config.needs_recounts or state.config.may_close_at(state.received + 1):
            box = await self._load_box(state, newest)
            closing = await self._compute(
                state.config_size + state.size + len(ballot), box.close_if_due, settings.limits
            )
        state = await self._database.write(store.receive, state, voter, newest, closing)
        if closing:
            self._announce(state, closing)
        return state, True

    def _check_room(self, state: State, ballot: bytes) -> None:
        """Refuse a ballot that would give the poll more bytes or ballots than one election's request may have."""
        settings = self._runtime.settings
        if state.size + len(ballot) > settings.max_body_bytes:
            limit = f"{settings.max_body_bytes:,} bytes (JURYBOX_MAX_BODY_BYTES)"
            raise InvalidInput.at(
                (), f"This ballot would take the total size of the poll's ballots over the limit of {limit}."
            )
        if state.received + state.late >= settings.max_ballots:
            limit = f"{settings.max_ballots:,} (JURYBOX_MAX_BALLOTS)"
            raise InvalidInput.at((), f"The poll holds as many ballots as it can; the limit is {limit}.")

    async def _load_box(self, state: State, *newest: Cast) -> Box:
        """Load the ballots, calibration and drifted voters that counting a poll needs, and add any `newest` ballot."""
        config = state.config
        casts = await self._database.read(store.casts_in, state) if state.received else []
        version = config.calibration
        calibration = None if version is None else await self._calibration(config.request["panel"], version)
        panel = config.request.get("panel") if config.request["rule"] == "jury" else None
        drifts = {panel: await self._drifting(panel)} if panel else {}
        return Box(state.id, config, [*casts, *newest], calibration, drifts)

    async def _compute(self, size: int, work: Callable[..., T], *arguments: object) -> T:
        """Call `work` on the event loop if it proves light, and otherwise in another process.

        `size` is that of its input, in bytes.
        """
        if self._runtime.compute.is_light(size):
            with suppress(TooHeavy):
                return work(*arguments, on_event_loop=True)
        return await self._runtime.compute.count(HEAVY, partial(work, *arguments, on_event_loop=False))

    def _announce(self, state: State, closing: Closing) -> None:
        """Add a poll's close to the metrics, and wake the requests that wait for it."""
        report_stored([closing.election])
        _CLOSED.labels(closing.closed_by).inc()
        _UNHEARD.inc(closing.unheard)
        self._watch.wake(state.id)

    async def _check_rows(self, records: Sequence[LogRecord]) -> list[AuditFinding]:
        """Return an audit finding for each poll whose row is missing, or has another deadline than its record.

        Tampering with a poll's row could keep it from closing without touching the hash chain.
        """
        deadlines = await self._database.read(store.deadlines, [record.subject for record in records])
        return [
            AuditFinding(record.sequence, f"poll {record.subject}: its row in the table polls was edited or deleted")
            for record in records
            if deadlines.get(record.subject) != State.at_opening(record).deadline
        ]
