"""The audit log as a running process uses it: group commit, and the record kinds and hooks that features register."""

import asyncio
import contextvars
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection

from jurybox.infra.storage import chain, idempotency, large_writes
from jurybox.infra.storage.chain import Extension, Write
from jurybox.infra.storage.database import Database, DatabaseUnavailable, Postgres
from jurybox.infra.storage.fast_append import FastAppend
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import Eraser, LogRecord, RecordKind

CopyFinder = Callable[[Connection, Sequence[str]], Iterable[str]]
"""A function that returns the subjects that hold copies of the given subjects."""
UnneededFinder = Callable[[Connection, datetime], Iterable[str]]
"""A function that returns the subjects that nothing needs once everything before the given time is erased."""
Sweep = Callable[[datetime], Awaitable[None]]
"""A function that clears data kept outside the log since before the given time, which cannot be traced to a subject."""
TextFinder = Callable[[Connection, datetime], Iterable[str]]
"""A function that returns the subjects from before the given time that may have text in a table outside the log."""
TextGuard = Callable[[Connection, Sequence[str]], Iterable[str]]
"""A function that returns those of the given subjects whose text is needed by work that is still under way."""
Repair = Callable[[Connection, Caller], None]
"""A function that corrects what the remaining records had derived from erased ones, in the erasure's transaction."""

_GROUP_ENTRIES = 1_000


class WaitingWork(NamedTuple):
    """One thing that waits for a person's answer, such as an open review."""

    kind: str
    """What an operator is told that it is, in the plural: `open reviews`."""
    needs: tuple[int, ...]
    """The sequence numbers of the records that must keep their text for the work to be done."""


WaitingFinder = Callable[[Sequence[str], set[str]], Awaitable[Iterable[WaitingWork]]]
"""A function that returns at least all the waiting work that depends on the given subjects.

The set lasts for one run of erasure. The function adds to it the reviews or panels that it has listed, and skips those.
"""


class _QueuedWrite(NamedTuple):
    """A write that waits for the next commit, and the future through which its caller gets the result."""

    write: Write
    stored: asyncio.Future[list[LogRecord]]


class AuditLog:
    """A process's access to the audit log, for appending to it, reading it, and registering how it is erased."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.kinds: dict[str, RecordKind] = {}
        self.erasers: list[Eraser] = []
        self.copy_finders: list[CopyFinder] = []
        self.unneeded_finders: list[UnneededFinder] = []
        self.text_erasers: list[Eraser] = []
        self.text_finders: list[TextFinder] = []
        self.text_guards: list[TextGuard] = []
        self.sweeps_before_erasing: list[Sweep] = []
        self.sweeps_after_erasing: list[tuple[Sweep, Callable[[LogRecord], bool]]] = []
        self.waiting_finders: list[WaitingFinder] = []
        self.repairs: list[Repair] = []
        self._queue: deque[_QueuedWrite] = deque()
        self._writer: asyncio.Task[None] | None = None
        self._fast_append = FastAppend(database) if isinstance(database, Postgres) else None

    def declare(self, *kinds: RecordKind) -> None:
        """Register kinds of record, so that the audit commands can check, export and erase them."""
        self.kinds |= {kind.name: kind for kind in kinds}

    def on_erase(self, erase: Eraser) -> None:
        """Register a hook that deletes rows about erased subjects from a table derived from other features' records."""
        self.erasers.append(erase)

    def erase_along(self, find: CopyFinder) -> None:
        """Register a function that finds subjects to erase along with others, though their records name no `parent`."""
        self.copy_finders.append(find)

    def erase_unneeded(self, find: UnneededFinder) -> None:
        """Register a function that finds subjects of an unerasable kind that a redaction by date has left unneeded."""
        self.unneeded_finders.append(find)

    def on_erase_text(self, erase: Eraser) -> None:
        """Register a hook that takes subjects' text out of a feature's tables, just before their records lose it."""
        self.text_erasers.append(erase)

    def find_text_outside(self, find: TextFinder) -> None:
        """Register a function that finds the subjects whose text is due by its date, though no record may hold it."""
        self.text_finders.append(find)

    def guard_text(self, guard: TextGuard) -> None:
        """Register a function that names the subjects whose text must stay until their work is finished."""
        self.text_guards.append(guard)

    def before_erasing(self, sweep: Sweep) -> None:
        """Register a hook that runs before a redaction, to clear data that is still on its way into the log."""
        self.sweeps_before_erasing.append(sweep)

    def after_erasing(self, sweep: Sweep, may_be_cached: Callable[[LogRecord], bool]) -> None:
        """Register a hook that runs after a redaction, to clear a cache.

        A redaction by id runs it only if `may_be_cached` is true of one of the records about those ids or their copies.
        """
        self.sweeps_after_erasing.append((sweep, may_be_cached))

    def find_waiting_work(self, find: WaitingFinder) -> None:
        """Register a function that finds the work for people which an erasure would drop, so that it is reported."""
        self.waiting_finders.append(find)

    def repair_after_erasing(self, repair: Repair) -> None:
        """Register a hook that runs once records have been erased whole, to correct what was derived from them."""
        self.repairs.append(repair)

    async def append(self, write: Write) -> list[LogRecord]:
        """Append a write to the log, and return its records once they are durable.

        Raises `Repeat` if the idempotency key has been used. Writes that arrive during one commit share the next
        commit, so a busy server pays for few.
        """
        if isinstance(self.database, Postgres) and large_writes.is_large(write):
            return await self.database.write(large_writes.extend, write)
        waiting = _QueuedWrite(write, asyncio.get_running_loop().create_future())
        self._queue.append(waiting)
        if self._writer is None or self._writer.done():
            # A fresh context, since the writer serves every request and must not log as this one.
            self._writer = asyncio.create_task(self._drain_queue(), context=contextvars.Context())
        return await waiting.stored

    async def refuse_repeat(self, caller: Caller) -> None:
        """Raise `Repeat` now if the caller's idempotency key has been used, to spare work that is slow or costs money.

        A key that was used for a different request raises `InvalidInput`. `append` would raise the same errors later.
        """
        if claim := caller.claim:
            for first in (await self.database.read(idempotency.first_uses, [claim.key])).values():
                raise first.error_for(claim)

    async def pages(self, *conditions: ColumnElement[bool]) -> AsyncIterator[list[LogRecord]]:
        """Yield the records that meet the conditions, oldest first, a page at a time and with no long transaction."""
        query, position = chain.select_records().where(*conditions), None
        while records := (await self.database.read(chain.page_after, query, position)).records:
            yield records
            position = records[-1].sequence

    async def close(self) -> None:
        """Finish the writes that are waiting, and close the connection that the fast path uses."""
        if self._writer:
            await self._writer
        if self._fast_append:
            await self._fast_append.close()

    async def _drain_queue(self) -> None:
        """Commit the queued writes in groups, until the queue is empty."""
        while self._queue:
            group, entries = [], 0
            while self._queue and entries < _GROUP_ENTRIES:
                group.append(self._queue.popleft())
                entries += len(group[-1].write.entries)
            await self._commit(group)

    async def _commit(self, group: Sequence[_QueuedWrite]) -> None:
        """Commit a group of writes together, and hand each caller its records or its error.

        If the group fails for any reason but an outage, each half is tried by itself.
        """
        try:
            results = (await self._extend([waiting.write for waiting in group])).results
        except Exception as failure:
            is_outage = isinstance(failure, DatabaseUnavailable) and not failure.was_refused
            if len(group) > 1 and not is_outage:
                # One write may be to blame, and must not take the others with it.
                await self._commit(group[: len(group) // 2])
                await self._commit(group[len(group) // 2 :])
                return
            results = [failure] * len(group)
        for (_, stored), result in zip(group, results, strict=True):
            if stored.cancelled():
                continue
            if isinstance(result, Exception):
                stored.set_exception(result)
            else:
                stored.set_result(result)

    async def _extend(self, writes: Sequence[Write]) -> Extension:
        """Append writes to the chain in one commit: by the fast path if it applies, or else under the chain's lock."""
        if self._fast_append and (extension := await self._fast_append.try_extend(writes)):
            return extension
        extension = await self.database.write(chain.extend_all, writes)
        if self._fast_append:
            self._fast_append.observe(extension)
        return extension
