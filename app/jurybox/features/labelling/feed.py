"""Lists outcomes in the order of the audit log, for a pipeline to follow.

A cursor is a sequence number in the log. The log grows under a lock, so no record can later appear behind a cursor.
"""

import asyncio
import time
from itertools import accumulate

from sqlalchemy import Connection, select, true

from jurybox.core.errors import InvalidInput
from jurybox.features.elections.entries import ELECTION
from jurybox.features.elections.replies import RequestHeader, header_of, outcome_reply
from jurybox.features.elections.store import outcomes
from jurybox.features.labelling.items import records_in_order
from jurybox.features.labelling.schemas import FeedOutcome, FeedPage
from jurybox.infra.disconnects import unless_disconnected
from jurybox.infra.errors import Unavailable
from jurybox.infra.runtime import Runtime
from jurybox.infra.single_flight import SingleFlight
from jurybox.infra.storage import chain
from jurybox.infra.storage.records import LogRecord
from jurybox.infra.storage.tables import audit_log

LONGEST_WAIT_SECONDS = 60
_POLL_SECONDS = 0.2


class Feed:
    """Serves pages of outcomes, and lets a request wait for the next outcome."""

    def __init__(self, runtime: Runtime) -> None:
        self._database = runtime.database
        self._stopping = runtime.stopping
        # Waiters get only part of the room, so that they never shut out the outcomes that they wait for.
        self._waiter_slots = asyncio.Semaphore(max(runtime.settings.max_requests_in_flight // 4, 1))
        self._shared_latest = SingleFlight(self._latest_after_pause)

    async def page(self, panel: str | None, after: int, limit: int, wait: float = 0) -> FeedPage:
        """Return the outcomes after a sequence number. If there are none, wait up to `wait` seconds for the first."""
        page = await self._database.read_snapshot(_page, panel, after, limit)
        if page["items"] or not wait:
            return page
        if self._waiter_slots.locked():
            raise Unavailable("Too many requests are waiting for outcomes. Ask without 'wait', or again later.")
        async with self._waiter_slots:
            await unless_disconnected(self._wait(panel, after, time.monotonic() + wait))
        return await self._database.read_snapshot(_page, panel, after, limit)

    async def _wait(self, panel: str | None, after: int, deadline: float) -> None:
        """Wait until an outcome is logged after this sequence number, the deadline passes or the server stops."""
        while time.monotonic() < deadline and not self._stopping.is_set():
            if await self._shared_latest(panel) > after:
                return

    async def _latest_after_pause(self, panel: str | None) -> int:
        """Sleep briefly, then return the latest outcome's sequence number. A panel's waiters share each call."""
        await asyncio.sleep(_POLL_SECONDS)
        return await self._database.read(_latest, panel)


def _latest(connection: Connection, panel: str | None) -> int:
    """Return the sequence number of the latest outcome in a panel, or in the whole log for None. It is 0 if none."""
    latest = select(outcomes.c.sequence).order_by(outcomes.c.sequence.desc()).limit(1)
    return connection.scalar(latest if panel is None else latest.where(outcomes.c.panel == panel)) or 0


def _page(connection: Connection, panel: str | None, after: int, limit: int) -> FeedPage:
    """Read up to `limit` outcomes that were logged after this sequence number.

    The page ends early where the elections, which are read for their items, are large.
    """
    if after > chain.end_of_log(connection):  # Its follower would otherwise miss every outcome up to that place.
        message = "This cursor is past the end of the log. It is of another database, or this one was restored."
        raise InvalidInput.at(["query", "cursor"], message)
    index, log = outcomes.c, audit_log.c
    query = select(index.sequence, log.sequence, log.size).join_from(
        outcomes, audit_log, log.subject == index.election_id
    )
    query = query.where(log.kind == ELECTION, index.sequence > after, true() if panel is None else index.panel == panel)
    found = connection.execute(query.order_by(index.sequence).limit(limit)).all()
    before = accumulate((size for _, _, size in found), initial=0)
    fitting = [row for row, size in zip(found, before, strict=False) if size <= chain.PAGE_BYTES]
    outcome_records = records_in_order(connection, [outcome for outcome, _, _ in fitting])
    elections = records_in_order(connection, [election for _, election, _ in fitting])
    items = [
        _feed_outcome(outcome, header_of(election))
        for outcome, election in zip(outcome_records, elections, strict=True)
    ]
    return FeedPage(items=items, next_cursor=str(fitting[-1][0] if fitting else after))


def _feed_outcome(outcome: LogRecord, header: RequestHeader) -> FeedOutcome:
    """Return an outcome as the feed shows it, with its election's panel, item, system and criterion."""
    return {
        **outcome_reply(outcome),
        "panel": header.panel,
        "item": header.item,
        "system": header.system,
        "criterion": header.criterion,
    }
