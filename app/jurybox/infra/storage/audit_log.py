"""The audit log as a running process uses it: group commit, and the kinds of record that features have declared."""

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
UnneededFinder = Callable[[Connection, datetime], Iterable[str]]
Sweep = Callable[[datetime], Awaitable[None]]
"""Clears what has waited outside the log since before this time, and cannot be traced to a subject."""

_GROUP_ENTRIES = 1_000


class _Waiting(NamedTuple):
    write: Write
    stored: asyncio.Future[list[LogRecord]]


class AuditLog:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.kinds: dict[str, RecordKind] = {}
        self.erasers: list[Eraser] = []
        self.copy_finders: list[CopyFinder] = []
        self.unneeded_finders: list[UnneededFinder] = []
        self.sweeps_before_erasing: list[Sweep] = []
        self.sweeps_after_erasing: list[Sweep] = []
        self._queue: deque[_Waiting] = deque()
        self._writer: asyncio.Task[None] | None = None
        self._fast_append = FastAppend(database) if isinstance(database, Postgres) else None

    def declare(self, *kinds: RecordKind) -> None:
        self.kinds |= {kind.name: kind for kind in kinds}

    def on_erase(self, erase: Eraser) -> None:
        """For a table that is derived from other features' records, and must lose what they lose."""
        self.erasers.append(erase)

    def erase_along(self, find: CopyFinder) -> None:
        """For subjects that must go with others, though their records name no `parent`."""
        self.copy_finders.append(find)

    def erase_unneeded(self, find: UnneededFinder) -> None:
        """For subjects of a kind that is kept, but which nothing needs once all before a time has been erased."""
        self.unneeded_finders.append(find)

    def before_erasing(self, sweep: Sweep) -> None:
        """For what is on its way into the log."""
        self.sweeps_before_erasing.append(sweep)

    def after_erasing(self, sweep: Sweep) -> None:
        """For a cache."""
        self.sweeps_after_erasing.append(sweep)

    async def append(self, write: Write) -> list[LogRecord]:
        """Return once the entries are durable; raise `Repeat` where the idempotency key has been used.

        Writes that arrive during one commit share the next, so a busy server pays for few.
        """
        if isinstance(self.database, Postgres) and large_writes.is_large(write):
            return await self.database.write(large_writes.extend, write)
        waiting = _Waiting(write, asyncio.get_running_loop().create_future())
        self._queue.append(waiting)
        if self._writer is None or self._writer.done():
            # A fresh context, since the writer serves every request and must not log as this one.
            self._writer = asyncio.create_task(self._write_queue(), context=contextvars.Context())
        return await waiting.stored

    async def refuse_repeat(self, caller: Caller) -> None:
        """Raise `Repeat` now where `append` would later, to spare work that is slow or costs money."""
        if claim := caller.claim:
            for first in (await self.database.read(idempotency.first_uses, [claim.key])).values():
                raise first.objection_to(claim)

    async def pages(self, *conditions: ColumnElement[bool]) -> AsyncIterator[list[LogRecord]]:
        """The log, oldest first, in flat memory and with no long transaction."""
        query, position = chain.select_records().where(*conditions), None
        while records := (await self.database.read(chain.page_after, query, position)).records:
            yield records
            position = records[-1].sequence

    async def close(self) -> None:
        """Finish the writes that are waiting."""
        if self._writer:
            await self._writer
        if self._fast_append:
            await self._fast_append.close()

    async def _write_queue(self) -> None:
        while self._queue:
            group, entries = [], 0
            while self._queue and entries < _GROUP_ENTRIES:
                group.append(self._queue.popleft())
                entries += len(group[-1].write.entries)
            await self._commit(group)

    async def _commit(self, group: Sequence[_Waiting]) -> None:
        try:
            outcomes = (await self._extend([waiting.write for waiting in group])).outcomes
        except Exception as failure:
            is_outage = isinstance(failure, DatabaseUnavailable) and not failure.was_refused
            if len(group) > 1 and not is_outage:
                # One write may be to blame, and must not take the others with it.
                await self._commit(group[: len(group) // 2])
                await self._commit(group[len(group) // 2 :])
                return
            outcomes = [failure] * len(group)
        for (_, stored), outcome in zip(group, outcomes, strict=True):
            if stored.cancelled():
                continue
            if isinstance(outcome, Exception):
                stored.set_exception(outcome)
            else:
                stored.set_result(outcome)

    async def _extend(self, writes: Sequence[Write]) -> Extension:
        if self._fast_append and (extension := await self._fast_append.try_extend(writes)):
            return extension
        extension = await self.database.write(chain.extend_all, writes)
        if self._fast_append:
            self._fast_append.observe(extension)
        return extension
