"""Lists outcomes in the order of the audit log, for a pipeline to follow.

A cursor is a sequence number in the log. The log grows under a lock, so no record can later appear behind a cursor.
"""

from itertools import accumulate

from sqlalchemy import Connection, select

from jurybox.core.errors import InvalidInput
from jurybox.features.elections.entries import ELECTION
from jurybox.features.elections.replies import RequestHeader, header_of, outcome_reply
from jurybox.features.elections.store import outcomes
from jurybox.features.elections.waiting import OutcomeWatch
from jurybox.features.labelling.items import records_in_order
from jurybox.features.labelling.schemas import FeedOutcome, FeedPage
from jurybox.infra.reach import Reach
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage import chain
from jurybox.infra.storage.readable import readable
from jurybox.infra.storage.records import LogRecord
from jurybox.infra.storage.tables import audit_log


class Feed:
    """Serves pages of outcomes, and lets a request wait for the next outcome."""

    def __init__(self, runtime: Runtime) -> None:
        self._database = runtime.database
        self._watch = runtime.service(OutcomeWatch)

    async def page(self, reach: Reach, panel: str | None, after: int, limit: int, wait: float = 0) -> FeedPage:
        """Return the outcomes in reach after a sequence number. With none, wait up to `wait` seconds for the first."""
        page = await self._database.read_snapshot(_page, reach, panel, after, limit)
        if page["items"] or not wait:
            return page

        async def page_with_outcomes() -> FeedPage | None:
            later = await self._database.read_snapshot(_page, reach, panel, after, limit)
            return later if later["items"] else None

        return await self._watch.wait_for(page_with_outcomes, panel, wait) or page


def _page(connection: Connection, reach: Reach, panel: str | None, after: int, limit: int) -> FeedPage:
    """Read up to `limit` outcomes that were logged after this sequence number.

    The page ends early where the elections, which are read for their items, are large.
    """
    if after > chain.end_of_log(connection):  # Its follower would otherwise miss every outcome up to that place.
        message = (
            "This cursor is past the end of the log. Either it comes from another database, or this database was "
            "restored from a backup. To start again, leave the cursor empty."
        )
        raise InvalidInput.at(["query", "cursor"], message)
    index, log = outcomes.c, audit_log.c
    query = select(index.sequence, log.sequence, log.size).join_from(
        outcomes, audit_log, log.subject == index.election_id
    )
    query = query.where(log.kind == ELECTION, index.sequence > after, readable(connection, index.panel, reach, panel))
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
